from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.graphs import base_graph
from tests.factories import arabic_synsets, english, load

PUPPY = ("ar-puppy", "hypernym", "ar-dog")


def test_a_wordnet_without_relations_inherits_those_with_both_ends_here(arabic):
    inherited = base_graph(arabic).inherited
    assert PUPPY in inherited
    assert len(inherited) == 4


def test_it_inherits_from_a_reference_that_is_imported_later(db):
    load("test-ar", "arb", arabic_synsets().values())
    english()
    assert PUPPY in base_graph(find_wordnet("test-ar")).graph


def test_a_wordnet_with_relations_of_its_own_inherits_none(db):
    english()
    wordnet = load("test-ar", "arb", arabic_synsets().values(), [PUPPY])
    assert list(base_graph(wordnet).graph) == [PUPPY]


def test_nothing_is_inherited_through_a_repeated_ili(db):
    english()
    synsets = arabic_synsets()
    synsets["wolf"].ili = "i-dog"
    assert not base_graph(load("test-ar", "arb", synsets.values())).graph.parents("ar-puppy")

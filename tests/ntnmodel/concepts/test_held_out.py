"""What may be learned from."""

from dataclasses import replace

from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import ConceptIndex
from tests.ntnmodel.worlds import World

WORLD = World(2000)


def held_out_pairs(*wordnets):
    """Concept pairs that some file relates and that the evaluation's view does not."""
    index = ConceptIndex(wordnets)
    whole, seen = (
        sum(graph.related)
        for graph in (ConceptGraph.whole(index), ConceptGraph.for_evaluation(index))
    )
    pairs = zip(*(whole - seen > 0).nonzero(), strict=True)
    return {frozenset(index.concept_names[node] for node in pair) for pair in pairs}


def test_the_held_out_share_is_small_and_the_same_in_any_language_or_direction():
    english, german = WORLD.wordnet("en"), WORLD.wordnet("de")
    turned = replace(german, relations=[edge[::-1] for edge in german.relations])
    pairs = held_out_pairs(english)
    assert 0.03 < len(pairs) / len(english.relations) < 0.05
    assert pairs == held_out_pairs(english, german) == held_out_pairs(english, turned)


def test_the_ranker_is_fitted_with_the_held_out_share_hidden_too():
    index = ConceptIndex([WORLD.wordnet("en"), WORLD.wordnet("de")])
    seen, rankers = (
        ConceptGraph.for_evaluation(index).parents,
        ConceptGraph.for_ranker(index).parents,
    )
    assert (seen - rankers).min() == 0 and 0.75 < rankers.nnz / seen.nnz < 0.85

from hypothesis import given, settings
from hypothesis import strategies as st

from lexreview.wordnets.graphs import base_graph
from lexreview.wordnets.packing import Packed
from tests.factories import ENGLISH_PARENTS, english


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.dictionaries(st.text(), st.tuples(st.text(), st.text()), max_size=40), st.text())
def test_a_packed_dictionary_answers_as_a_plain_one(values, other):
    packed = Packed(values)
    assert sorted(packed.items()) == sorted(values.items())
    for key in (*values, other, "\ud800"):
        assert packed.get(key, "absent") == values.get(key, "absent")


def test_a_references_packed_graph_is_read_from_both_ends(db):
    graph = base_graph(english()).graph
    assert set(graph) == {(f"en-{a}", "hypernym", f"en-{b}") for a, b in ENGLISH_PARENTS.items()}
    assert graph.children("en-canine") == ["en-dog", "en-wolf"]
    assert list(graph.ancestors("en-dog")) == ["en-canine", "en-animal", "en-entity"]

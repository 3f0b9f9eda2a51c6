from itertools import pairwise

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ntnmodel import rules
from ntnmodel.relations import INVERSE, canonical, inverse

GRAPH = rules.Graph(
    [
        ("oak", "hypernym", "tree"),
        ("tree", "hypernym", "plant"),
        ("leaf", "holo_part", "twig"),
        ("twig", "holo_part", "tree"),
        ("tree", "holo_member", "forest"),
    ]
)


@pytest.mark.parametrize(
    ("edge", "fault", "path"),
    [
        (("oak", "similar", "oak"), "self_loop", ()),
        (("oak", "hypernym", "tree"), "known", ()),
        (("oak", "instance_hypernym", "tree"), "implied", ("oak", "tree")),
        (("oak", "hypernym", "plant"), "implied", ("oak", "tree", "plant")),
        (("leaf", "holo_part", "tree"), "implied", ("leaf", "twig", "tree")),
        (("plant", "hypernym", "oak"), "cycle", ("oak", "tree", "plant")),
        (("forest", "holo_member", "tree"), "cycle", ("tree", "forest")),
    ],
)
def test_each_fault_is_found_with_its_path(edge, fault, path):
    assert rules.check(GRAPH, edge, "n", "n") == rules.Violation(rules.Fault(fault), path)


def test_only_a_parent_must_share_the_part_of_speech():
    assert rules.check(GRAPH, ("grow", "hypernym", "plant"), "v", "n").fault == "part_of_speech"
    assert rules.check(GRAPH, ("grow", "domain_topic", "plant"), "v", "n") is None
    assert rules.check(GRAPH, ("lush", "hypernym", "green"), "s", "a") is None


@pytest.mark.parametrize("kind", sorted(INVERSE))
def test_both_directions_of_a_relation_are_stored_as_one(kind):
    assert canonical("a", kind, "b") == canonical(*inverse(("a", kind, "b")))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9)).filter(lambda p: p[0] != p[1])))
def test_cycles_are_closed_paths_and_exist_exactly_when_networkx_says_so(pairs):
    graph = rules.Graph((str(a), "hypernym", str(b)) for a, b in pairs)
    found = rules.cycles(graph)
    assert bool(found) != networkx.is_directed_acyclic_graph(networkx.DiGraph(pairs))
    for path in found:
        assert path[0] == path[-1]
        assert all(b in graph.parents(a) for a, b in pairwise(path))

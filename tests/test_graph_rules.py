from itertools import chain, pairwise

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ntnmodel.relations import rules
from ntnmodel.relations.definitions import ENDS, ORDERS
from ntnmodel.relations.types import INVERSE, PARENT_TYPES, TYPES, canonical, inverse

GRAPH = rules.Graph(
    [
        ("oak", "hypernym", "tree"),
        ("tree", "hypernym", "plant"),
        ("leaf", "holo_part", "twig"),
        ("twig", "holo_part", "tree"),
        ("tree", "holo_member", "forest"),
        ("Major Oak", "instance_hypernym", "oak"),
        ("forest", "holo_part", "landscape"),
        ("graft", "domain_topic", "gardening"),
        ("gardening", "exemplifies", "hobby"),
        ("sapling", "hypernym", "youngster"),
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
        (("landscape", "holo_substance", "tree"), "cycle", ("tree", "forest", "landscape")),
        (("hobby", "domain_topic", "graft"), "cycle", ("graft", "gardening", "hobby")),
        (("acorn", "hypernym", "Major Oak"), "instance_parent", ("Major Oak", "oak")),
        (("acorn", "instance_hypernym", "Major Oak"), "instance_parent", ("Major Oak", "oak")),
        (("Major Oak", "hypernym", "landmark"), "mixed_parents", ("Major Oak", "oak")),
        (("sapling", "instance_hypernym", "oak"), "mixed_parents", ("sapling", "youngster")),
        (("youngster", "instance_hypernym", "oak"), "has_children", ("sapling", "youngster")),
    ],
)
def test_each_fault_is_found_with_its_path(edge, fault, path):
    assert rules.check(GRAPH, edge, "n", "n") == rules.Violation(rules.Fault(fault), path)


@pytest.mark.parametrize(
    ("kind", "allowed", "refused"),
    [
        ("hypernym", "nn vv sa xx un", "vn xn pn"),
        ("instance_hypernym", "nn nu", "vv aa"),
        ("holo_part", "nn uu", "va nv vv uv xn"),
        ("entails", "vv uv", "na nn vn"),
        ("causes", "vv", "na nv"),
        ("similar", "as vv nn", "nv ar"),
        ("antonym", "as rr pp", "ar nv"),
        ("attribute", "na an sn", "nn aa vn"),
        ("domain_topic", "nn vn sn rn xn", "nv aa"),
        ("agent", "nv nn", "vn av"),
        ("also", "nv ar xp", ""),
    ],
)
def test_a_type_joins_only_its_own_parts_of_speech(kind, allowed, refused):
    pairs = f"{allowed} {refused}".split()
    found = {pair: rules.check(GRAPH, ("a", kind, "b"), *pair) for pair in pairs}
    assert [pair for pair in pairs if found[pair]] == refused.split()
    assert all(found[pair].fault == "part_of_speech" for pair in refused.split())


def test_the_table_names_types_as_they_are_stored():
    kinds = {*ENDS, *chain(*ORDERS)}
    assert kinds <= TYPES
    assert [kind for kind in kinds if canonical("a", kind, "b") != ("a", kind, "b")] == []


@pytest.mark.parametrize("kind", ["entails", "causes", "subevent"])
def test_events_do_not_lead_back_to_themselves(kind):
    edges = [("a", kind, "b"), ("b", kind, "c")]
    assert rules.check(rules.Graph(edges), ("c", kind, "a"), "v", "v").path == ("a", "b", "c")
    assert rules.check(rules.Graph(edges), ("a", kind, "c"), "v", "v") is None
    assert rules.cycles([*edges, ("c", kind, "a")]) == [("a", "b", "c", "a")]


def test_a_fault_that_is_there_already_blocks_no_relation_that_is_right():
    edges = [
        ("Rome", "instance_hypernym", "city"),
        ("Rome", "hypernym", "sight"),
        ("suburb", "hypernym", "Rome"),
    ]
    assert [fault for fault, _ in rules.faulty_relations(edges, {})] == [
        "mixed_parents",
        "instance_parent",
    ]
    for edge in (
        ("Rome", "instance_hypernym", "capital"),
        ("Rome", "holo_part", "Italy"),
        ("suburb", "hypernym", "district"),
        ("city", "hypernym", "place"),
    ):
        assert rules.check(rules.Graph(edges), edge, "n", "n") is None


_NAMES, _KINDS = st.sampled_from("abcdef"), st.sampled_from([*PARENT_TYPES, "holo_part", "entails"])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(_NAMES, _KINDS, _NAMES), min_size=8))
def test_a_relation_is_refused_exactly_where_a_file_with_it_would_be_reported(edges):
    pos, graph = dict(zip("abcdef", "nnnnvv", strict=True)), rules.Graph()
    for edge in edges:
        violation = rules.check(graph, edge, pos[edge[0]], pos[edge[2]])
        if violation and violation.fault in ("self_loop", "known", "implied"):
            continue
        with_it = [*graph, edge]
        assert bool(violation) == any(
            [*rules.faulty_relations(with_it, pos), *rules.cycles(with_it)]
        )
        if not violation:
            graph.add(edge)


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

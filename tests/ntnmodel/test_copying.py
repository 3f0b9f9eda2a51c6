import subprocess
import sys

import pytest

from ntnmodel.copying import copy_and_bridge
from ntnmodel.records import Decision, Synset, Wordnet
from tests.support import ROOT

ENGLISH = [
    ("rome", "instance_hypernym", "capital"),
    ("capital", "hypernym", "city"),
    ("city", "hypernym", "place"),
    ("rome", "holo_part", "italy"),
]


def wordnet(key, names, relations=(), **fields):
    synsets = [Synset(name, "n", [name], f"i-{name.rstrip('2')}") for name in names.split()]
    role = {"is_reference": True} if key == "en" else {"reference": "en"}
    return Wordnet(key, key, synsets, relations, **role | fields)


def found(*others, of="de"):
    english = wordnet("en", "rome capital city place italy", ENGLISH)
    return {each.edge: each for each in copy_and_bridge([english, *others]) if each.wordnet == of}


def test_a_relation_is_copied_with_the_wordnets_that_have_it():
    edge = "city", "hypernym", "place"
    [proposal] = found(wordnet("de", "city place"), wordnet("it", "city place", [edge])).values()
    assert (proposal.edge, proposal.origin, proposal.confidence) == (edge, "copied", None)
    assert proposal.evidence == {"attested_in": ["en", "it"]}


def test_a_bridge_goes_to_the_nearest_ancestor_here_and_keeps_the_instance_type():
    german = wordnet("de", "rome city place", inherited=[("city", "hypernym", "place")])
    [proposal] = found(german).values()
    assert proposal.edge == ("rome", "instance_hypernym", "city")
    assert (proposal.origin, proposal.evidence) == ("bridged", {"skipped": ["i-capital"]})


def test_a_bridge_that_a_nearer_parent_would_imply_is_left_out():
    second = [("rome", "hypernym", "seat"), ("seat", "hypernym", "place")]
    english = wordnet("en", "rome capital city place italy seat", ENGLISH + second)
    edges = {each.edge for each in copy_and_bridge([english, wordnet("de", "rome city place")])}
    assert edges == {("rome", "instance_hypernym", "city"), ("city", "hypernym", "place")}


def test_parents_come_before_other_relations_and_copies_before_bridges():
    kinds = [
        (each.origin, each.edge[1])
        for each in found(wordnet("de", "rome city place italy")).values()
    ]
    assert kinds == [
        ("copied", "hypernym"),
        ("bridged", "instance_hypernym"),
        ("copied", "holo_part"),
    ]


EDGE = "city", "hypernym", "place"


@pytest.mark.parametrize(
    "fields",
    [
        {"relations": [EDGE]},
        {"inherited": [EDGE]},
        {"relations": [("place", "hypernym", "city")]},
        {"relations": [("city", "hypernym", "area"), ("area", "hypernym", "place")]},
        {"decisions": [Decision(EDGE, accepted=True)]},
        {"decisions": [Decision(EDGE, accepted=False)]},
        {"withheld": [EDGE]},
        {"parentless": frozenset({"city"})},
        {"blocked": frozenset({"place"})},
        {"bad_links": frozenset({"city"})},
    ],
    ids=str,
)
def test_what_is_known_implied_invalid_or_decided_is_not_proposed(fields):
    assert EDGE in found(wordnet("de", "city area place"))
    assert not found(wordnet("de", "city area place", **fields))


def test_a_repeated_ili_is_not_trusted():
    assert not found(wordnet("de", "city city2 place"))


def test_a_rejection_for_a_bad_link_takes_that_link_out_of_the_evidence():
    decision = Decision(("rome", "holo_part", "italy"), accepted=False, reason="bad_ili")
    assert found(wordnet("de", "rome capital italy"))
    assert not found(wordnet("de", "rome capital italy", decisions=[decision]))


def test_a_relation_accepted_in_one_language_is_a_candidate_in_another():
    edge = "italy", "instance_hypernym", "city"
    italian = wordnet("it", "italy city", decisions=[Decision(edge, accepted=True)])
    assert found(wordnet("de", "italy city"), italian)[edge].evidence == {"accepted_in": ["it"]}
    [bridge] = found(wordnet("de", "italy place"), italian).values()
    assert bridge.edge == ("italy", "instance_hypernym", "place")
    assert bridge.evidence == {"skipped": ["i-city"], "accepted_in": ["it"]}


def test_a_pair_on_which_two_wordnets_disagree_is_proposed_in_one_direction():
    italian = wordnet("it", "city place", [("place", "hypernym", "city")])
    assert len(found(wordnet("de", "city place"), italian)) == 1


def test_copying_and_settings_load_without_torch():
    code = "import sys, ntnmodel.copying, ntnmodel.settings; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)

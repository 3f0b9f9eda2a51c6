import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexreview.errors import Refusal
from lexreview.formats.records import SynsetRecord
from lexreview.review.decisions import statuses
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Decision, Verdict
from lexreview.review.verdicts.undoing import undo_verdict
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.models import Wordnet
from ntnmodel.relations import rules
from tests.factories import (
    DOG,
    arabic_synsets,
    decision_on,
    judge,
    load,
    open_edges,
    outcome,
    publish,
)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("accept", "accept", "accepted"),
        ("reject", "reject", "rejected"),
        ("accept", "reject", "disputed"),
        ("accept", "unsure", "disputed"),
    ],
)
def test_a_quorum_must_agree(arabic, lexicographer, colleague, first, second, expected):
    Wordnet.objects.update(quorum=2)
    judge(lexicographer, arabic, DOG, first)
    assert (outcome(DOG), DOG in open_edges(arabic)) == ("pending", True)
    judge(colleague, arabic, DOG, second)
    assert (outcome(DOG), DOG in open_edges(arabic)) == (expected, False)


def test_a_ruling_decides_alone(arabic, lexicographer, adjudicator):
    judge(lexicographer, arabic, DOG, "unsure")
    judge(adjudicator, arabic, DOG, "reject", "too_general", is_final=True)
    assert Decision.objects.values_list("outcome", "reason").get() == ("rejected", "too_general")


def test_an_undo_that_would_close_a_cycle_holds_the_decision(arabic, lexicographer, colleague):
    judge(lexicographer, arabic, DOG)
    objection = judge(colleague, arabic, DOG, "reject")
    reverse = judge(colleague, arabic, ("ar-animal", "hypernym", "ar-dog"))
    undo_verdict(colleague, objection)
    assert outcome(DOG) == "held"
    undo_verdict(colleague, reverse)
    assert outcome(DOG) == "accepted"


def test_an_id_that_names_another_concept_is_held_until_judged_again(arabic, lexicographer):
    judge(lexicographer, arabic, DOG)
    synsets = arabic_synsets()
    synsets["dog"].ili, synsets["dog"].lemmas = "i-cat", ["قِطّ"]
    renewed = load("test-ar", "arb", synsets.values(), version="2")
    assert (outcome(DOG), decision_on(DOG).cause) == ("held", "other_concept")
    with pytest.raises(Refusal, match="imported anew"):
        judge(lexicographer, arabic, DOG)
    judge(lexicographer, renewed, DOG)
    assert outcome(DOG) == "accepted"


def test_a_cycle_in_the_file_blocks_nothing_else(lexicographer):
    synsets = [SynsetRecord(name, "n", lemmas=[name]) for name in "abc"]
    wordnet = load("loop", "de", synsets, [("a", "hypernym", "b"), ("b", "hypernym", "a")])
    judge(lexicographer, wordnet, ("c", "hypernym", "a"))
    assert outcome(("c", "hypernym", "a")) == "accepted"


def test_a_rolled_back_verdict_leaves_no_trace_in_the_known_relations(arabic, lexicographer):
    with transaction.atomic():
        judge(lexicographer, arabic, DOG)
        transaction.set_rollback(True)
    assert DOG not in view_of(find_wordnet(arabic.key)).graph


NAMES = "abcdef"
EDGES = [(a, "hypernym", b) for a in NAMES for b in NAMES if a != b]


@settings(max_examples=15, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(EDGES), min_size=6, max_size=14), st.sampled_from([0, 2000]))
def test_the_queue_always_equals_one_worked_out_afresh(lexicographer, monkeypatch, steps, most):
    """Each step accepts a relation, or undoes it if it is accepted."""
    monkeypatch.setattr(statuses, "MOST_SOURCES", most)
    with transaction.atomic():
        wordnet = load("any", "de", [SynsetRecord(name, "n", lemmas=[name]) for name in NAMES])
        publish(wordnet, [(edge, "copied", 0.9, {}) for edge in EDGES])
        accepted = {}
        for edge in steps:
            if edge in accepted:
                undo_verdict(lexicographer, accepted.pop(edge))
            elif edge in open_edges(wordnet):
                accepted[edge] = judge(lexicographer, wordnet, edge)
            graph = rules.Graph(accepted)
            assert open_edges(wordnet) == {e for e in EDGES if not rules.check(graph, e, "n", "n")}
            assert rules.cycles(graph) == []
        assert Verdict.objects.standing().count() == len(accepted)
        transaction.set_rollback(True)

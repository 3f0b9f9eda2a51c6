import uuid

import pytest
from django.db import DatabaseError, transaction

from lexreview.errors import Conflict, Forbidden, Refusal
from lexreview.review.candidates.filters import open_candidates
from lexreview.review.changes.change import Obstacle
from lexreview.review.models import Decision, Verdict
from lexreview.review.verdicts.recording import record_verdicts
from tests.factories import (
    DOG,
    DOOR,
    SCHOOL,
    SCHOOL_ENTITY,
    SCHOOL_HOUSE,
    VERSE,
    WOLF,
    entry,
    judge,
    open_edges,
    outcome,
    person,
    publish,
)


def test_a_verdict_decides_its_candidate_and_keeps_what_was_seen(arabic, lexicographer):
    verdict = judge(lexicographer, arabic, DOG)
    assert outcome(DOG) == "accepted"
    assert DOG not in open_edges(arabic)
    assert (verdict.origin, verdict.confidence) == ("bridged", 0.98)
    assert verdict.ends[0] == {"ili": "i-dog", "lemmas": ["كَلْب"]}


def test_a_relation_given_from_its_other_end_is_the_same_candidate(arabic, lexicographer):
    verdict = judge(lexicographer, arabic, ("ar-house", "mero_part", "ar-door"))
    assert (verdict.change.edge, verdict.origin) == (DOOR, "model")


def test_accepting_one_parent_makes_its_rivals_moot(arabic, lexicographer):
    judge(lexicographer, arabic, SCHOOL)
    assert not {SCHOOL_HOUSE, SCHOOL_ENTITY} & open_edges(arabic)


def test_a_candidate_that_becomes_implied_or_cyclic_leaves_the_queue(arabic, lexicographer):
    implied = ("ar-puppy", "hypernym", "ar-entity")
    cyclic = ("ar-entity", "hypernym", "ar-puppy")
    publish(arabic, [(edge, "copied", 0.9, {}) for edge in (DOG, implied, cyclic, WOLF)])
    judge(lexicographer, arabic, DOG)
    assert open_edges(arabic) == {WOLF}


def test_a_cycle_is_refused_with_its_path(arabic, lexicographer):
    judge(lexicographer, arabic, DOG)
    with pytest.raises(Obstacle) as refusal:
        judge(lexicographer, arabic, ("ar-animal", "hypernym", "ar-puppy"))
    assert refusal.value.path == ("ar-animal", "ar-puppy", "ar-dog", "ar-animal")
    assert Verdict.objects.count() == 1


@pytest.mark.parametrize(
    ("edge", "answer", "reason", "cause"),
    [
        (("ar-dog", "hypernym", "ar-dog"), "accept", "", "itself"),
        (("ar-puppy", "hypernym", "ar-dog"), "reject", "", "already has"),
        (("ar-house", "hypernym", "ar-entity"), "accept", "", "already follows"),
        (("ar-walk", "hypernym", "ar-dog"), "accept", "", "part of speech"),
        (("ar-dog", "hypernym", "ar-cat"), "accept", "", "no synset ar-cat"),
        (("ar-dog", "likes", "ar-wolf"), "accept", "", "likes is not"),
        (DOG, "retract", "", "not retract"),
        (DOG, "accept", "reversed", "Only a rejection"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(arabic, lexicographer, edge, answer, reason, cause):
    with pytest.raises(Refusal, match=cause):
        judge(lexicographer, arabic, edge, answer, reason)
    assert not Verdict.objects.exists()


def test_a_relation_that_nobody_proposed_comes_from_a_person(arabic, lexicographer):
    edge = ("ar-door", "holo_part", "ar-school")
    assert judge(lexicographer, arabic, edge).origin == "person"
    assert outcome(edge) == "accepted"


def test_a_retried_action_records_nothing_more(arabic, lexicographer):
    action = uuid.uuid4()
    first = judge(lexicographer, arabic, DOG, action=action)
    assert judge(lexicographer, arabic, DOG, action=action) == first
    with pytest.raises(Conflict, match="other content"):
        judge(lexicographer, arabic, DOG, "reject", action=action)
    assert Verdict.objects.count() == 1


def test_a_second_answer_by_one_person_needs_replace(arabic, lexicographer):
    first = judge(lexicographer, arabic, DOG)
    assert judge(lexicographer, arabic, DOG) == first
    with pytest.raises(Refusal, match="already gave"):
        judge(lexicographer, arabic, DOG, "reject")
    judge(lexicographer, arabic, DOG, "reject", replace=True)
    assert [(v.answer, v.replaces) for v in Verdict.objects.standing()] == [("reject", first)]
    assert outcome(DOG) == "rejected"


def test_a_card_from_a_replaced_batch_keeps_its_origin(arabic, lexicographer):
    publish(arabic, [(WOLF, "bridged", 0.7, {})])
    verdict = judge(lexicographer, arabic, SCHOOL)
    assert (verdict.origin, verdict.confidence) == ("model", 0.8)


def test_entries_are_checked_against_those_before_them(arabic, lexicographer):
    entries = [
        entry(edge, "accept") for edge in (VERSE, ("ar-entity", "hypernym", "ar-verse"), DOG)
    ]
    with pytest.raises(Obstacle):
        record_verdicts(lexicographer, arabic, entries)
    assert not Verdict.objects.exists()
    receipt = record_verdicts(lexicographer, arabic, entries, partly=True)
    assert (list(receipt.recorded), list(receipt.refused)) == ([0, 2], [1])


def test_a_dry_run_changes_nothing(arabic, lexicographer):
    receipt = record_verdicts(lexicographer, arabic, [entry(DOG, "accept")], dry_run=True)
    assert list(receipt.recorded) == [0]
    assert not Decision.objects.exists()
    assert open_candidates(arabic).count() == 7


def test_it_takes_a_role_to_give_a_verdict_and_a_higher_one_to_rule(arabic, lexicographer):
    with pytest.raises(Forbidden):
        judge(person("outsider"), arabic, DOG)
    with pytest.raises(Forbidden):
        judge(lexicographer, arabic, DOG, is_final=True)


@pytest.mark.parametrize(
    "change", [lambda rows: rows.update(answer="reject"), lambda rows: rows.delete()]
)
def test_the_database_refuses_to_change_a_verdict(arabic, lexicographer, change):
    judge(lexicographer, arabic, DOG)
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        change(Verdict.objects.all())

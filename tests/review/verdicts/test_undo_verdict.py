import uuid

import pytest

from lexreview.errors import Forbidden
from lexreview.review.candidates.filters import EVERYTHING, open_candidates
from lexreview.review.choices import MarkKind
from lexreview.review.decisions.locking import live_batch
from lexreview.review.models import Verdict
from lexreview.review.queue.bulk import Selection, judge_selection
from lexreview.review.verdicts.actions import last_action
from lexreview.review.verdicts.marks import mark_synset
from lexreview.review.verdicts.undoing import undo_action, undo_verdict
from tests.factories import (
    DOG,
    DOOR,
    QUEUE,
    SCHOOL,
    SCHOOL_HOUSE,
    VERSE,
    WOLF,
    judge,
    open_edges,
    outcome,
    publish,
)

ALL = {row[0] for row in QUEUE}


def test_undo_appends_a_retraction_and_brings_moot_rivals_back(arabic, lexicographer):
    verdict = judge(lexicographer, arabic, SCHOOL)
    undo_verdict(lexicographer, verdict)
    assert [(v.answer, v.retracts) for v in Verdict.objects.order_by("pk")] == [
        ("accept", None),
        ("retract", verdict),
    ]
    assert open_edges(arabic) == ALL


def test_undoing_twice_retracts_once(arabic, lexicographer):
    verdict = judge(lexicographer, arabic, DOG)
    assert undo_verdict(lexicographer, verdict) == 1
    assert undo_verdict(lexicographer, verdict) == 0


def test_only_an_adjudicator_undoes_anothers_verdict(arabic, lexicographer, colleague, adjudicator):
    verdict = judge(lexicographer, arabic, DOG)
    with pytest.raises(Forbidden):
        undo_verdict(colleague, verdict)
    undo_verdict(adjudicator, verdict)
    assert outcome(DOG) == "open"


def test_a_candidate_returns_although_a_later_run_left_it_out(arabic, lexicographer):
    verdict = judge(lexicographer, arabic, SCHOOL)
    publish(arabic, [(WOLF, "bridged", 0.9, {}), (DOOR, "model", 0.6, {})])
    undo_verdict(lexicographer, verdict)
    queue = list(open_candidates(arabic))
    assert [candidate.change.edge for candidate in queue] == [WOLF, SCHOOL, DOOR]
    assert queue[1].evidence["gloss_term"] == "building"


def test_an_added_relation_is_gone_once_undone(arabic, lexicographer):
    undo_verdict(lexicographer, judge(lexicographer, arabic, ("ar-door", "holo_part", "ar-school")))
    assert open_edges(arabic) == ALL


def test_a_bulk_accept_takes_one_rival_each_and_is_undone_as_one(arabic, lexicographer):
    selection = Selection(live_batch(arabic).pk, EVERYTHING, None)
    receipt = judge_selection(lexicographer, arabic, selection, "accept", "", uuid.uuid4()).receipt
    assert {verdict.change.edge for verdict in receipt.verdicts} == {DOG, WOLF, SCHOOL, DOOR, VERSE}
    assert open_edges(arabic) == set()
    undo_action(lexicographer, arabic, receipt.action)
    assert open_edges(arabic) == ALL


def test_undo_walks_back_through_verdicts_and_marks(arabic, lexicographer):
    verdict = judge(lexicographer, arabic, SCHOOL_HOUSE, "reject")
    mark = mark_synset(lexicographer, arabic, MarkKind.BLOCKED, "ar-animal")
    for expected in (mark, verdict):
        assert last_action(lexicographer, arabic).key == expected.action
        undo_action(lexicographer, arabic, expected.action)
    assert last_action(lexicographer, arabic) is None
    assert open_edges(arabic) == ALL

"""Bulk work goes in short transactions, and still lands whole or not at all."""

import uuid
from datetime import timedelta

import pytest
from django.db import DatabaseError, transaction

from lexreview.errors import Conflict, Refusal
from lexreview.exports.exporting import create_export
from lexreview.formats.records import SynsetRecord
from lexreview.review import tasks
from lexreview.review.decisions import deciding, views
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.models import Backlog, Stage, Verdict
from lexreview.review.verdicts import landing, recording, undoing
from lexreview.review.wordnet_settings import set_quorum
from lexreview.wordnets.access import find_wordnet
from tests.factories import entry, judge, load, open_edges, outcome, publish

EDGES = [(f"s{number}", "hypernym", "top") for number in range(11)]
ENTRIES = [entry(edge, "accept") for edge in EDGES]


class Killed(BaseException):
    pass


def kill(*_):
    raise Killed


@pytest.fixture
def wordnet(db, monkeypatch):
    for module in (landing, recording, undoing):
        monkeypatch.setattr(module, "MOST_AT_ONCE", 3)
    monkeypatch.setattr(deciding, "DECISIONS_AT_ONCE", 3)
    monkeypatch.setattr(deciding, "STATUSES_AT_ONCE", 3)
    keys = ["top", *(edge[0] for edge in EDGES)]
    wordnet = load("many", "de", [SynsetRecord(key, "n", lemmas=[key]) for key in keys])
    publish(wordnet, [(edge, "copied", 0.9, {}) for edge in EDGES])
    return wordnet


def at_pause(monkeypatch, module, number, then):
    """Call `then` in the nth gap that the module leaves for others."""
    pauses = []

    def pause():
        pauses.append(None)
        if len(pauses) == number:
            then()

    monkeypatch.setattr(module, "let_others_write", pause)


def test_others_work_on_while_a_large_action_is_unseen(
    wordnet, lexicographer, colleague, monkeypatch
):
    def meanwhile():
        assert (Verdict.objects.count(), open_edges(wordnet)) == (0, set(EDGES))
        judge(colleague, wordnet, EDGES[0], "reject")
        judge(colleague, wordnet, ("top", "hypernym", "s9"))

    at_pause(monkeypatch, landing, 2, meanwhile)
    receipt = recording.record_verdicts(lexicographer, wordnet, ENTRIES)
    assert [outcome(EDGES[place]) for place in (0, 1, 9)] == ["disputed", "accepted", "held"]
    assert open_edges(wordnet) == set()
    assert undoing.undo_action(lexicographer, wordnet, receipt.action).count == len(EDGES)
    assert open_edges(wordnet) == set(EDGES) - {EDGES[0], EDGES[9]}


def test_one_refused_entry_at_the_end_leaves_nothing(wordnet, lexicographer):
    with pytest.raises(Refusal, match="no synset"):
        bad = entry(("s1", "hypernym", "none"), "accept")
        recording.record_verdicts(lexicographer, wordnet, [*ENTRIES, bad])
    assert not Verdict.with_staged.exists() and not Stage.objects.exists()
    assert open_edges(wordnet) == set(EDGES)


@pytest.mark.parametrize("is_retried", [False, True])
def test_a_kill_before_it_lands_leaves_no_verdict(wordnet, lexicographer, monkeypatch, is_retried):
    action = uuid.uuid4()
    with monkeypatch.context() as dying, pytest.raises(Killed):
        at_pause(dying, landing, 2, kill)
        dying.setattr(landing.Staging, "__exit__", lambda *_: None)
        recording.record_verdicts(lexicographer, wordnet, ENTRIES, action=action)
    assert (Verdict.with_staged.count(), Verdict.objects.count()) == (6, 0)
    assert create_export(None, wordnet).added_count == 0

    if is_retried:
        recording.record_verdicts(lexicographer, wordnet, ENTRIES, action=action)
    monkeypatch.setattr(landing, "SILENT_FOR", timedelta(0))
    tasks.tick()
    assert Verdict.with_staged.count() == Verdict.objects.count() == is_retried * len(EDGES)


@pytest.mark.parametrize("finish", [lambda wordnet: tasks.tick(), lambda w: create_export(None, w)])
def test_after_a_kill_once_it_has_landed_all_is_decided(
    wordnet, lexicographer, monkeypatch, finish
):
    with monkeypatch.context() as dying, pytest.raises(Killed):
        at_pause(dying, deciding, 1, kill)
        recording.record_verdicts(lexicographer, wordnet, ENTRIES)
    assert Verdict.objects.standing().count() == len(EDGES)
    assert decisions_of(wordnet).filter(outcome="accepted").count() == 3
    finish(wordnet)
    assert (set(map(outcome, EDGES)), Backlog.objects.count()) == ({"accepted"}, 0)
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        Verdict.objects.all().delete()


def test_it_does_not_land_on_a_release_that_came_meanwhile(wordnet, lexicographer, monkeypatch):
    synsets = [SynsetRecord("top", "n", lemmas=["top"])]
    at_pause(monkeypatch, landing, 1, lambda: load("many", "de", synsets, version="2"))
    with pytest.raises(Conflict, match="imported anew"):
        recording.record_verdicts(lexicographer, wordnet, ENTRIES)
    assert not Verdict.with_staged.exists()


def test_it_does_not_give_one_person_two_verdicts(wordnet, lexicographer, monkeypatch):
    at_pause(monkeypatch, landing, 1, lambda: judge(lexicographer, wordnet, EDGES[0], "reject"))
    with pytest.raises(Conflict, match="elsewhere"):
        recording.record_verdicts(lexicographer, wordnet, ENTRIES)
    assert [verdict.answer for verdict in Verdict.with_staged.all()] == ["reject"]


def test_a_new_quorum_lets_verdicts_in_between(
    wordnet, lexicographer, colleague, adjudicator, monkeypatch
):
    recording.record_verdicts(lexicographer, wordnet, ENTRIES)
    second_opinion = lambda: judge(colleague, wordnet, EDGES[-1])  # noqa: E731
    at_pause(monkeypatch, deciding, 1, second_opinion)
    set_quorum(adjudicator, wordnet, 2)
    assert (open_edges(wordnet), outcome(EDGES[-1])) == (set(EDGES[:-1]), "accepted")


def test_a_process_catches_up_with_what_another_decided(
    wordnet, lexicographer, monkeypatch, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        first = judge(lexicographer, wordnet, EDGES[0])
        views._recent.clear()
        views.view_of(find_wordnet("many"))
    undoing.undo_verdict(lexicographer, first)
    judge(lexicographer, wordnet, EDGES[1])
    views._recent.clear()
    monkeypatch.setattr(views, "load_view", kill)
    assert list(views.view_of(find_wordnet("many")).graph) == [EDGES[1]]

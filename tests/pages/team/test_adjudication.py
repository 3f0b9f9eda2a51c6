import uuid

import pytest

from lexreview.errors import Forbidden
from lexreview.review.changes.kinds import KINDS
from lexreview.review.decisions.tally import verdicts_needed
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Verdict
from lexreview.review.queue.assignments import assignments_of
from lexreview.review.verdicts.adjudication import reopen_work_of
from lexreview.review.verdicts.entries import Entry
from lexreview.review.verdicts.recording import record_verdict
from lexreview.review.wordnet_settings import set_quorum
from lexreview.wordnets.access import find_wordnet, set_role
from tests.factories import (
    DOG,
    DOOR,
    SCHOOL,
    VERSE,
    WOLF,
    arabic_synsets,
    candidate_key,
    entry,
    judge,
    load,
    open_edges,
    outcome,
)
from tests.review.changes.test_another_kind import BARKS, AddExample

QUEUE = "/w/test-ar/adjudicate/"
SETTINGS = "/w/test-ar/settings/"


def rule(client, wordnet, edge, answer):
    fields = {"answer": answer, "action": uuid.uuid4(), "release": wordnet.release_id}
    return client.post(f"{QUEUE}{candidate_key(wordnet, edge)}/rule/", fields, follow=True)


def test_a_disagreement_shows_everyones_reasons_until_it_is_ruled_on(
    arabic, lexicographer, colleague, adjudicator, as_adjudicator
):
    set_quorum(adjudicator, arabic, 2)
    record_verdict(lexicographer, arabic, entry(DOG, "accept", note="<b>plainly</b>"))
    assert "plainly" not in as_adjudicator.get(QUEUE).text
    judge(colleague, arabic, DOG, "reject", "too_general")
    page = as_adjudicator.get(QUEUE).text
    assert all(text in page for text in ("&lt;b&gt;plainly", "colleague", "rejected: too general"))
    rule(as_adjudicator, arabic, DOG, "accept")
    assert outcome(DOG) == "accepted"
    assert "Nothing is waiting" in as_adjudicator.get(QUEUE).text


def test_a_ruling_that_would_close_a_cycle_is_explained(arabic, lexicographer, as_adjudicator):
    backwards = ("ar-animal", "hypernym", "ar-dog")
    judge(lexicographer, arabic, backwards, "unsure")
    judge(lexicographer, arabic, DOG)
    assert "would close a cycle" in rule(as_adjudicator, arabic, backwards, "accept").text
    assert outcome(backwards) == "disputed"


def test_a_decision_whose_synset_is_gone_can_be_cleared(arabic, lexicographer, as_adjudicator):
    judge(lexicographer, arabic, WOLF)
    rest = [synset for name, synset in arabic_synsets().items() if name != "wolf"]
    load("test-ar", "arb", rest, version="2")
    assert "ذِئْب" in as_adjudicator.get(QUEUE).text
    as_adjudicator.post(f"{QUEUE}{candidate_key(arabic, WOLF)}/reopen/")
    assert "Nothing is waiting" in as_adjudicator.get(QUEUE).text


def test_reopening_a_decision_requeues_it_and_keeps_its_history(
    arabic, lexicographer, as_adjudicator
):
    judge(lexicographer, arabic, DOG)
    judge(lexicographer, arabic, DOOR)
    found = as_adjudicator.get(QUEUE + "decided/", {"text": "كلب"}).context["cases"]
    assert [case["row"].item.change.edge for case in found] == [DOG]
    as_adjudicator.post(f"{QUEUE}{candidate_key(arabic, DOG)}/reopen/")
    assert DOG in open_edges(arabic)
    assert list(Verdict.objects.filter(source="ar-dog").order_by("pk").values_list("answer")) == [
        ("accept",),
        ("retract",),
    ]


def test_reopening_one_persons_work_leaves_the_others(
    arabic, lexicographer, colleague, as_adjudicator
):
    judge(lexicographer, arabic, DOG)
    judge(lexicographer, arabic, DOOR, "reject")
    judge(colleague, arabic, WOLF)
    path = f"{QUEUE}people/{lexicographer.pk}/reopen/"
    assert "This retracts 2 verdicts" in as_adjudicator.get(path).text
    as_adjudicator.post(path)
    assert [outcome(edge) for edge in (DOG, DOOR, WOLF)] == ["open", "open", "accepted"]
    with pytest.raises(Forbidden):
        reopen_work_of(colleague, arabic, colleague)


def test_decisions_follow_the_quorum_up_and_down(arabic, lexicographer, as_adjudicator):
    judge(lexicographer, arabic, DOG)
    for quorum, expected in ((2, "pending"), (0, "pending"), (1, "accepted")):
        as_adjudicator.post(SETTINGS + "quorum/", {"quorum": quorum, "share": 100})
        assert outcome(DOG) == expected


def test_only_the_sampled_decisions_follow_a_change_of_share(arabic, lexicographer, adjudicator):
    edges = DOG, WOLF, SCHOOL, DOOR, VERSE
    for edge in edges:
        judge(lexicographer, arabic, edge)
    for share in (0.5, 1, 0.5, 0):
        set_quorum(adjudicator, arabic, 2, share)
        arabic.refresh_from_db()
        sampled = {edge for edge in edges if verdicts_needed(arabic, edge[0]) == 2}
        assert {edge for edge in edges if outcome(edge) == "pending"} == sampled
        assert sampled <= set(open_edges(arabic))
        assert (0 < len(sampled) < len(edges)) == (share == 0.5)


def test_guidelines_reach_the_review_page_as_text(arabic, as_adjudicator):
    as_adjudicator.post(SETTINGS + "guidelines/", {"guidelines": "<i>Prefer</i> the nearest."})
    assert "&lt;i&gt;Prefer&lt;/i&gt; the nearest." in as_adjudicator.get("/w/test-ar/review/").text


def test_switching_inheritance_off_changes_what_is_known(arabic, as_admin):
    inherited = ("ar-puppy", "hypernym", "ar-dog")
    assert inherited in view_of(arabic).graph
    refused = as_admin.post(SETTINGS + "reference/", {"reference": arabic.pk})
    assert "cannot be its own reference" in refused.text
    as_admin.post(SETTINGS + "reference/", {"reference": arabic.reference_id})
    assert inherited not in view_of(find_wordnet("test-ar")).graph


def test_an_assigned_filter_is_on_its_persons_home_page_while_they_have_a_role(
    arabic, lexicographer, colleague, client_of, as_adjudicator
):
    given = {"person": lexicographer.pk, "name": "Animals", "origin": "bridged", "branch": "حيوان"}
    as_adjudicator.post(SETTINGS + "assignment/", given)
    assert [each.query for each in assignments_of(lexicographer)] == [
        "origin=bridged&branch=ar-animal"
    ]
    assert "Animals" in client_of(lexicographer).get("/").text
    assert not assignments_of(colleague)
    set_role(None, lexicographer, None, None)
    assert not assignments_of(lexicographer)


def test_a_branch_that_names_two_synsets_is_refused(arabic, lexicographer, as_adjudicator):
    given = {"person": lexicographer.pk, "name": "Houses", "branch": "بيت"}
    assert "does not name one synset" in as_adjudicator.post(SETTINGS + "assignment/", given).text


def test_a_change_with_no_target_waits_for_a_ruling(arabic, lexicographer, as_admin, monkeypatch):
    monkeypatch.setitem(KINDS, AddExample.kind, AddExample)
    record_verdict(lexicographer, arabic, Entry(BARKS, "unsure"))
    assert BARKS.cells["value"] in as_admin.get("/w/test-ar/adjudicate/").text

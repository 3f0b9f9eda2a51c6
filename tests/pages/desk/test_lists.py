import csv
import io
import json
import uuid

import pytest
from lxml import html

from lexreview.formats.records import SynsetRecord
from lexreview.review.decisions.locking import live_batch
from lexreview.review.models import Verdict
from lexreview.wordnets.models import Wordnet
from tests.factories import (
    DOG,
    DOOR,
    QUEUE,
    WOLF,
    candidate_key,
    judge,
    load,
    open_edges,
    outcome,
    publish,
)


@pytest.fixture
def site(client, arabic, lexicographer):
    client.force_login(lexicographer)
    return client


def page(client, path):
    response = client.get(path)
    assert response.status_code == 200
    return html.fromstring(response.text)


def sheet(client, path):
    return list(csv.DictReader(io.StringIO(b"".join(client.get(path)).decode("utf-8-sig"))))


def fields(wordnet, **more):
    return {"action": uuid.uuid4(), "release": wordnet.release_id, **more}


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("", ["dog", "wolf", "school", "door"]),
        ("confidence", ["door", "school", "wolf", "dog"]),
        ("source", ["door", "wolf", "dog", "school"]),
        ("-origin", ["school", "door", "dog", "wolf"]),
    ],
)
def test_the_table_sorts_by_any_column(site, sort, expected):
    table = page(site, f"/w/test-ar/table/?sort={sort}")
    assert table.xpath("//tbody/tr/td[2]//span[@class='english']/bdi/text()") == expected


def test_a_bulk_verdict_covers_all_that_match_and_is_offered_for_undo(site, arabic):
    given = fields(arabic, batch=live_batch(arabic).pk, answer="accept", everything="on")
    site.post("/w/test-ar/table/verdicts/?origin=bridged", given)
    assert {verdict.change.edge for verdict in Verdict.objects.all()} == {DOG, WOLF}
    undo = page(site, "/w/test-ar/table/").xpath("//form[contains(@action, 'undo')]")[0]
    site.post(undo.action, dict(undo.form_values()))
    assert len(open_edges(arabic)) == len(QUEUE)


def test_a_bulk_verdict_on_a_replaced_list_is_refused(site, arabic):
    given = fields(arabic, batch=live_batch(arabic).pk, answer="accept", everything="on")
    publish(arabic, QUEUE)
    assert site.post("/w/test-ar/table/verdicts/", given).status_code == 409
    assert not Verdict.objects.exists()


def test_bridges_are_decided_by_group_and_their_concept_stays_missing(site):
    [group] = page(site, "/w/test-ar/bridges/").xpath("//form[contains(@class, 'group')]")
    assert "canine" in group.text_content()
    keys = group.xpath(".//input[@name='keys']/@value")
    site.post(group.action, dict(group.form_values()) | {"keys": keys, "answer": "accept"})
    assert outcome(DOG) == outcome(WOLF) == "accepted"
    [row] = sheet(site, "/w/test-ar/bridges/missing-concepts.csv")
    assert (row["ili"], row["children"], row["child_ids"]) == ("i-canine", "2", "ar-dog ar-wolf")


def test_flags_reach_the_worklist_and_stay_text(site):
    subject = json.dumps(["wrong_relation", "ar-puppy", "hypernym", "ar-dog"])
    site.post("/w/test-ar/flags/new/", {"subject": subject, "note": "=1+1 <b>"})
    [row] = sheet(site, "/w/test-ar/flags/worklist.csv")
    assert (row["flag"], row["target"], row["note"]) == ("wrong_relation", "ar-dog", "'=1+1 <b>")
    assert "=1+1 <b>" in page(site, "/w/test-ar/flags/").text_content()


def test_a_verdict_is_changed_and_undone_from_the_history(site, arabic, lexicographer):
    judge(lexicographer, arabic, DOOR)
    [link] = page(site, "/history/").xpath("//a[contains(@href, '/candidate/')]/@href")
    [form] = page(site, link).xpath("//form[contains(@class, 'change')]")
    site.post(form.action, dict(form.form_values()) | {"answer": "reject", "reason": "wrong_type"})
    assert outcome(DOOR) == "rejected"
    for before in ("accepted", "open"):
        [undo] = page(site, "/history/").xpath("//tbody//form[button]")
        site.post(undo.action, dict(undo.form_values()))
        assert outcome(DOOR) == before


def test_pages_keep_a_first_opinion_from_the_second_reviewer(site, arabic, colleague):
    Wordnet.objects.update(quorum=2)
    judge(colleague, arabic, DOG)
    for path in ("review/", "synset/ar-dog", f"candidate/{candidate_key(arabic, DOG)}/"):
        shown = page(site, f"/w/test-ar/{path}")
        assert "colleague" not in shown.text_content()
        assert not shown.xpath("//*[contains(@class, 'badge accept')]")


def test_home_shows_the_queue_and_ones_own_pace(site, arabic, lexicographer):
    judge(lexicographer, arabic, DOG)
    judge(lexicographer, arabic, WOLF, "reject")
    figures = {dt.text: dt.getnext().text_content().strip() for dt in page(site, "/").xpath("//dt")}
    wanted = {"in the queue": "2", "decided": "2", "acceptance rate": "50%", "verdicts today": "2"}
    assert wanted.items() <= figures.items()


@pytest.mark.parametrize("path", ["review/", "table/", "health/", "synset/<i>/x", "pick/?q=img"])
def test_markup_and_direction_overrides_in_a_wordnet_stay_text(site, path):
    lemma = "\u202eimg <img src=x id=injected>"
    synsets = [
        SynsetRecord(key, "n", lemmas=[lemma], definitions=[lemma]) for key in ("<i>/x", "y")
    ]
    wordnet = load("odd", "fr", synsets)
    publish(wordnet, [(("<i>/x", "hypernym", "y"), "model", 0.9, {"gloss_term": lemma})])
    shown = page(site, f"/w/odd/{path}")
    [body] = shown.xpath("//main") or [shown]
    assert not shown.xpath("//*[@id='injected'] | //i")
    assert "<img src=x" in body.text_content()
    assert "\u202e" not in body.text_content()

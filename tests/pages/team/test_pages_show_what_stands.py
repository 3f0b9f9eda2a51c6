from datetime import timedelta

import pytest
from django.utils import timezone
from lxml import html

from lexreview.accounts.models import AuditEvent
from lexreview.formats.records import SynsetRecord
from lexreview.review.choices import MarkKind
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.models import Flag, Verdict
from lexreview.review.verdicts.flags import flag_synset
from lexreview.review.verdicts.marks import mark_synset
from lexreview.review.verdicts.recording import record_verdict, record_verdicts
from lexreview.review.verdicts.undoing import undo_verdict
from tests.factories import (
    DOG,
    DOOR,
    WOLF,
    candidate_key,
    entry,
    judge,
    load,
    outcome,
    person,
    standing_verdicts,
)
from tests.pages.sending.tabs import browser, open_form, text_of

QUEUE = "/w/test-ar/adjudicate/"


def table(client, path):
    rows = html.fromstring(client.get(path).text).xpath("//tbody/tr")
    return [" ".join(" ".join(cell.text_content() for cell in row).split()) for row in rows]


def change_form(client, wordnet, edge):
    path = f"/w/{wordnet.key}/candidate/{candidate_key(wordnet, edge)}/"
    return open_form(client, path, "Save the note")


def trees(version, **ids):
    """Oak, tree, hammer and elm, under the ids given. One with no id is left out."""
    words = {"oak": "Eiche", "tree": "Baum", "hammer": "Hammer", "elm": "Ulme"}
    synsets = [SynsetRecord(key, "n", f"i-{name}", [words[name]]) for name, key in ids.items()]
    stable = [SynsetRecord(f"s{n}", "n", f"i{n}", [f"Wort{n}"]) for n in range(20)]
    return load("de", "de", synsets + stable, version=version)


def test_history_shows_what_stands_of_an_action(arabic, lexicographer):
    entries = [entry(edge, "accept") for edge in (DOG, WOLF, DOOR)]
    undo_verdict(lexicographer, record_verdicts(lexicographer, arabic, entries).verdicts[-1])
    judge(lexicographer, arabic, WOLF, "reject", replace=True)
    change, bulk = table(browser(lexicographer), "/history/")
    assert "wolf" in change
    assert "dog kind of" in bulk
    assert bulk.endswith("Change undone: 1 changed since: 1 Undo")


def test_adding_a_note_keeps_the_reason_and_the_ruling(arabic, lexicographer, adjudicator):
    judge(lexicographer, arabic, DOG, "unsure")
    judge(adjudicator, arabic, DOG, "reject", "too_general", is_final=True)
    client = browser(adjudicator)
    change_form(client, arabic, DOG).send(answer="reject", note="one\r\ntwo")
    now = Verdict.objects.standing().get(user=adjudicator)
    assert (now.reason, now.is_final, now.note) == ("too_general", True, "one\ntwo")
    open_form(client, "/history/", "Undo").send()
    now = Verdict.objects.standing().get(user=adjudicator)
    assert (now.reason, now.is_final, now.note) == ("too_general", True, "")


def test_a_change_from_a_stale_tab_is_not_saved_and_keeps_its_note(arabic, lexicographer):
    judge(lexicographer, arabic, DOG)
    stale = change_form(browser(lexicographer), arabic, DOG)
    judge(lexicographer, arabic, DOG, "reject", replace=True)
    answer = stale.send(answer="accept", note="typed with care")
    assert (answer.status_code, "typed with care" in text_of(answer)) == (409, True)
    assert outcome(DOG) == "rejected"


@pytest.mark.parametrize("button", ["Reject", "Back to the queue"])
def test_a_stale_page_neither_overrules_nor_wipes_a_ruling(
    arabic, lexicographer, adjudicator, button
):
    judge(lexicographer, arabic, DOG, "unsure")
    stale = open_form(browser(person("second", "adjudicator")), QUEUE, button)
    first = open_form(browser(adjudicator), QUEUE, "Accept")
    assert [first.send(answer="accept").status_code for _click in "12"] == [302, 302]
    answer = stale.send(answer="reject", note="my grounds")
    assert "adjudicator has ruled on it: accepted" in text_of(answer)
    assert "my grounds" in text_of(answer)
    assert outcome(DOG) == "accepted"


def test_reopening_all_by_a_person_takes_only_what_was_counted(arabic, lexicographer, adjudicator):
    judge(lexicographer, arabic, DOG)
    path = f"{QUEUE}people/{lexicographer.pk}/reopen/"
    stale = open_form(browser(adjudicator), path, "Retract them")
    judge(lexicographer, arabic, WOLF)
    assert (stale.send().status_code, len(standing_verdicts())) == (409, 2)


def test_lists_follow_new_ids_and_a_stale_reopen_touches_nothing(lexicographer, admin):
    wordnet = trees("1", oak="a", tree="b", elm="c")
    judge(lexicographer, wordnet, ("c", "hypernym", "b"), "reject")
    judge(lexicographer, wordnet, ("a", "hypernym", "b"))
    client = browser(admin)
    stale = open_form(client, "/w/de/adjudicate/decided/?text=Eiche", "Reopen")
    trees("2", oak="c", tree="b", elm="a")
    assert (stale.send().status_code, len(standing_verdicts())) == (409, 2)
    decided = f"/w/de/adjudicate/decided/?text=Eiche&person={lexicographer.pk}"
    for path in ("/audit/?text=Eiche", decided):
        [line] = html.fromstring(client.get(path).text).xpath("//tbody/tr")
        synset, candidate, _tree = line.xpath(".//a/@href")
        assert (synset, "accepted" in line.text_content()) == ("/w/de/synset/c", True)
        assert "Eiche" in table(client, candidate)[0]


def test_work_on_a_lost_synset_is_shown_as_it_was(lexicographer, admin):
    wordnet = trees("1", oak="a", tree="b", hammer="c")
    judge(lexicographer, wordnet, ("a", "hypernym", "b"))
    mark_synset(lexicographer, wordnet, MarkKind.BLOCKED, "a", note="too narrow")
    flag_synset(lexicographer, wordnet, "a", "duplicate")
    wordnet = trees("2", tree="b", hammer="a")
    own, overseer = browser(lexicographer), browser(admin)
    lines = [*table(own, "/history/"), *table(own, "/w/de/flags/")]
    lines += table(overseer, "/audit/?text=eiche")
    assert ["Eiche (as it was)" in line and "Hammer" not in line for line in lines] == [True] * 5
    assert ["held" in line for line in lines[1:4]] == [True] * 3
    assert b"Eiche" in b"".join(own.get("/w/de/flags/worklist.csv"))
    [decision] = decisions_of(wordnet)
    ruling = {"answer": "accept", "action": "0" * 32, "release": wordnet.release_id}
    form = open_form(overseer, "/w/de/adjudicate/", "Retract its verdicts")
    form.address = f"/w/de/adjudicate/{decision.key}/rule/"
    assert "can only be retracted" in text_of(form.send(**ruling))


def test_closing_a_flag_can_be_undone(arabic, lexicographer):
    flag_synset(lexicographer, arabic, "ar-dog", "duplicate")
    client = browser(lexicographer)
    for button, is_open in (("Close", False), ("Reopen", True)):
        open_form(client, "/w/test-ar/flags/", button).send()
        assert Flag.objects.filter(closed_at=None).exists() == is_open


def test_the_audit_shows_a_change_as_one_and_finds_it_by_its_words(arabic, lexicographer, admin):
    judge(lexicographer, arabic, DOOR)
    record_verdict(lexicographer, arabic, entry(DOOR, "reject", "too_general"), replace=True)
    client = browser(admin)
    change, first = table(client, "/audit/?action=verdict")
    assert change.endswith("rejected: too general (changed from accepted)")
    assert first.endswith("accepted · changed since")
    for words in ("rejected", "too general", "rejected: too general", "changed from"):
        assert table(client, f"/audit/?action=verdict&text={words}") == [change]
    assert table(client, "/audit/?text=part of") == [change, first]
    client.cookies["django_language"] = "de"
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "de"
    assert len(table(client, "/audit/?text=Teil von")) == 2


def test_the_audit_keeps_its_order_when_the_clock_goes_back(admin):
    for hours, subject in ((0, "first"), (-1, "second"), (1, "third")):
        at = timezone.now() + timedelta(hours=hours)
        AuditEvent.objects.create(action="backup", subject=subject, at=at)
    lines = table(browser(admin), "/audit/?action=backup&text=lexreview")
    assert [line.split()[-2] for line in lines] == ["third", "second", "first"]

import json

import pytest
from lxml import html

from lexreview.review.models import Mark, Skip, Verdict
from lexreview.review.queue import dealing
from lexreview.review.verdicts.undoing import undo_verdict
from tests.factories import (
    DOG,
    DOOR,
    SCHOOL,
    SCHOOL_ENTITY,
    SCHOOL_HOUSE,
    WOLF,
    candidate_key,
    judge,
    publish,
    standing_verdicts,
)


class Desk:
    """Posts a card's own fields back, as the browser does."""

    def __init__(self, client, query=""):
        self.client = client
        self.show(client.get(f"/w/test-ar/review/?{query}"))

    def show(self, response):
        self.page = html.fromstring(response.text)
        [self.form] = self.page.xpath("//form[@id='card']")

    @property
    def edge(self):
        return tuple(json.loads(self.form.xpath(".//input[@checked]/@value")[0]))

    @property
    def text(self):
        return " ".join(self.form.text_content().split())

    @property
    def note(self):
        return self.form.fields["note"]

    def press(self, do, stay=False, **changes):
        fields = dict(self.form.form_values()) | {"do": do} | changes
        fields["shown"] = self.form.xpath(".//input[@name='shown']/@value")
        response = self.client.post(self.form.action, fields, headers={"HX-Request": "true"})
        if not stay and "HX-Retarget" not in response:
            self.show(response)
        return response


@pytest.fixture
def desk(client, arabic, lexicographer):
    client.force_login(lexicographer)
    return lambda query="": Desk(client, query)


def test_a_card_asks_in_the_wordnets_language_and_shows_the_evidence(desk):
    text = desk("origin=model").text
    for expected in (
        "هل «مَدْرَسَة» نوع من «مَبْنًى»؟",
        "Is “school” a kind of “building”?",
        "a building in which children are taught borrowed: English",
        "Rootدرس Broken pluralمَدَارِس",
        "confidence 80%",
        "The gloss names “building”.",
        "Other candidates settled: 2",
        "بَيْت / بيْت",
        "Other synsets with this spelling: 1",
        "inherited",
    ):
        assert expected in text


def test_a_verdict_brings_the_next_card_and_undo_brings_the_last_back(desk):
    at = desk()
    at.press("accept", note="clear", seconds="2.5")
    assert Verdict.objects.values_list("note", "seconds").get() == ("clear", 2.5)
    assert at.edge == WOLF
    at.press("undo")
    assert (at.edge, standing_verdicts()) == (DOG, [])


@pytest.mark.parametrize(
    ("do", "reason", "right"),
    [
        ("flip", "reversed", ("ar-building", "hypernym", "ar-school")),
        (
            "retype:instance_hypernym",
            "wrong_type",
            ("ar-school", "instance_hypernym", "ar-building"),
        ),
        ("retype:mero_part", "wrong_type", ("ar-building", "holo_part", "ar-school")),
        ("retarget:ar-house", "too_general", SCHOOL_HOUSE),
        ("retarget:ar-animal", "", ("ar-school", "hypernym", "ar-animal")),
    ],
)
def test_a_correction_is_two_verdicts_undone_as_one(desk, do, reason, right):
    at = desk("origin=model")
    at.press(do)
    assert standing_verdicts() == [(SCHOOL, "reject", reason), (right, "accept", "")]
    at.press("undo")
    assert (at.edge, standing_verdicts()) == (SCHOOL, [])


def test_none_of_these_rejects_every_rival_shown(desk):
    desk("origin=model").press("none")
    assert standing_verdicts() == [
        (edge, "reject", "") for edge in (SCHOOL, SCHOOL_HOUSE, SCHOOL_ENTITY)
    ]


@pytest.mark.parametrize("do", ["skip", "parentless"])
def test_a_card_can_be_left_without_a_verdict(desk, do):
    at = desk("origin=model&min=0")
    at.press(do)
    assert (at.edge, standing_verdicts()) == (DOOR, [])


def test_undoing_a_mark_brings_its_card_back(desk):
    at = desk("origin=model")
    at.press("blocked")
    at.press("undo")
    assert at.edge == SCHOOL


def test_adding_a_relation_stays_on_the_card(desk):
    at = desk()
    at.press("add:ar-wolf", new_type="similar")
    assert (at.edge, standing_verdicts()) == (
        DOG,
        [(("ar-dog", "similar", "ar-wolf"), "accept", "")],
    )


def test_a_card_posted_twice_gives_one_verdict(desk):
    at = desk()
    at.press("accept", stay=True)
    at.press("accept")
    assert (at.edge, standing_verdicts()) == (WOLF, [(DOG, "accept", "")])


@pytest.mark.parametrize(
    ("first", "stands"), [("reject", "rejected"), ("skip", "skipped"), ("blocked", "حَيَوَان")]
)
def test_another_key_after_a_lost_reply_says_what_stands(desk, first, stands):
    at = desk()
    at.press(first, stay=True)
    said = html.fromstring(at.press("accept").text).text_content()
    assert "was saved, and stands" in said and stands in said
    assert not Verdict.objects.filter(answer="accept").exists()
    at.press("go_on")
    assert at.edge != DOG


@pytest.mark.parametrize("do", ["undo", "take_back"])
def test_undo_after_a_lost_reply_takes_back_this_card_alone(desk, do):
    at = desk()
    at.press("accept")
    at.press("reject", stay=True, note="hm")
    at.press(do, note="hm")
    assert (at.edge, at.note, standing_verdicts()) == (WOLF, "hm", [(DOG, "accept", "")])


def test_an_answer_taken_back_before_it_arrives_never_counts(desk):
    at = desk()
    at.press("accept")
    assert "nothing was undone" in at.press("take_back", stay=True).text
    assert "that was undone" in at.press("reject").text
    assert standing_verdicts() == [(DOG, "accept", "")]


def test_an_answer_sent_again_after_its_undo_is_refused(desk):
    at = desk()
    at.press("reject", stay=True)
    at.press("take_back", stay=True)
    assert "that was undone" in at.press("reject").text
    assert standing_verdicts() == []


@pytest.mark.parametrize("do", ["reject", "unsure", "none", "skip", "parentless", "blocked"])
def test_undo_takes_back_any_key_with_its_rival_and_note(desk, arabic, lexicographer, do):
    judge(lexicographer, arabic, DOG)
    at = desk("origin=model")
    at.press(do, note='a "note"', chosen=json.dumps(SCHOOL_HOUSE))
    at.press("undo")
    assert (at.edge, at.note) == (SCHOOL_HOUSE, 'a "note"')
    assert standing_verdicts() == [(DOG, "accept", "")]
    assert not Skip.objects.exists() and not Mark.objects.filter(withdrawn_at=None).exists()


def test_a_skipped_card_returns_with_its_note(desk, client):
    at = desk("origin=model")
    at.press("skip", note="ask", chosen=json.dumps(SCHOOL_HOUSE))
    assert "Last saved: skipped" in at.text
    client.post("/w/test-ar/review/unskip/")
    at = desk("origin=model&relation=parent")
    assert (at.edge, at.note) == (SCHOOL_HOUSE, "ask")
    at.press("reject")
    assert (at.edge, at.note) == (SCHOOL, "")


def test_a_note_stays_on_the_card_while_a_relation_is_added_and_undone(desk):
    at = desk()
    at.press("add:ar-wolf", new_type="similar", note="of the parent")
    assert (at.note, Verdict.objects.get().note) == ("of the parent", "")
    at.press("undo")
    assert (at.edge, at.note, standing_verdicts()) == (DOG, "of the parent", [])


def test_last_saved_leaves_out_what_was_undone(desk, lexicographer):
    desk("origin=model").press("flip")
    undo_verdict(lexicographer, Verdict.objects.get(answer="accept"))
    assert "Last saved: rejected" in desk().text


def test_undo_in_a_stale_tab_goes_no_further_back(desk):
    at = desk()
    at.press("accept")
    at.press("reject")
    desk().press("undo")
    at.press("undo")
    assert "already been undone" in at.text
    assert standing_verdicts() == [(DOG, "accept", "")]


@pytest.mark.parametrize("do", ["accept", "none"])
def test_only_the_drawn_candidate_counts_as_sampled(desk, arabic, monkeypatch, do):
    publish(arabic, [(SCHOOL, "model", 0.9, {}), (SCHOOL_HOUSE, "model", 0.8, {})])
    monkeypatch.setattr(dealing, "RANDOM_SHARE", 1)
    at = desk()
    drawn = at.edge
    at.press("add:ar-wolf", new_type="similar")
    [rival] = {SCHOOL, SCHOOL_HOUSE} - {drawn}
    at.press(do, chosen=json.dumps(rival))
    sampled = [verdict.change.edge for verdict in Verdict.objects.filter(is_sampled=True)]
    assert sampled == ([drawn] if do == "none" else [])


def test_a_card_that_cannot_be_had_says_why(desk, arabic, colleague):
    asked = f"candidate={candidate_key(arabic, DOG)}"
    dealing.next_card(colleague, arabic, dealing.EVERYTHING)
    assert "A colleague has that card open" in desk(asked).text
    judge(colleague, arabic, DOG)
    assert "no longer open" in desk(asked).text


def test_a_note_does_not_land_on_another_card_when_its_own_is_held(desk, arabic, colleague):
    at = desk(f"candidate={candidate_key(arabic, WOLF)}")
    at.press("skip", note="of the wolf")
    dealing.next_card(colleague, arabic, dealing.EVERYTHING, candidate_key(arabic, WOLF))
    at.press("undo")
    assert "Undone. A colleague has that card open" in at.text
    assert (at.edge, at.note) == (DOG, "")


def test_rivals_beyond_the_card_are_counted(desk, monkeypatch):
    monkeypatch.setattr(dealing, "MOST_RIVALS", 2)
    assert "once these are rejected: 1" in desk("origin=model").text


def test_a_mark_on_a_card_of_an_older_release_is_refused(desk):
    assert "imported anew" in desk().press("blocked", release="999999").text
    assert not Mark.objects.exists()


def test_a_cycle_closed_meanwhile_is_refused_with_its_path(desk, arabic, colleague):
    at = desk()
    judge(colleague, arabic, ("ar-animal", "hypernym", "ar-puppy"))
    text = " ".join(html.fromstring(at.press("accept").text).text_content().split())
    assert "cycle. كَلْب dog → حَيَوَان animal → جَرْو puppy → كَلْب dog" in text


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"release": "999999"}, "imported anew"),
        ({"reviewer": "999999"}, "Someone else"),
        ({"chosen": "[1]"}, "which relation"),
        ({"note": "x" * 4001}, "at most 4000"),
        ({"action": "nonsense"}, "action"),
    ],
)
def test_a_card_that_cannot_count_is_not_saved_and_says_why(desk, changes, cause):
    assert cause in desk().press("accept", **changes).text
    assert standing_verdicts() == []


def test_an_expired_login_is_reported_and_not_redirected(desk, client):
    at = desk()
    client.logout()
    assert at.press("accept", stay=True).status_code == 401

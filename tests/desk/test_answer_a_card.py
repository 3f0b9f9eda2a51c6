import json

import pytest
from lxml import html

from lexreview.review.models import Verdict
from tests.factories import (
    DOG,
    DOOR,
    SCHOOL,
    SCHOOL_ENTITY,
    SCHOOL_HOUSE,
    WOLF,
    judge,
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
    at.press("reject")
    assert standing_verdicts() == [(DOG, "accept", "")]
    assert "Last saved: accepted" in at.text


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

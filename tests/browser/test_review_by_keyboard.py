from playwright.sync_api import expect

from lexreview.review.models import Flag, Mark, Verdict
from tests.browser.keys import answer, next_card, question
from tests.factories import DOG, DOOR, SCHOOL, SCHOOL_HOUSE, WOLF, standing_verdicts

MODEL_CARDS = "/w/test-ar/review/?origin=model"


def test_a_queue_is_worked_through_without_the_mouse(visit):
    page = visit()
    answer(page, "a")
    answer(page, "e", "3")
    page.keyboard.press("2")
    expect(question(page)).to_have_text("Is “school” a kind of “house”?")
    answer(page, "a")
    answer(page, "u")
    expect(page.locator("h1")).to_have_text("Nothing left in this queue")
    assert standing_verdicts() == [
        (DOG, "accept", ""),
        (WOLF, "reject", "too_general"),
        (SCHOOL_HOUSE, "accept", ""),
        (DOOR, "unsure", ""),
    ]
    answer(page, "z")
    expect(question(page)).to_have_text("Is “door” a part of “house”?")


def test_keys_go_by_place_on_arabic_and_german_layouts(visit):
    page = visit()
    for code, key, count in [("KeyA", "ش", 1), ("KeyY", "z", 0)]:
        with next_card(page):
            page.dispatch_event("body", "keydown", {"code": code, "key": key})
        assert len(standing_verdicts()) == count
    page.dispatch_event("body", "keydown", {"code": "Slash", "key": "؟"})
    expect(page.locator("#keys")).to_be_visible()


def test_typing_a_note_or_reading_a_dialog_gives_no_verdict(visit):
    page = visit()
    for key in ("g", "a", "Escape", "n"):
        page.keyboard.press(key)
    page.keyboard.type("a rare use")
    answer(page, "Enter", "r")
    assert Verdict.objects.values_list("answer", "note").get() == ("reject", "a rare use")


def test_another_target_is_picked_by_search(visit):
    page = visit(MODEL_CARDS)
    page.keyboard.press("c")
    page.keyboard.type("منزل")
    expect(page.locator("#retarget .pick")).to_have_count(1)
    answer(page, "ArrowDown", "Enter")
    assert standing_verdicts() == [(SCHOOL, "reject", "too_general"), (SCHOOL_HOUSE, "accept", "")]


def test_a_relation_is_added_a_flag_raised_and_a_target_blocked(visit):
    page = visit(MODEL_CARDS)
    page.keyboard.press("d")
    page.keyboard.type("door")
    page.select_option("#new-type", "mero_part")
    with next_card(page):
        page.click("#add .pick")
    page.keyboard.press("l")
    page.fill("#flag-note", "misspelt")
    page.keyboard.press("Enter")
    expect(page.locator("#flag")).to_contain_text("The flag is saved.")
    answer(page, "Escape", "b")
    assert standing_verdicts() == [(("ar-door", "holo_part", "ar-school"), "accept", "")]
    assert Flag.objects.values_list("synset", "note").get() == ("ar-school", "misspelt")
    assert Mark.objects.values_list("kind", "synset").get() == ("blocked", "ar-building")


def test_a_branch_is_chosen_by_search_and_kept_in_the_address(visit):
    page = visit()
    page.keyboard.press("v")
    page.fill("#branch-search", "building")
    page.click("#filters .pick")
    expect(question(page)).to_have_text("Is “school” a kind of “building”?")
    assert "branch=ar-building" in page.url


def test_the_whole_card_and_its_buttons_are_in_view_on_a_small_laptop(visit):
    page = visit(MODEL_CARDS)
    for part in (".question:visible", ".why:visible", ".diagram:visible", "[value=accept]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

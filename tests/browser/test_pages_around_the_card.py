import pytest
from playwright.sync_api import expect

from lexreview.review.verdicts.flags import flag_synset
from tests.factories import DOG, DOOR, WOLF, candidate_key, judge, standing_verdicts


def test_search_answers_as_one_types_and_leads_to_the_synset(visit):
    page = visit("/search/")
    expect(page.locator("[name=q]")).to_be_focused()
    page.keyboard.type("مدارس")
    page.locator(".hits a", has_text="school").click()  # Not a hit for its first letter alone.
    expect(page.locator("h1")).to_have_text("مَدْرَسَة school")


def test_search_answers_what_was_typed_before_its_scripts_arrived(visit):
    page, held = visit("/history/"), []
    page.route("**/htmx*", lambda route: held.append(route))
    with page.expect_request("**/htmx*"):
        page.goto("/search/", wait_until="commit")
    page.fill("[name=q]", "مدارس")
    held[0].continue_()
    expect(page.locator(".hits a")).to_contain_text("school")


def test_rows_ticked_in_the_table_are_judged_and_undone_as_one(visit):
    page = visit("/w/test-ar/table/?origin=bridged")
    page.get_by_label("Select all on this page").check()
    page.click("[value=accept]")
    expect(page.get_by_role("status")).to_have_text("Verdicts saved: 2")
    assert standing_verdicts() == [(DOG, "accept", ""), (WOLF, "accept", "")]
    page.click("text=Undo all")
    expect(page.locator("tbody tr")).to_have_count(2)


def test_a_relation_is_added_from_a_synsets_page(visit):
    page = visit("/w/test-ar/synset/ar-dog")
    page.click("[data-opens=add]")
    page.keyboard.type("animal")
    page.click("#add .pick")
    expect(page.locator(".relations")).to_contain_text("animal accepted")


def test_the_arabic_interface_is_mirrored_and_set_in_naskh(visit):
    page = visit()
    page.click(".menu summary")
    page.click("[name=language][value=ar]")
    expect(page.locator("[value=accept]")).to_contain_text("قبول")
    source, target = (page.locator(f".synset.{end}").bounding_box() for end in ("source", "target"))
    assert source["x"] > target["x"]
    loaded = "document.fonts.ready.then(all => [...all].map(font => [font.family, font.status]))"
    assert page.evaluate(loaded) == [["Noto Naskh Arabic", "loaded"]]


@pytest.mark.parametrize(("locale", "scheme"), [("en", "light"), ("ar", "dark")])
def test_axe_finds_no_serious_violation(
    visit, arabic, lexicographer, serious_violations, locale, scheme
):
    judge(lexicographer, arabic, DOOR, "reject")
    flag_synset(lexicographer, arabic, "ar-dog", "duplicate")
    page = visit("/w/test-ar/review/?origin=model", locale=locale, color_scheme=scheme)
    found = serious_violations(page)
    for key in "?etdv":
        page.keyboard.press(key)
        found += serious_violations(page)
        page.keyboard.press("Escape")
    here = ["table/", "bridges/", "flags/", "health/", "synset/ar-house", "review/?pos=v"]
    here.append(f"candidate/{candidate_key(arabic, DOOR)}/")
    for path in ["/", "/history/", "/search/?q=بيت", *(f"/w/test-ar/{path}" for path in here)]:
        page.goto(path)
        found += serious_violations(page)
    assert found == []

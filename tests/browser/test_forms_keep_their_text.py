from playwright.sync_api import expect

from lexreview.review.wordnet_settings import set_guidelines
from lexreview.training.models import Schedule


def test_guidelines_last_through_a_conflict_and_another_language(visit, arabic, adjudicator):
    page = visit("/w/test-ar/settings/", "adjudicator", expect_failed_requests=True)
    page.fill("[name=guidelines]", "Mine")
    set_guidelines(adjudicator, arabic, "Theirs")
    page.get_by_role("button", name="Save the guidelines").click()
    expect(page.locator("main [role=alert]")).to_contain_text("Theirs")
    page.click(".menu summary")
    page.click("[name=language][value=de]")
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator("[name=guidelines]")).to_have_value("Mine")
    page.click("form:has([name=guidelines]) button")
    expect(page.locator(".notice.success")).to_be_visible()
    arabic.refresh_from_db()
    assert arabic.guidelines == "Mine"


def test_a_hidden_field_does_not_stop_save_and_a_double_click_saves_once(visit, admin):
    page = visit("/schedules/", "admin")
    page.select_option("[name=trigger]", "verdicts")
    page.fill("[name=verdicts]", "0")
    page.select_option("[name=trigger]", "daily")
    page.get_by_role("button", name="Save").dblclick()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert Schedule.objects.count() == 1

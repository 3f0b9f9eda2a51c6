from lexreview.review.verdicts.recording import record_verdict
from tests.factories import DOG, WOLF, entry, outcome
from tests.training.staged import finished_run


def test_the_teams_pages_pass_axe_and_fit_a_phone_in_arabic_and_the_dark(
    visit, arabic, admin, lexicographer, serious_violations
):
    first, second = finished_run(), finished_run()
    record_verdict(lexicographer, arabic, entry(DOG, "unsure", note="ربما", seconds=4))
    record_verdict(lexicographer, arabic, entry(WOLF, "accept", seconds=9))
    phone = {"viewport": {"width": 390, "height": 800}, "locale": "ar", "color_scheme": "dark"}
    page = visit("/account/", user="admin", **phone)
    for path in (
        *("/runs/?defaults", f"/runs/{second.pk}/?compare={first.pk}", "/schedules/", "/people/"),
        *(f"/people/{admin.pk}/", "/dashboard/", "/audit/", "/account/", "/w/test-ar/settings/"),
        *("/w/test-ar/adjudicate/", "/w/test-ar/adjudicate/decided/"),
    ):
        page.goto(path)
        assert serious_violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path


def test_an_admin_schedules_rules_and_reads_the_api_reference(visit, arabic, admin, lexicographer):
    page = visit("/schedules/", user="admin", timezone_id="Asia/Amman")
    page.select_option("[name=trigger]", "hourly")
    assert page.is_hidden("[name=at]")
    page.fill("[name=minute]", "45")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("heading", name="Every hour at :45 Asia/Amman").wait_for()

    record_verdict(lexicographer, arabic, entry(DOG, "unsure"))
    page.goto("/w/test-ar/adjudicate/")
    page.get_by_label("Note").press("Enter")
    page.get_by_role("button", name="Reject").click()
    page.get_by_text("Nothing is waiting").wait_for()
    assert outcome(DOG) == "rejected"

    page.goto("/api/docs/")
    page.locator('[data-path="/api/v1/verdicts/{id}/undo/"]').wait_for()

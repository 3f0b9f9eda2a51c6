from playwright.sync_api import expect

from lexreview.jobs import control
from lexreview.training.runs import start_run


def test_the_badges_follow_a_run_and_a_refresh_does_not_swallow_cancel(visit, admin):
    run = start_run(None)
    page = visit(f"/runs/{run.pk}/", user="admin")
    page.get_by_role("button", name="Cancel").hover()
    page.mouse.down()
    control.claim(run.job)
    expect(page.locator("[data-job]")).to_have_text(["Running", "Running"])
    page.mouse.up()
    expect(page.locator("h1")).to_contain_text("Cancelled")

from playwright.sync_api import expect

from tests.factories import DOG, standing_verdicts
from tests.files import work_off
from tests.formats.samples import read


def test_a_sheet_goes_out_comes_back_and_ends_in_an_export(visit, admin, serious_violations):
    page = visit("/w/test-ar/sheets/", user="admin")
    violations = serious_violations(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    header, first, *_ = download.value.path().read_bytes().splitlines()
    filled = {
        "name": "week.csv",
        "mimeType": "text/csv",
        "buffer": b"%b\n%baccept" % (header, first),
    }
    page.set_input_files("#sheet", filled)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("tbody")).to_contain_text("dog")
    violations += serious_violations(page)
    page.get_by_role("button", name="Record the new verdicts").click()
    expect(page.get_by_role("status")).to_be_visible()
    assert standing_verdicts() == [(DOG, "accept", "")]

    page.goto("/w/test-ar/export/")
    page.get_by_role("button", name="Prepare and preview").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    work_off("export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert read(download.value.path().read_bytes())[0].relations == [DOG]
    for path in (
        page.url,
        "/w/test-ar/export/",
        "/w/test-ar/releases/",
        "/import/",
        "/import/catalogue/",
    ):
        page.goto(path)
        violations += serious_violations(page)
    assert violations == []

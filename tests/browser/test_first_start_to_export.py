"""The main job in a real browser, with real workers and the default encoder."""

import re

import huggingface_hub
import pytest
from playwright.sync_api import expect

from ntnmodel.settings import Settings
from tests.browser.keys import answer
from tests.factories import PASSWORD
from tests.formats.samples import dtd_errors, loaded_by_wn
from tests.running_site import Site
from tests.small_wordnets import write_small_wordnets

RUN_MS = 400_000


@pytest.fixture
def site(tmp_path):
    try:
        huggingface_hub.hf_hub_download(Settings().encoder, "config.json")
    except OSError:
        pytest.skip("needs to download the encoder")
    with Site(tmp_path) as site:
        site.start("--no-starter")
        yield site


def create_admin(page, link):
    page.goto(link)
    page.fill("[name=username]", "admin")
    page.fill("[name=new_password1]", PASSWORD)
    page.fill("[name=new_password2]", PASSWORD)
    page.get_by_role("button", name="Save and log in").click()


def wait_for_run(page, number):
    page.goto("/runs/")
    expect(page.locator(f"a[href='/runs/{number}/']").first).to_be_visible()
    page.goto(f"/runs/{number}/")
    expect(page.locator("h1")).to_contain_text(re.compile("live|failed", re.I), timeout=RUN_MS)
    expect(page.locator("h1")).to_contain_text("live", ignore_case=True)


def download(page, kind):
    page.goto("/w/small-ar/export/")
    page.check(f"[name=kind][value={kind}]")
    page.get_by_role("button", name="Prepare and preview").click()
    page.wait_for_url("**/export/*/", timeout=60_000)
    with page.expect_download(timeout=60_000) as started:
        page.get_by_role("link", name="Download").first.click(timeout=60_000)
    return started.value.path().read_bytes()


def test_from_first_start_through_verdicts_and_retraining_to_the_export(open_browser, site):
    page = open_browser(site.url)
    create_admin(page, site.admin_link)
    assert site.get(site.admin_link.removeprefix(site.url)).status_code == 404

    english, arabic, german = write_small_wordnets(site.folder)
    assert site.command("import_wordnet", english, german).returncode == 0
    page.get_by_role("link", name="Upload a wordnet").click()
    page.set_input_files("[type=file]", arabic)
    page.locator("form[action$='/upload/'] button").click()
    expect(page.locator("a[href^='/w/small-ar/']").first).to_be_visible(timeout=60_000)
    wait_for_run(page, 1)

    page.goto("/w/small-ar/review/?min=0&synset=ar-wolf&origin=bridged")
    expect(page.locator(".question:visible h1")).to_have_text("هل «ذِئْب» نوع من «حَيَوَان»؟")
    answer(page, "a")
    page.goto("/w/small-ar/review/?min=0&synset=ar-school&origin=model&relation=parent")
    page.locator(".rivals label", has_text="building").click()
    answer(page, "a")

    page.goto("/")
    page.get_by_role("button", name="Start a run").click()
    wait_for_run(page, 2)
    expect(page.locator("main")).to_contain_text("2 accepted")
    page.goto("/w/small-ar/review/?min=0&synset=ar-school&relation=parent")
    expect(page.locator("h1")).to_have_text("Nothing left in this queue")

    whole, extension = download(page, "whole"), download(page, "extension")
    assert dtd_errors(whole, "1.1") == []
    assert dtd_errors(extension, re.search(rb"WN-LMF-(1\.\d)", extension)[1].decode()) == []
    for documents in ([whole], [arabic.read_bytes(), extension]):
        with loaded_by_wn(*documents) as wn:
            for child, parent in [("ar-wolf", "ar-animal"), ("ar-school", "ar-building")]:
                assert [synset.id for synset in wn.synset(child).hypernyms()] == [parent]
                assert [synset.id for synset in wn.synset(parent).hyponyms()] == [child]

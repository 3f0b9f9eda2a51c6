import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.factories import PASSWORD
from tests.support import ROOT

AXE = ROOT / ".venv/node_modules/axe-core/axe.min.js"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

expect.set_options(timeout=20_000)  # A busy machine is no failure.


@pytest.fixture(scope="package")
def browser():
    found = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not found:
        pytest.skip("needs Chromium on PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop in this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=found, args=QUIET)


@pytest.fixture
def open_browser(browser):
    """Opens pages whose console must stay free of errors, failed requests apart if expected."""
    contexts, errors = [], []

    def open_page(base_url, expect_failed_requests=False, **options):
        def note(message):
            is_expected = expect_failed_requests and any(
                sign in message.text for sign in ("Failed to load", "htmx:", "Status Error")
            )
            if message.type == "error" and not is_expected:
                errors.append(message.text)

        options = {"viewport": {"width": 1366, "height": 768}, "locale": "en"} | options
        contexts.append(browser.new_context(base_url=base_url, **options))
        contexts[-1].on("console", note)
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def visit(live_server, open_browser, arabic, lexicographer):
    """Logs in, and opens a page of the small Arabic wordnet."""

    def log_in_and_open(path="/w/test-ar/review/", user="lexicographer", **options):
        page = open_browser(live_server.url, **options)
        page.goto(path)
        page.fill("[name=username]", user)
        page.fill("[name=password]", PASSWORD)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        return page

    return log_in_and_open


@pytest.fixture
def serious_violations():
    if not AXE.exists():
        pytest.skip("needs axe-core, which `make test` installs where there is npm")

    def run_axe(page):
        if not page.evaluate("Boolean(window.axe)"):
            page.evaluate(AXE.read_text())
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        return [
            (page.url, violation["id"], violation["nodes"][0]["html"])
            for violation in found
            if violation["impact"] in ("serious", "critical")
        ]

    return run_axe

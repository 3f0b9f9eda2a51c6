"""A first start on the starter wordnets, then the desk's speed, a retraining and a second start.

The wordnets are on disk and the encoder is downloaded; nothing is encoded yet, unless
--encodings names a cache to start from. A simulated reviewer presses the keys in Chromium.
"""

import argparse
import json
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.shared_files import shared_file
from tests.running_site import Site, wait_until

CARDS = 100
PASSWORD = "a benchmark's password"
LONGEST_WAIT_SECONDS = 3600
PAGES = {
    "home": "/",
    "card": "/w/omw-it/review/",
    "table": "/w/omw-it/table/",
    "table by name": "/w/omw-it/table/?sort=source",
    "bridges": "/w/omw-it/bridges/",
    "health": "/w/omw-it/health/",
    "synset": "/w/omw-it/synset/omw-it-00007846-n",
    "history": "/history/",
    "search": "/search/?q=قدم",
    "search by one letter": "/search/?q=a",
}

# From the key going down to the frame that shows the next card.
PRESS_AND_TIME = """code => new Promise(done => {
  const pressed = performance.now();
  const shown = () => requestAnimationFrame(() => done(performance.now() - pressed));
  document.addEventListener("htmx:afterSwap", shown, {once: true});
  document.body.dispatchEvent(new KeyboardEvent("keydown", {code, bubbles: true}));
})"""


def count(site: Site, query: str) -> int:
    with closing(sqlite3.connect(site.folder / "data/lexreview.sqlite3", timeout=20)) as database:
        if failed := database.execute("SELECT error FROM jobs_job WHERE state='failed'").fetchone():
            raise SystemExit(failed[0])
        return int(database.execute(f"SELECT count(*) FROM {query}").fetchone()[0])


def seconds_until(start: float, condition: Callable[[], Any]) -> float:
    wait_until(condition, LONGEST_WAIT_SECONDS)
    return round(time.monotonic() - start, 1)


def runs_done(site: Site) -> int:
    return count(site, "jobs_job WHERE kind = 'train' AND state = 'done'")


def first_start(site: Site) -> dict[str, float]:
    start = time.monotonic()
    site.start()
    published = "review_batch WHERE published_at IS NOT NULL"
    return {
        "site_answers_s": round(time.monotonic() - start, 1),
        "review_begins_s": seconds_until(start, lambda: count(site, published)),
        "scored_queues_s": seconds_until(start, lambda: runs_done(site)),
    }


def log_in(page: Page, site: Site) -> None:
    page.goto(site.admin_link)
    page.fill("[name=username]", "admin")
    page.fill("[name=new_password1]", PASSWORD)
    page.fill("[name=new_password2]", PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def key_to_card(page: Page, path: str) -> list[float]:
    page.goto(path)
    times = []
    for card in range(CARDS):
        page.wait_for_timeout(350)
        times.append(page.evaluate(PRESS_AND_TIME, "KeyR" if card % 4 == 3 else "KeyA"))
        if page.is_visible("#problem"):
            raise SystemExit(page.inner_text("#problem"))
    return times


def page_ms(page: Page, path: str) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        if not page.request.get(path).ok:
            raise SystemExit(f"{path} failed")
        times.append(1000 * (time.perf_counter() - start))
    return round(median(times))


def desk(page: Page) -> dict[str, float]:
    figures = {}
    for name, query in (("default", ""), ("rivals", "?origin=model&relation=parent&min=0")):
        times = key_to_card(page, f"/w/omw-arb/review/{query}")
        figures[f"key_to_{name}_card_median_ms"] = round(median(times))
        figures[f"key_to_{name}_card_p95_ms"] = round(quantiles(times, n=20)[-1])
    return figures | {f"{name} page, ms": page_ms(page, path) for name, path in PAGES.items()}


def retrain(page: Page, site: Site) -> dict[str, float]:
    page.goto("/")
    start = time.monotonic()
    page.get_by_role("button", name="Start a run").click()
    return {"retraining_s": seconds_until(start, lambda: runs_done(site) == 2)}


def second_start(site: Site) -> dict[str, float]:
    site.stop()
    start = time.monotonic()
    site.start()
    seconds = time.monotonic() - start
    time.sleep(20)
    memory = sum(process.memory_full_info().pss for process in site.processes())
    return {"second_start_s": round(seconds, 1), "memory_at_rest_mb": round(memory / 2**20)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encodings", type=Path)
    parser.add_argument("--keep", type=Path, help="Copy the data folder here afterwards.")
    options = parser.parse_args()
    corpora = str(shared_file("data/nltk_data"))
    with TemporaryDirectory() as scratch, Site(Path(scratch), NLTK_DATA=corpora) as site:
        if options.encodings:
            shutil.copytree(options.encodings, Path(scratch, "data/encodings"))
        figures = first_start(site)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(base_url=site.url, viewport={"width": 1366, "height": 768})
            log_in(page, site)
            figures |= desk(page) | retrain(page, site)
        figures |= second_start(site)
        if options.keep:
            shutil.copytree(Path(scratch, "data"), options.keep)
    for name, figure in figures.items():
        print(f"{name:34}{figure:10}")
    print(json.dumps(figures))


if __name__ == "__main__":
    main()

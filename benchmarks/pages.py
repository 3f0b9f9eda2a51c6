"""Every page, endpoint and command, at starter size and at ten times that.

Starter size is the starter wordnets after one run, with 10,000 simulated verdicts. Ten times that
has each wordnet and queue ten times over, and 100,000 verdicts. An admin asks, over HTTP.
"""

import argparse
import csv
import json
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.files import GROWTH, enlarged
from benchmarks.load.addresses import (
    DOWNLOADS,
    PAGES,
    SEARCHES,
    Visitor,
    change_everything,
    change_things,
)
from benchmarks.load.sites import ADMIN, WORDNET, Size, filled_site, log_in, run, start_settled
from benchmarks.shared_files import shared_file
from tests.running_site import Site

SIZES = {"starter": Size(verdicts=10_000), "tenfold": Size(verdicts=100_000, copies=GROWTH)}
REPEATS = 5
SHEET_ROWS = 1000

Timing = tuple[str, str, list[float]]
"""A kind, a name, and the milliseconds of each try."""


def over_http(site: Site) -> Iterator[Timing]:
    start_settled(site)
    visitor = Visitor(log_in(site, ADMIN))
    change_things(visitor)
    for kind, paths in (("search", SEARCHES), ("page", PAGES), ("download", DOWNLOADS)):
        for path in paths.split():
            for _ in range(1 if kind == "download" else 1 + REPEATS):
                visitor.ask(kind, "GET", path)
    change_everything(visitor)
    site.stop()
    yield from ((kind, name, times) for (kind, name), times in visitor.times.items())


def commands(site: Site, size: Size) -> Iterator[Timing]:
    """Whole processes. `serve` and `train` are the `start` benchmark's."""

    def timed(line: str, *more: object) -> Timing:
        start = time.perf_counter()
        run(site, *line.split(), *more)
        return "command", line, [1000 * (time.perf_counter() - start)]

    yield timed("add_user newcomer --role lexicographer")
    yield timed("reset_password newcomer")
    yield timed("export_candidates -o candidates.csv")
    _fill_in(site, SHEET_ROWS * size.copies)
    yield timed("import_verdicts filled.csv --user newcomer")
    yield timed("export_verdicts -o verdicts.csv")
    yield timed(f"export_lmf {WORDNET} -o whole.xml")
    yield timed(f"export_lmf {WORDNET} --extension -o extension.xml")
    arabic = shared_file("holdout/ar.xml.gz")
    file = enlarged(arabic, site.folder / "large.xml.gz") if size.copies > 1 else arabic
    yield timed("import_wordnet", file)
    yield timed("backup -o site.backup")
    site.environment["LEXREVIEW_DATA"] = str(site.folder / "elsewhere")
    site.environment.pop("DATABASE_URL", None)
    yield timed("restore site.backup")


def _fill_in(site: Site, count: int) -> None:
    """Accept the best German candidates."""
    with (site.folder / "candidates.csv").open(encoding="utf-8-sig", newline="") as sheet:
        header, *rows = csv.reader(sheet)
    accepted = [[*row[:-1], "accept"] for row in rows if row[0] == "omw-de"][:count]
    with (site.folder / "filled.csv").open("w", encoding="utf-8", newline="") as sheet:
        csv.writer(sheet).writerows([header, *accepted])


def measure(name: str, options: argparse.Namespace) -> dict[str, int]:
    slowest: dict[str, int] = {}
    print(f"{name:80}{'first ms':>9}{'then ms':>9}")
    with filled_site(SIZES[name], options.database) as site:
        parts = {"http": over_http(site), "commands": commands(site, SIZES[name])}
        for part in options.only or parts:
            for kind, what, times in parts[part]:
                then = f"{median(times[1:]):.0f}" if times[1:] else ""
                print(f"{kind:9}{what:71}{times[0]:9.0f}{then:>9}", flush=True)
                figure = f"{name}_slowest_{kind}_ms"
                slowest[figure] = round(max(slowest.get(figure, 0), times[0], float(then or 0)))
    return slowest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", action="append", choices=SIZES, help="May be repeated.")
    parser.add_argument("--only", action="append", choices=["http", "commands"])
    parser.add_argument("--database", choices=["sqlite", "postgres"], default="sqlite")
    options = parser.parse_args()
    figures: dict[str, int] = {}
    for name in options.size or SIZES:
        figures |= measure(name, options)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()

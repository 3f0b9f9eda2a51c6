"""A verdict plus the next full card over HTTP: beside Label Studio, as a team, and as data grows.

The queue is the Italian one after a first run, shuffled, with simulated candidates behind it.
The first use trains the starter wordnets and installs Label Studio; both are kept for the next,
in the folder that it names. Delete `starter` and `filled-*` there after a change to the model.
"""

import argparse
import gzip
import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import httpx

from benchmarks.load import bulk_work
from benchmarks.load.label_studio import label_studio_desk
from benchmarks.load.reviewers import LexReviewDesk, Team, cycle_ms
from benchmarks.load.sites import ADMIN, TEAM, Size, filled_site, log_in, run, start_settled
from benchmarks.shared_files import shared_file
from tests.running_site import Site

USUAL = Size(candidates=50_000)
LARGE = Size(candidates=500_000, verdicts=100_000)
FOR_BULK = Size(candidates=150_000)
CYCLES = 200
TEAM_SECONDS = 30
RIVALS = "origin=model&relation=parent&min=0"

Figures = dict[str, Any]


@contextmanager
def serving(size: Size, database: str = "sqlite") -> Iterator[Site]:
    with filled_site(size, database) as site:
        start_settled(site)
        yield site


def peer() -> Figures:
    with label_studio_desk(USUAL.candidates) as theirs, serving(USUAL) as site:
        ours = LexReviewDesk(log_in(site, TEAM[0]))
        rivals = LexReviewDesk(log_in(site, TEAM[1]), RIVALS)
        their_ms, our_ms, rivals_ms = cycle_ms([theirs, ours, rivals], CYCLES)
    return {
        "label_studio_cycle_ms": their_ms,
        "cycle_ms": our_ms,
        "cycle_ratio": round(their_ms / our_ms, 2),
        "rival_parents_cycle_ms": rivals_ms,
    }


def growth(database: str) -> Figures:
    with serving(USUAL, database) as usual, serving(LARGE, database) as large:
        desks = [LexReviewDesk(log_in(site, TEAM[0])) for site in (usual, large)]
        usual_ms, large_ms = cycle_ms(desks, CYCLES)
    return {"usual_ms": usual_ms, "large_ms": large_ms, "ratio": round(large_ms / usual_ms, 2)}


def team(database: str) -> Figures:
    with serving(USUAL, database) as site:
        desks, admin = [LexReviewDesk(log_in(site, name)) for name in TEAM], log_in(site, ADMIN)
        return {
            "alone": Team(desks).work_during(lambda: time.sleep(TEAM_SECONDS)),
            "training": Team(desks).work_during(lambda: _train_and_publish(admin)),
            "importing": Team(desks).work_during(lambda: _import_wordnet(site)),
        }


def _train_and_publish(admin: httpx.Client) -> None:
    started = admin.post("/api/v1/runs/", json={}).raise_for_status().json()
    while started["state"] in ("queued", "running"):
        time.sleep(2)
        started = admin.get(f"/api/v1/runs/{started['id']}/").raise_for_status().json()
    if not started["published_at"]:
        raise SystemExit(f"The run was not published: {started}")


def _import_wordnet(site: Site) -> None:
    """The holdout's English, of 117,659 synsets, as a further wordnet to review."""
    text = gzip.decompress(shared_file("holdout/en.xml.gz").read_bytes())
    file = site.folder / "further.xml"
    file.write_bytes(re.sub(rb'<Lexicon id="[^"]+"', b'<Lexicon id="further"', text, count=1))
    run(site, "import_wordnet", file)
    time.sleep(bulk_work.SETTLING_SECONDS)


def bulk(database: str) -> Figures:
    with serving(FOR_BULK, database) as site:
        desks, admin = [LexReviewDesk(log_in(site, name)) for name in TEAM], log_in(site, ADMIN)
        admin.timeout = httpx.Timeout(None)
        return {
            work.__name__: Team(desks).work_during(partial(work, site, admin))
            for work in bulk_work.IN_ORDER
        }


PARTS = {
    "peer": peer,
    "growth-sqlite": lambda: growth("sqlite"),
    "growth-postgres": lambda: growth("postgres"),
    "team-sqlite": lambda: team("sqlite"),
    "team-postgres": lambda: team("postgres"),
    "bulk-sqlite": lambda: bulk("sqlite"),
    "bulk-postgres": lambda: bulk("postgres"),
}


def _headlines(results: dict[str, Figures]) -> Figures:
    """The worse of the two databases."""
    figures = dict(results.get("peer", {}))
    if growths := [found["ratio"] for part, found in results.items() if "growth" in part]:
        figures["growth_ratio"] = max(growths)
    if teams := [found for part, found in results.items() if "team" in part]:
        figures["team_p95_ms"] = max(each["alone"]["p95_ms"] for each in teams)
        for load in ("training", "importing"):
            figures[f"{load}_p95_ms"] = max(each[load]["p95_ms"] for each in teams)
        for count in ("errors", "double_holds"):
            figures[count] = sum(load[count] for each in teams for load in each.values())
    if loads := [load for part in results if "bulk" in part for load in results[part].values()]:
        figures["longest_wait_ms"] = max(load["max_ms"] for load in loads)
    return figures


def _print(part: str, figures: Figures) -> None:
    for name, figure in figures.items():
        if isinstance(figure, dict):
            figure = "  ".join(f"{column} {value:<5}" for column, value in figure.items())
        print(f"{part:17}{name:24}{figure}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="May be repeated.")
    results = {part: PARTS[part]() for part in parser.parse_args().only or PARTS}
    for part, figures in results.items():
        _print(part, figures)
    print(json.dumps(_headlines(results) | {"parts": results}))


if __name__ == "__main__":
    main()

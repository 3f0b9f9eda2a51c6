"""Kills, restarts, a full disk and damaged files under simulated reviewers; then fuzzed readers.

Half of the kills fall on SQLite with the embedded broker, and half on PostgreSQL with Redis. The
seed fixes each victim and its moment, but not how far the other processes have got by then.
"""

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tests.faults.fuzzing import fuzz
from tests.faults.ordeal import MOMENTS, VICTIMS, Ordeal
from tests.faults.surroundings import Servers, small_disk
from tests.ntnmodel.worlds import write_encoder
from tests.running_site import Site

DATABASES = ("sqlite", "postgresql")
DOWN_SECONDS = 3
FULL_SECONDS = 8
CHECKS = ("lost_verdicts", "half_imports", "half_batches", "accepted_cycles", "stuck_jobs")


def deal_blows(ordeal: Ordeal, servers: Servers | None, kills: int) -> None:
    schedule = {"trigger": "verdicts", "verdicts": 40}
    made = ordeal.admin.insist("POST", "/api/v1/schedules/", json=schedule).json()
    # Five victims and three moments, so that each pair comes up.
    blows = list(islice(zip(cycle(VICTIMS), cycle(MOMENTS)), kills))
    ordeal.dice.shuffle(blows)
    for done, (victim, moment) in enumerate(blows, 1):
        ordeal.kill(victim, moment)
        print(f"  {done} of {kills}: the {victim}", flush=True)
    for moment in ("importing", "training"):
        ordeal.fill_the_disk(moment, FULL_SECONDS)
        for server in ("postgres", "redis") if servers else ():
            ordeal.restart(servers, server, moment, DOWN_SECONDS)
    ordeal.admin.insist("DELETE", f"/api/v1/schedules/{made['id']}/")
    ordeal.damage_files()


@contextmanager
def empty_site(database: str, port: int) -> Iterator[tuple[Site, Servers | None]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="lexreview-faults-")))
        servers = stack.enter_context(Servers(port + 1)) if database == "postgresql" else None
        variables = servers.environment if servers else {}
        yield Site(folder, port=port, OMP_NUM_THREADS="1", **variables), servers


def put_through(database: str, kills: int, seed: int, port: int) -> dict[str, int]:
    with empty_site(database, port) as (site, servers), small_disk(site.data):
        site.environment["LEXREVIEW_ENCODER"] = write_encoder(site.folder / "encoder")
        try:
            ordeal = Ordeal(site, seed)
            with ordeal.people_at_work():
                deal_blows(ordeal, servers, kills)
            return describe(ordeal)
        except BaseException:
            print(site.output[-5000:] if site.process else "", file=sys.stderr)
            raise
        finally:
            site.stop()


def fuzz_on(database: str, share: float, seed: int, port: int) -> dict[str, Any]:
    """Each database gets other inputs."""
    with empty_site(database, port) as (site, _):
        return fuzz(site, share, f"{seed} {database}")


def describe(ordeal: Ordeal) -> dict[str, int]:
    findings, site, ledger = ordeal.findings(), ordeal.site, ordeal.ledger
    for check, faults in findings.items():
        for fault in faults[:5]:
            print(f"  WRONG, {check}: {fault}")
    for cause, count in site.rows("SELECT error, count(*) FROM jobs_job GROUP BY error"):
        if cause:
            print(f"  {count} failed: {cause}")
    if not site.data.is_mount():
        print("  No file system could be mounted, so RLIMIT_FSIZE stood in for a full disk.")
    unnoticed = list(ordeal.unnoticed_plants())
    states = site.rows("SELECT state, count(*) FROM jobs_job GROUP BY state")
    return {
        "kills": sum(count for name, count in ordeal.seen.items() if name.startswith("kills of")),
        **dict(sorted((ordeal.seen + ledger.tally).items())),
        "acknowledged verdicts": len(ledger.acknowledged),
        "acknowledged undos": len(ledger.undone),
        **{f"jobs {state}": count for state, count in states},
        "jobs retried": site.rows("SELECT count(*) FROM jobs_job WHERE attempt > 1")[0][0],
        "planted faults": len(unnoticed),
        "planted faults missed": sum(unnoticed),
        **{check: len(findings[check]) for check in CHECKS},
    }


def describe_fuzzing(readers: dict[str, Any]) -> dict[str, int]:
    for name, reader in readers.items():
        print(f"  {name}: {reader['read']:,} read, {reader['refused']:,} refused", end=", ")
        print(f"the slowest in {reader['slowest_s']} s")
        for number, fault in reader["faults"].items():
            print(f"  WRONG, {name} {number}: {fault}")
    return {
        "fuzzed inputs read": sum(reader["read"] for reader in readers.values()),
        "fuzzed inputs refused": sum(reader["refused"] for reader in readers.values()),
        "fuzz_faults": sum(len(reader["faults"]) for reader in readers.values()),
    }


def print_table(columns: dict[str, dict[str, Any]]) -> None:
    print(f"\n{'':36}" + "".join(f"{name:>12}" for name in columns))
    for row in {row: None for column in columns.values() for row in column}:
        cells = (f"{column.get(row, 0):>12,}" for column in columns.values())
        print(f"{row.replace('_', ' '):36}{''.join(cells)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50, help="On each database.")
    parser.add_argument("--database", action="append", choices=DATABASES)
    parser.add_argument("--fuzz", type=float, default=1, help="A multiple of the usual inputs.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--port", type=int, default=8300, help="The next five are used as well.")
    options = parser.parse_args()
    start, columns = time.monotonic(), {}
    databases = options.database or DATABASES
    for database in databases:
        print(f"On {database}:", flush=True)
        columns[database] = put_through(database, options.kills, options.seed, options.port)
    with ThreadPoolExecutor() as pool:
        fuzzed = [
            pool.submit(fuzz_on, database, options.fuzz, options.seed, options.port + 3 * at)
            for at, database in enumerate(databases)
        ]
    for database, readers in zip(databases, fuzzed, strict=True):
        print(f"Fuzzed readers, on {database}:")
        columns[database] |= describe_fuzzing(readers.result())
    print_table(columns)
    totals: Counter[str] = Counter()
    for column in columns.values():
        totals.update({name.replace(" ", "_").replace("'", ""): n for name, n in column.items()})
    print(json.dumps({**totals, "minutes": round((time.monotonic() - start) / 60, 1)}))


if __name__ == "__main__":
    main()

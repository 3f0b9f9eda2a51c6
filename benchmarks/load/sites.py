"""Sites to measure: a trained starter site, kept between runs, and filled copies of it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.shared_files import ROOT, cache_folder, shared_file
from benchmarks.start import PASSWORD, first_start
from tests.running_site import Site, wait_until

WORDNET = "omw-it"
ADMIN = "simulated-admin"
TEAM = [f"simulated-{number}" for number in range(20)]

# Run by a process of its own, since Django can be set up for one data folder only.
_SIMULATE = """
import django, sys
django.setup()
from lexreview.management.base import migrate_if_needed
from benchmarks.load.simulated_data import simulate
migrate_if_needed()
simulate(*map(int, sys.argv[1:]))
"""


@dataclass(frozen=True)
class Size:
    candidates: int = 0
    """Open ones in the Italian queue, if the run's own are to be filled up."""
    verdicts: int = 0
    copies: int = 1
    """Of every wordnet and its queue."""


def _starter() -> Path:
    kept = cache_folder() / "starter"
    if not kept.exists():
        print(f"Training the starter wordnets once, into {kept}", flush=True)
        corpora = str(shared_file("data/nltk_data"))
        with TemporaryDirectory(dir=kept.parent) as scratch:
            with Site(Path(scratch), NLTK_DATA=corpora) as site:
                first_start(site)
            Path(scratch, "data").rename(kept)
    return kept


def _filled(size: Size) -> Path:
    """A data folder, made once for each size."""
    kept = cache_folder() / "-".join(map(str, ("filled", *astuple(size))))
    if not kept.exists():
        with TemporaryDirectory(dir=kept.parent) as scratch:
            data = shutil.copytree(_starter(), Path(scratch, "data"))
            environment = Site(Path(scratch)).environment
            environment["DJANGO_SETTINGS_MODULE"] = "lexreview.settings"
            line = [sys.executable, "-c", _SIMULATE, *map(str, astuple(size))]
            subprocess.run(line, env=environment, cwd=ROOT, check=True)
            data.rename(kept)
    return kept


def run(site: Site, *arguments: object) -> None:
    done = site.command(*arguments)
    if done.returncode:
        raise SystemExit(done.stderr)


@contextmanager
def filled_site(size: Size, database: str) -> Iterator[Site]:
    """Not yet started. `database` is `sqlite` or `postgres`."""
    with TemporaryDirectory() as scratch:
        shutil.copytree(_filled(size), Path(scratch, "data"))
        os.sync()  # Or the first commits would wait for that copy.
        if database == "sqlite":
            with Site(Path(scratch)) as site:
                yield site
            return
        backup = Path(scratch, "moving.backup")
        run(Site(Path(scratch)), "backup", "-o", backup)
        with _postgres() as url, Site(Path(scratch), DATABASE_URL=url) as site:
            run(site, "restore", backup)
            yield site


@contextmanager
def _postgres() -> Iterator[str]:
    """The URL of a private server whose commits are durable. It ends with its shell."""
    script = 'set -e; source .ci/services; echo "$LEXREVIEW_TEST_POSTGRES"; read -r || true'
    with subprocess.Popen(
        ["bash", "-c", script],
        cwd=ROOT,
        env=os.environ | {"SERVICES_FSYNC": "on"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as shell:
        assert shell.stdout
        yield shell.stdout.readline().strip() or sys.exit("PostgreSQL did not start.")


def start_settled(site: Site) -> None:
    """Once the web server has loaded each wordnet, which it does without being asked."""
    site.start()
    web = site.part("run_part", "web")
    wait_until(lambda: web.cpu_percent(interval=2) < 5 and not web.children(), 300)


def http_client(url: str) -> httpx.Client:
    """With a fresh connection for each request, whichever product answers."""
    limits = httpx.Limits(max_keepalive_connections=0)
    return httpx.Client(base_url=url, timeout=120, trust_env=False, limits=limits)


def log_in(site: Site, name: str) -> httpx.Client:
    client = http_client(site.url)
    client.get("/login/")
    fields = {"username": name, "password": PASSWORD}
    client.post("/login/", data=fields, headers={"X-CSRFToken": client.cookies["lexreview_csrf"]})
    if "lexreview_session" not in client.cookies:
        raise SystemExit(f"{name} could not log in.")
    client.headers["X-CSRFToken"] = client.cookies["lexreview_csrf"]
    return client

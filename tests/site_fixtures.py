"""Servers, running sites and backups."""

import os
import uuid
from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp

import psycopg
import pytest

from lexreview.review.verdicts.recording import record_verdict
from lexreview.review.verdicts.undoing import undo_verdict
from tests.backup.backups import command
from tests.factories import DOG, DOOR, WOLF, entry, judge
from tests.running_site import Site
from tests.training.staged import finished_run


def server(variable):
    if variable not in os.environ:
        pytest.skip(f"needs {variable}: source .ci/services")
    return os.environ[variable]


@pytest.fixture
def redis_url():
    return server("LEXREVIEW_TEST_REDIS")


@pytest.fixture
def postgres_url():
    """That of a new, empty database."""
    url, name = server("LEXREVIEW_TEST_POSTGRES"), f"site_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as postgres:
        postgres.execute(f"CREATE DATABASE {name}")
        yield f"{url.rpartition('/')[0]}/{name}"
        postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def machine(tmp_path):
    """Makes sites, each with a data folder of its own."""
    with ExitStack() as sites:
        yield lambda **variables: sites.enter_context(
            Site(Path(mkdtemp(dir=tmp_path)), **variables)
        )


@pytest.fixture
def own_storage(settings, tmp_path):
    settings.MEDIA_ROOT, settings.DATA = tmp_path / "files", tmp_path


@pytest.fixture
def backup(own_storage, arabic, lexicographer, tmp_path):
    finished_run()
    record_verdict(
        lexicographer, arabic, entry(DOG, "accept", note='سطر\n"\\N"\t\u2028', seconds=1.1)
    )
    undo_verdict(lexicographer, judge(lexicographer, arabic, WOLF))
    judge(lexicographer, arabic, DOOR, "reject", "reversed")
    command("backup", "-o", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"

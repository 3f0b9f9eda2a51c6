import os
import uuid
from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp

import psycopg
import pytest

from tests.running_site import Site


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

import os

import pytest
from django.db import connection

from lexreview.review.queue import dealing
from lexreview.wordnets.cache import hand_over
from tests import factories

pytest_plugins = ["tests.site_fixtures"]

DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}


def pytest_sessionfinish(session):
    """CI has all that any test needs, so there a skip is a failure."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("CI"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not (DATABASE_FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db")):
            item.add_marker("database_free")


@pytest.fixture(autouse=True)
def fresh_state(request, monkeypatch):
    monkeypatch.setattr(dealing, "RANDOM_SHARE", 0)
    # Rolled-back tests reuse release ids, which a running site never does.
    hand_over()
    marker = request.node.get_closest_marker("django_db")
    is_flushed = {"transactional_db", "live_server"} & set(request.fixturenames) or (
        marker and marker.kwargs.get("transaction")
    )
    if is_flushed:
        request.getfixturevalue("transactional_db")
    yield
    if is_flushed and connection.vendor == "sqlite":
        # Django empties the tables with DELETE, and then puts the trigger back.
        connection.cursor().execute("DROP TRIGGER verdict_no_delete")


@pytest.fixture
def admin(db):
    return factories.person("admin", is_admin=True)


@pytest.fixture
def lexicographer(db):
    return factories.person("lexicographer", "lexicographer")


@pytest.fixture
def colleague(db):
    return factories.person("colleague", "lexicographer")


@pytest.fixture
def adjudicator(db):
    return factories.person("adjudicator", "adjudicator")


@pytest.fixture
def arabic(db):
    """A small Arabic wordnet that inherits from an English reference, with a scored queue."""
    return factories.arabic_with_queue()

import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError, connection

from lexreview.sqlite.base import DatabaseWrapper


@pytest.fixture
def writers(tmp_path, django_db_blocker):
    """Ours, and another process's that has the write lock."""
    name, options = tmp_path / "db", {"transaction_mode": "IMMEDIATE", "timeout": 20}
    ours = DatabaseWrapper(connection.settings_dict | {"NAME": name, "OPTIONS": options}, "ours")
    other = sqlite3.connect(name, isolation_level=None, check_same_thread=False)
    with django_db_blocker.unblock(), closing(ours), closing(other):
        ours.connect()
        other.execute("BEGIN IMMEDIATE")
        yield ours, other


def begin(wrapper):
    wrapper.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)


def test_a_writer_waits_for_its_turn_and_then_has_the_lock(writers):
    ours, other = writers
    release = threading.Timer(0.05, other.commit)
    release.start()
    begin(ours)
    release.join()
    other.execute("PRAGMA busy_timeout = 0")
    with pytest.raises(sqlite3.OperationalError, match="locked"):
        other.execute("BEGIN IMMEDIATE")
    assert ours.connection.execute("PRAGMA busy_timeout").fetchone() == (20_000,)


def test_a_writer_gives_up_in_the_end_and_leaves_the_line(writers):
    ours, other = writers
    ours.settings_dict["OPTIONS"]["timeout"] = 0.05
    with pytest.raises(OperationalError, match="locked"):
        begin(ours)
    other.commit()
    begin(ours)
    assert ours.connection.in_transaction

import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError, connection

from lexreview.db.sqlite import base, checkpoints
from lexreview.db.sqlite.base import DatabaseWrapper
from tests.running_site import wait_until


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


def test_bulk_work_pauses_until_a_single_write_has_had_its_turn(writers):
    ours, other = writers
    other.execute("CREATE TABLE notes (text)")
    other.commit()
    other.execute("BEGIN IMMEDIATE")
    ours.inc_thread_sharing()
    reviewer = threading.Thread(target=ours.cursor().execute, args=["INSERT INTO notes VALUES (1)"])
    reviewer.start()
    wait_until(base._first_in_line.locked, pause=0.001)
    other.commit()
    ours.make_way(60)
    assert other.execute("SELECT count(*) FROM notes").fetchone() == (1,)
    reviewer.join()


def test_a_checkpoint_lets_a_long_log_start_anew(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "LONG_LOG_PAGES", 10)
    path = tmp_path / "db"
    with closing(sqlite3.connect(path, isolation_level=None)) as web:
        web.executescript("PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0")
        web.execute("CREATE TABLE notes AS SELECT zeroblob(1000000) AS text")
        assert path.stat().st_size < 1000000
        checkpoints.checkpoint(path)
        assert path.stat().st_size > 1000000
        web.execute("INSERT INTO notes VALUES (1)")
        assert web.execute("PRAGMA wal_checkpoint").fetchone()[1] < 10

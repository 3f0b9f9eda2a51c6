import queue

import psycopg
import pytest
from dj_database_url import parse
from django.db.backends.postgresql.base import DatabaseWrapper

from lexreview.db import presence
from lexreview.errors import Refusal
from tests.running_site import wait_until


def is_free():
    try:
        with presence.alone():
            return True
    except Refusal:
        return False


def test_a_restore_and_other_processes_keep_each_other_out_across_data_folders(
    db, settings, tmp_path
):
    here, elsewhere = settings.DATA, tmp_path
    with presence.among_others(), presence.among_others():
        assert not is_free()
        settings.DATA = elsewhere
        assert not is_free()
    wait_until(is_free)
    with presence.alone():
        for settings.DATA in (here, elsewhere):
            with pytest.raises(Refusal, match="being restored"), presence.among_others():
                pass


def test_a_process_holds_on_after_an_outage_unless_a_restore_came_between(
    postgres_url, django_db_blocker, monkeypatch
):
    exits = queue.Queue()
    database = DatabaseWrapper(parse(postgres_url) | {"OPTIONS": {}, "TIME_ZONE": None})
    monkeypatch.setattr(presence, "connection", database)
    monkeypatch.setattr(presence, "WATCH_SECONDS", 0.01)
    monkeypatch.setattr(presence.os, "_exit", exits.put)
    holders = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ShareLock'"
    holders += " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"

    with psycopg.connect(postgres_url, autocommit=True) as other:
        other.execute("CREATE TABLE django_migrations ()")
        with presence.among_others():
            [first] = other.execute(holders).fetchall()
            other.execute("SELECT pg_terminate_backend(%s)", first)
            wait_until(lambda: other.execute(holders).fetchone() not in (None, first), pause=0.01)
            assert exits.empty()
            other.execute("DROP TABLE django_migrations; CREATE TABLE django_migrations ()")
            assert exits.get(timeout=60) == 1

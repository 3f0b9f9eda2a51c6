"""Keeping a restore and every other process apart.

Each process shares a lock for as long as it lives, and a restore takes it alone. The lock is on a
file in the data folder, and on the database too, which other folders and machines may use. The
system and PostgreSQL give it up when a process ends, however that happens.
"""

import fcntl
import logging
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg
from django.conf import settings
from django.db import connection

from lexreview.db.sqlite.damage import database_file
from lexreview.errors import Refusal

WATCH_SECONDS = 1
_RESTORING = "A backup is being restored. Start again when that has ended."
_RUNNING = (
    "LexReview is running on this data: a server, a worker or a command, here or on another "
    "machine. Stop them all, then restore."
)
# So that the server notices within a minute that a machine has vanished with the lock.
_KEEPALIVES = (
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
)

logger = logging.getLogger(__name__)


@contextmanager
def among_others() -> Iterator[None]:
    """Raises Refusal during a restore."""
    with _files_locked(fcntl.LOCK_SH, _RESTORING), ExitStack() as held:
        if connection.vendor == "postgresql":
            held.enter_context(closing(_Share()))
        yield


@contextmanager
def alone() -> Iterator[None]:
    """Raises Refusal while any other process lives."""
    with _files_locked(fcntl.LOCK_EX, _RUNNING), ExitStack() as held:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors:
                held.enter_context(closing(_locked_session("pg_try_advisory_lock", _RUNNING)))
        yield


@contextmanager
def _files_locked(how: int, refusal: str) -> Iterator[None]:
    paths = [settings.DATA / "in-use.lock"]
    if database := database_file():
        paths.append(Path(f"{database}-in-use"))
    with ExitStack() as files:
        for path in paths:
            try:
                fcntl.flock(files.enter_context(path.open("ab+")), how | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Refusal(refusal) from None
        yield


def _locked_session(function: str, refusal: str) -> "psycopg.Connection[Any]":
    """One of its own, since Django closes and reopens the others."""
    session = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    session.execute(_KEEPALIVES)
    if session.execute(f"SELECT {function}(hashtext('lexreview in use'))").fetchone() != (True,):
        session.close()
        raise Refusal(refusal)
    return session


class _Share:
    """This process's share of the lock on PostgreSQL, taken again after an outage."""

    def __init__(self) -> None:
        self._session: psycopg.Connection[Any] | None = None
        self._tables: object = None
        self._ended = threading.Event()
        self._hold()
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._ended.set()

    def _hold(self) -> None:
        with suppress(psycopg.Error):  # The command itself says that the database is down.
            if self._session is None or self._session.closed:
                self._session = _locked_session("pg_try_advisory_lock_shared", _RESTORING)
            # A restore makes each table anew, under another number.
            [(tables,)] = self._session.execute("SELECT to_regclass('django_migrations')::oid")
            if self._tables not in (None, tables):
                raise Refusal("A backup was restored meanwhile. Start again.")
            self._tables = tables

    def _watch(self) -> None:
        try:
            while not self._ended.wait(WATCH_SECONDS):
                self._hold()
        except Refusal as refusal:
            # All that this process has in memory is of other data.
            logger.error("The database was out of reach. %s", refusal)
            os._exit(1)
        if self._session:
            self._session.close()

"""SQLite has one write lock, and a writer that finds it taken sleeps ever longer, up to 100 ms.

So whoever has waited longest is least likely to get it. Here a process's threads queue, and the
first of them asks each millisecond. While they wait they hold a shared lock on a file beside the
database, which tells bulk work in any process to make way.
"""

import fcntl
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, TypeVar

from django.db import OperationalError
from django.db.backends.sqlite3 import base

T = TypeVar("T")

POLL_SECONDS = 0.001

_first_in_line = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    transaction_mode: str | None

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute_wrappers.append(self._execute)

    def make_way(self, seconds: float) -> None:
        """Return once no writer waits, or after `seconds`."""
        deadline = time.monotonic() + seconds
        with self._waiting_room() as room:
            while time.monotonic() < deadline:
                try:
                    fcntl.flock(room, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    return
                except BlockingIOError:
                    time.sleep(POLL_SECONDS)

    def _waiting_room(self) -> IO[bytes]:
        return Path(f"{self.settings_dict['NAME']}-waiting").open("ab", buffering=0)

    def _start_transaction_under_autocommit(self) -> None:
        self._in_turn(lambda: self.connection.execute(f"BEGIN {self.transaction_mode or ''}"))

    def _execute(self, execute: Any, sql: str, parameters: Any, many: bool, context: Any) -> Any:
        """A write outside a transaction is one of its own, and waits as one does."""
        is_write = sql.startswith(("INSERT", "UPDATE", "DELETE"))
        if is_write and not (many or self.connection.in_transaction):
            return self._in_turn(lambda: execute(sql, parameters, many, context))
        return execute(sql, parameters, many, context)

    def _in_turn(self, write: Callable[[], T]) -> T:
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        with self._waiting_room() as room:
            fcntl.flock(room, fcntl.LOCK_SH)
            if not _first_in_line.acquire(timeout=patience):
                raise OperationalError("database is locked")
            try:
                self._wait_inside_sqlite(0)
                return self._before(deadline, write)
            finally:
                _first_in_line.release()
                self._wait_inside_sqlite(patience)

    def _wait_inside_sqlite(self, seconds: float) -> None:
        with self.wrap_database_errors:
            self.connection.execute(f"PRAGMA busy_timeout = {1000 * seconds:.0f}")

    def _before(self, deadline: float, write: Callable[[], T]) -> T:
        while True:
            try:
                with self.wrap_database_errors:
                    return write()
            except OperationalError as error:
                if error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            time.sleep(POLL_SECONDS)


def error_code(error: Exception) -> int:
    """SQLite's primary code, for an error of its own or of Django's; otherwise 0."""
    return getattr(error.__cause__ or error, "sqlite_errorcode", 0) & 0xFF

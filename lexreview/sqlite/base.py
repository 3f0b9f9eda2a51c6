"""SQLite has one write lock, and a writer that finds it taken sleeps ever longer, up to 100 ms.

So whoever has waited longest is least likely to get it. Here a process's threads queue, and the
first of them asks each millisecond.
"""

import sqlite3
import threading
import time

from django.db import OperationalError
from django.db.backends.sqlite3 import base

POLL_SECONDS = 0.001

_first_in_line = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    transaction_mode: str | None

    def _start_transaction_under_autocommit(self) -> None:
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        if not _first_in_line.acquire(timeout=patience):
            raise OperationalError("database is locked")
        try:
            with self.wrap_database_errors:
                self.connection.execute("PRAGMA busy_timeout = 0")
                try:
                    self._begin_before(deadline)
                finally:
                    self.connection.execute(f"PRAGMA busy_timeout = {1000 * patience:.0f}")
        finally:
            _first_in_line.release()

    def _begin_before(self, deadline: float) -> None:
        while True:
            try:
                self.connection.execute(f"BEGIN {self.transaction_mode or ''}")
                return
            except sqlite3.OperationalError as error:
                is_busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
                if not is_busy or time.monotonic() > deadline:
                    raise
            time.sleep(POLL_SECONDS)

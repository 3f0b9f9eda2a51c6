"""Copying the write-ahead log into the database, in the web server's background.

SQLite leaves that to whoever commits next. After an import beside a backup, the log holds the
whole import, and the next to commit is a reviewer.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

LONG_LOG_PAGES = 4000
_PATIENCE_SECONDS = 0.05


def leave_checkpoints(connection: Any, **_: Any) -> None:
    connection.connection.execute("PRAGMA wal_autocheckpoint = 0")


def checkpoint(database: Path) -> None:
    address = f"{database.absolute().as_uri()}?mode=rw"
    with closing(sqlite3.connect(address, uri=True, timeout=_PATIENCE_SECONDS)) as own:
        _, logged, copied = own.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        # Under constant writing the log never starts anew, unless writers wait for its last pages.
        if copied == logged > LONG_LOG_PAGES:
            own.execute("PRAGMA wal_checkpoint(PASSIVE)")
            own.execute("PRAGMA wal_checkpoint(RESTART)")

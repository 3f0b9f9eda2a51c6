"""Whether a SQLite file is sound."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.db import connection

from lexreview.db.sqlite.base import error_code


def database_file() -> Path | None:
    """The site's database, unless a server keeps it."""
    return (
        Path(connection.settings_dict["NAME"]).resolve() if connection.vendor == "sqlite" else None
    )


def is_damage(error: Exception) -> bool:
    return error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def damage_in(path: Path, *, thorough: bool = True) -> str:
    """The first fault, if any. Every page is read afresh, and none is written.

    A `thorough` check also compares the indexes with their tables, and follows each foreign key.
    """
    check = "integrity_check" if thorough else "quick_check"
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=20)) as file:
            [found] = file.execute(f"PRAGMA {check}(1)").fetchone()
            if found == "ok" and thorough:
                for table, row, other, _ in file.execute("PRAGMA foreign_key_check"):
                    return f"row {row} of {table} names a row that {other} lacks"
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return str(error)
        raise
    except UnicodeDecodeError:  # The message quoted the damaged bytes.
        return "its schema cannot be read"
    return "" if found == "ok" else found.splitlines()[-1]

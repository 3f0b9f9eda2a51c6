"""Writing many rows without making a reviewer's verdict wait."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Model, QuerySet

from lexreview.db.sqlite.base import DatabaseWrapper

T = TypeVar("T")

CHUNK = 4000
# Long enough for a team's queue to empty. On a site that is never quiet, bulk work must get on.
LONGEST_PAUSE_SECONDS = 1
# Several to a statement are much quicker than one.
_ROWS_PER_INSERT = 50


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert database-ready values in short transactions, several times as fast as the ORM."""
    quote = connection.ops.quote_name
    name, written = quote(model._meta.db_table), 0
    table = f"{name} ({', '.join(map(quote, columns))})"
    for chunk in chunks(rows, CHUNK):
        with transaction.atomic(), connection.wrap_database_errors:
            (_copy if connection.vendor == "postgresql" else _insert)(table, chunk)
        written += len(chunk)
        let_others_write()
    if connection.vendor == "postgresql" and written >= CHUNK:
        # Until autovacuum comes by, the planner would take the new batch or release for empty.
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {name}")


def _copy(table: str, rows: list[Sequence[Any]]) -> None:
    with connection.cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN") as stream:
        for row in rows:
            stream.write_row(row)


def _insert(table: str, rows: list[Sequence[Any]]) -> None:
    marks = f"({', '.join('?' * len(rows[0]))})"
    for few in chunks(rows, _ROWS_PER_INSERT):
        sql = f"INSERT INTO {table} VALUES {', '.join([marks] * len(few))}"
        connection.connection.execute(sql, list(chain.from_iterable(few)))


def delete_rows(rows: QuerySet[Any]) -> None:
    """Delete rows that nothing refers to, in short transactions."""
    while rows.model._default_manager.filter(pk__in=rows.values("pk")[:CHUNK]).delete()[0]:
        let_others_write()


def let_others_write() -> None:
    """Between two transactions: SQLite has one write lock, and those who wait for it go first."""
    database = transaction.get_connection()
    if isinstance(database, DatabaseWrapper) and not database.in_atomic_block:
        database.make_way(LONGEST_PAUSE_SECONDS)

"""Writing many rows without making a reviewer's verdict wait."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Model, QuerySet

T = TypeVar("T")

CHUNK = 4000
# SQLite has one write lock and waiting writers poll for it, so leave them a gap.
PAUSE_SECONDS = 0.01


def _chunks(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, CHUNK)):
        yield chunk


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert database-ready values in short transactions, several times as fast as the ORM."""
    quote = connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    for chunk in _chunks(rows):
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as to:
                    for row in chunk:
                        to.write_row(row)
            else:
                marks = ", ".join(["%s"] * len(columns))
                cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", chunk)
        _let_others_write()


def delete_rows(rows: QuerySet[Any]) -> None:
    """Delete rows that nothing refers to, in short transactions."""
    while rows.model._default_manager.filter(pk__in=rows.values("pk")[:CHUNK]).delete()[0]:
        _let_others_write()


def _let_others_write() -> None:
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(PAUSE_SECONDS)

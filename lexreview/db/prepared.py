"""Queries whose SQL is built once. Building it takes the ORM ten times as long as running it."""

import inspect
from collections.abc import Callable
from datetime import datetime
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateTimeField, Expression, Field, Model, QuerySet, UUIDField

from lexreview.db.lookups import Strings

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

_STRINGS = Strings()
_FIELDS: dict[type, "Field[Any, Any]"] = {UUID: UUIDField(), datetime: DateTimeField()}


class _Slot(Expression):
    """Stands for an argument in the SQL, and for itself among the parameters."""

    def __init__(self, place: int) -> None:
        super().__init__(Field())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Turn a function that returns a queryset into one that returns its rows.

    `build` is called once, with stand-ins: it may only pass its arguments to lookups. They are
    given by position, and are numbers, strings, UUIDs, times, saved models or, for `among`,
    strings in any iterable. The queryset gives whole models or a `values_list` of tuples.
    """

    @cache
    def compiled() -> Callable[[tuple[Any, ...]], list[Row]]:
        slots: Any = map(_Slot, range(len(inspect.signature(build).parameters)))
        return _runner(build(*slots))  # type: ignore[call-arg]

    @wraps(build)
    def run(*arguments: Arguments.args, **_: Arguments.kwargs) -> list[Row]:
        return compiled()(arguments)

    return run


def _runner(queryset: QuerySet[Any, Any]) -> Callable[[tuple[Any, ...]], list[Any]]:
    compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
    sql, parameters = compiler.as_sql()
    converters = compiler.get_converters([column for column, _sql, _alias in compiler.select])
    model, is_whole = queryset.model, queryset.query.default_cols
    names = [field.attname for field in model._meta.concrete_fields]

    def run(arguments: tuple[Any, ...]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        values = [_adapted(argument, connection) for argument in arguments]
        with connection.cursor() as cursor:
            cursor.execute(sql, [values[p.place] if type(p) is _Slot else p for p in parameters])
            rows = cursor.fetchall()
        if converters:
            rows = list(map(tuple, compiler.apply_converters(rows, converters)))
        return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows] if is_whole else rows

    return run


def _adapted(argument: Any, connection: Any) -> Any:
    if isinstance(argument, Model):
        return argument.pk
    if argument is None or isinstance(argument, str | bytes | int | float):
        return argument
    return _FIELDS.get(type(argument), _STRINGS).get_db_prep_value(argument, connection)

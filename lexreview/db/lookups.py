"""`field__among=strings`: like `__in`, but one parameter, so no list is too long."""

import json
from typing import Any

from django.db.models import Expression, Field, Lookup, TextField, Value


class Strings(Field):
    """Any number of strings as one parameter."""

    def get_db_prep_value(
        self, value: Any, connection: Any, prepared: bool = False
    ) -> str | list[str]:
        return json.dumps(list(value)) if connection.vendor == "sqlite" else list(value)


@TextField.register_lookup
class Among(Lookup):
    lookup_name = "among"

    def get_prep_lookup(self) -> Expression:
        return self.rhs if isinstance(self.rhs, Expression) else Value(tuple(self.rhs), Strings())

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return self._fill("{} IN (SELECT value FROM json_each({}))", compiler)

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return self._fill("{} = ANY({}::text[])", compiler)

    def _fill(self, pattern: str, compiler: Any) -> tuple[str, tuple[Any, ...]]:
        (column, own), (strings, given) = map(compiler.compile, (self.lhs, self.rhs))
        return pattern.format(column, strings), (*own, *given)

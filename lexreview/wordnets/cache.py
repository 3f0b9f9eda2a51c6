"""What a process has worked out from releases, which never change."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")

KEPT_WORDNETS = 12
_KEPT_FOR_EACH = 3

_values: OrderedDict[Hashable, Any] = OrderedDict()
_loading = threading.RLock()


class Kept(Generic[Value]):
    """As `lru_cache`, but only one thread loads, and `keep` can save it the work."""

    def __init__(self, load: Callable[..., Value]) -> None:
        self._load = load

    def __call__(self, *arguments: Hashable) -> Value:
        key = self._load.__name__, *arguments
        with suppress(KeyError):
            _values.move_to_end(key)
            return _values[key]
        with _loading:
            value = _values[key] if key in _values else self._load(*arguments)
            keep({key: value})
            return value


def keep(values: Mapping[Hashable, Any]) -> None:
    with _loading:
        for key, value in values.items():
            _values.setdefault(key, value)
        while len(_values) > KEPT_WORDNETS * _KEPT_FOR_EACH:
            _values.popitem(last=False)


def hand_over() -> dict[Hashable, Any]:
    """Give up all that is kept here, for another process to `keep`."""
    values = dict(_values)
    _values.clear()
    return values

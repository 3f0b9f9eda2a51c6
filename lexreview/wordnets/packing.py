"""Keeping a whole wordnet's small facts in little memory.

On the starter wordnets, the web server's graphs and names take 31 MB with it and 80 MB without.
"""

import marshal
from array import array
from collections.abc import Iterator
from itertools import accumulate
from typing import Generic, TypeVar
from zlib import crc32

Value = TypeVar("Value")

_KEYS_PER_BUCKET = 8


class Packed(Generic[Value]):
    """A dictionary of plain data that never changes. A lookup unpacks a few keys' values."""

    def __init__(self, values: dict[str, Value]) -> None:
        self._size = len(values) // _KEYS_PER_BUCKET + 1
        buckets: list[dict[str, Value]] = [{} for _ in range(self._size)]
        for key, value in values.items():
            buckets[self._place(key)][key] = value
        packed = [marshal.dumps(bucket) for bucket in buckets]
        self._starts = array("Q", accumulate(map(len, packed), initial=0))
        self._bytes = b"".join(packed)

    def get(self, key: str, default: Value) -> Value:
        return self._bucket(self._place(key)).get(key, default)

    def items(self) -> Iterator[tuple[str, Value]]:
        for place in range(self._size):
            yield from self._bucket(place).items()

    def _place(self, key: str) -> int:
        return crc32(key.encode(errors="replace")) % self._size

    def _bucket(self, place: int) -> dict[str, Value]:
        return marshal.loads(self._bytes[self._starts[place] : self._starts[place + 1]])

"""Building a million small records without the garbage collector walking them again and again.

Importing an English wordnet takes about a fifth more CPU time without the pause.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    if not gc.isenabled():  # Another thread's pause may end at any moment, so leave it to that.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()

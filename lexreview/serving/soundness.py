"""Whether the SQLite file is sound, for a question that anybody may ask at any rate."""

import sqlite3
import threading
import time
from pathlib import Path

from lexreview.db.sqlite.damage import damage_in

REST = 30
"""After a check, its answer stands for this many times the processor time that it took."""


class Soundness:
    """A large file takes longer to read than a monitor waits, so the last answer stands in."""

    def __init__(self, patience: float = 1) -> None:
        self._patience = patience
        self._is_sound, self._next_at = True, 0.0
        self._checking = threading.Lock()

    def __call__(self, path: Path) -> bool:
        if time.monotonic() >= self._next_at and self._checking.acquire(blocking=False):
            thread = threading.Thread(target=self._check, args=[path], daemon=True)
            thread.start()
            thread.join(self._patience)
        return self._is_sound

    def _check(self, path: Path) -> None:
        try:
            self._is_sound = not damage_in(path, thorough=False)
        except sqlite3.Error:
            self._is_sound = False
        finally:
            self._next_at = time.monotonic() + REST * time.thread_time()
            self._checking.release()


is_sound = Soundness()

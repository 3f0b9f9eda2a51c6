"""A sheet's answered rows and what became of each, in a scratch database of their own.

So a sheet of any length is checked, recorded and paged through in little memory.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields
from itertools import starmap
from operator import attrgetter
from pathlib import Path

from django.db import models
from django.utils.translation import gettext_lazy as _

from lexreview.review.changes.change import MAIN_COLUMNS, Change
from lexreview.review.changes.kinds import kind_named, read_change

AT_ONCE = 10_000


class Fate(models.TextChoices):
    """In the order in which a preview lists them."""

    BAD = "bad", _("bad row")
    MOOT = "moot", _("moot")
    CHANGED = "changed", _("adds to a verdict")
    RECORDED = "recorded", _("new")
    REPEATED = "repeated", _("already recorded")


TO_RECORD = (Fate.RECORDED, Fate.CHANGED)


@dataclass(slots=True)
class Line:
    number: int
    place: str
    """As a spreadsheet shows it."""
    wordnet: str
    source: str
    relation: str
    target: str
    answer: str
    reason: str
    note: str
    others: str = ""
    """JSON: the cells of a kind that has more than the main ones."""
    is_note_garbled: bool = False
    release: str = ""
    """The tag of the release from which the row was made."""
    descriptions: str = ""
    """JSON: the lemmas, ILI and gloss that the row has for each synset."""
    is_in_doubt: bool = False
    """Its ids may name other synsets today than they did in the sheet."""
    key: str = ""
    """Its new verdict's."""
    fate: str = Fate.RECORDED
    message: str = ""

    @property
    def change(self) -> Change:
        return read_change(self._cells)

    @property
    def _cells(self) -> dict[str, str]:
        return dict(zip(MAIN_COLUMNS, self.main, strict=True)) | json.loads(self.others or "{}")

    @property
    def main(self) -> tuple[str, str, str]:
        return self.source, self.relation, self.target

    @property
    def ids(self) -> dict[str, str]:
        """Of its synsets, by column, in the direction in which the row has them."""
        return {end: getattr(self, end) for end in kind_named(self._cells.get("change", "")).ends}

    def set_ids(self, ids: Iterable[str]) -> None:
        for end, key in zip(self.ids, ids, strict=True):
            setattr(self, end, key)

    @property
    def fate_label(self) -> str:
        return str(Fate(self.fate).label)


_COLUMNS = [field.name for field in fields(Line)]
_values = attrgetter(*_COLUMNS)
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS line (number INTEGER PRIMARY KEY, {", ".join(_COLUMNS[1:])});
    CREATE INDEX IF NOT EXISTS by_fate ON line (fate);
    CREATE INDEX IF NOT EXISTS by_key ON line (key) WHERE key != '';
"""


class Lines:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def save(self, lines: Iterable[Line]) -> None:
        marks = ", ".join("?" * len(_COLUMNS))
        self._database.executemany(f"REPLACE INTO line VALUES ({marks})", map(_values, lines))

    def waiting(self, wordnet: str) -> Iterator[list[Line]]:
        """Those still to be recorded, in the sheet's order. Each part may be saved in between."""
        clause = "WHERE number > ? AND wordnet = ? AND +fate IN (?, ?) ORDER BY number LIMIT ?"
        last = 0
        while part := list(self._select(clause, last, wordnet, *TO_RECORD, AT_ONCE)):
            last = part[-1].number
            yield part

    def release_tags(self, wordnet: str) -> set[str]:
        query = "SELECT DISTINCT release FROM line WHERE wordnet = ?"
        return {tag for (tag,) in self._database.execute(query, [wordnet])}

    def with_key(self, key: str) -> Line:
        return next(self._select("WHERE key = ? AND key != '' LIMIT 1", key))

    def counts(self) -> Counter[str]:
        return Counter(dict(self._database.execute("SELECT fate, count(*) FROM line GROUP BY 1")))

    def __iter__(self) -> Iterator[Line]:
        return self._select("ORDER BY number")

    def __len__(self) -> int:
        return self.counts().total()

    def __getitem__(self, wanted: slice) -> list[Line]:
        """A page, with the worst fates first."""
        clause = "WHERE fate = ? ORDER BY number LIMIT ? OFFSET ?"
        page: list[Line] = []
        skip, size, counts = wanted.start, wanted.stop - wanted.start, self.counts()
        for fate in Fate:
            if skip < counts[fate]:
                page += self._select(clause, fate, size - len(page), skip)
            skip = max(skip - counts[fate], 0)
        return page

    def _select(self, clause: str, *values: object) -> Iterator[Line]:
        return starmap(Line, self._database.execute(f"SELECT * FROM line {clause}", values))


@contextmanager
def writing_lines(path: Path) -> Iterator[Lines]:
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_SCHEMA)
        yield Lines(database)
        database.commit()


@contextmanager
def reading_lines(path: Path) -> Iterator[Lines]:
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
        yield Lines(database)

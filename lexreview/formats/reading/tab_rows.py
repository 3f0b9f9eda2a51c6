"""What each kind of row in a tab file says of its synset."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter

from lexreview.formats.reading import gaps
from lexreview.formats.records import Pronunciation, SenseRecord, SynsetRecord
from lexreview.formats.vocabulary import awn
from lexreview.formats.vocabulary.language_codes import is_foreign

_TEXT_KINDS = {"def": "definition", "exe": "example"}
_NUMBER = re.compile(r"\d{1,9}")


class BadRow(Exception):
    """The message goes on from the synset's offset."""


@lru_cache
def kind_of(cell: str) -> tuple[str, str]:
    """The language, if any, and the kind: `arb:lemma:root` gives `arb` and `root`."""
    *before, kind = cell.strip().lower().split(":")
    return before[0] if before and before[0] != "lemma" else "", kind


def _word(cell: str) -> str:
    return cell.replace("_", " ").strip() or cell


class SynsetRows:
    def __init__(self, line: int, language: str) -> None:
        self.line, self._language = line, language
        self._senses: dict[str, SenseRecord] = {}
        self._last: SenseRecord | None = None
        self.has_forms = self.has_lemma_after_form = False
        self._texts: list[tuple[int, str, str, str]] = []
        """(number, kind, language if foreign, text)."""

    def add(self, written_kind: str, cells: list[str]) -> None:
        code, kind = kind_of(written_kind)
        foreign = code if is_foreign(code, self._language) else ""
        if not (filled := [cell for cell in cells if cell]):
            raise BadRow("lacks its text")
        if kind in _TEXT_KINDS:
            self._add_text(_TEXT_KINDS[kind], foreign, filled)
        elif foreign:
            raise BadRow(f"has a row in another language, {written_kind!r}")
        elif kind == "lemma":
            self.has_lemma_after_form = self.has_forms
            lemma = _word(filled[0])
            self._last = self._senses.setdefault(lemma, SenseRecord(lemma))
            self._add_forms("variant", [cell for cell in filled[1:] if _word(cell) != lemma])
        elif form := awn.form_kind(kind):
            self._add_forms(form, [_only(filled)])
            self.has_forms = True
        elif kind == "count":
            self._add_count(cells)
        elif kind == "pron":
            self._add_pronunciation(cells)
        else:
            raise BadRow(f"has a row of the unknown kind {written_kind!r}")

    @property
    def has_choice_of_owner(self) -> bool:
        return self.has_forms and len(self._senses) > 1

    def spread_forms(self) -> None:
        """From the last lemma, each root and plural to the lemma with most of its letters."""
        assert self._last is not None
        forms = [form for form in self._last.forms if form[0] != "variant"]
        self._last.forms = tuple(form for form in self._last.forms if form[0] == "variant")
        for kind, text in forms:
            self._senses[_most_alike(text, self._senses)].forms += ((kind, text),)

    def fill(self, synset: SynsetRecord) -> None:
        gaps.give_senses(synset, list(self._senses.values()))
        texts = {text[1:]: None for text in sorted(self._texts, key=itemgetter(0))}
        for kind, language, text in texts:
            synset.add_text(kind, text, language)

    def _add_text(self, kind: str, language: str, cells: list[str]) -> None:
        number = int(cells.pop(0)) if _NUMBER.fullmatch(cells[0]) else 0
        self._texts.append((number, kind, language, _only(cells)))

    def _add_forms(self, kind: str, cells: list[str]) -> None:
        """A form belongs to the lemma row before it."""
        if self._last is None:
            raise BadRow(f"has a {kind} before any lemma")
        forms = ((kind, _word(cell)) for cell in cells)
        self._last.forms = tuple(dict.fromkeys((*self._last.forms, *forms)))

    def _add_count(self, cells: list[str]) -> None:
        sense = self._named(cells[0])
        if len(cells) != 2 or not _NUMBER.fullmatch(cells[1]):
            raise BadRow("has a count that is not one whole number")
        sense.counts += (int(cells[1]),)

    def _add_pronunciation(self, cells: list[str]) -> None:
        sense = self._named(cells[0])
        if not any(cells[1:]):
            raise BadRow("lacks its pronunciation")
        sense.pronunciations += (Pronunciation(*cells[1:5]),)

    def _named(self, cell: str) -> SenseRecord:
        if (sense := self._senses.get(_word(cell))) is None:
            raise BadRow(f"has no lemma {cell[:60]!r} before this row")
        return sense


def _most_alike(form: str, lemmas: Iterable[str]) -> str:
    letters = {letter for letter in form if not unicodedata.combining(letter)}
    return min(lemmas, key=lambda lemma: (-len(letters.intersection(lemma)), len(lemma)))


def _only(cells: list[str]) -> str:
    if not cells:
        raise BadRow("lacks its text")
    if len(cells) > 1:
        first, second = (cell[:60] for cell in cells[:2])
        raise BadRow(f"has a cell too many, so its text may be {first!r} or {second!r}")
    return cells[0]

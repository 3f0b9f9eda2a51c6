"""A row's ids are those of the release that it was made from. This finds today's."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.review.sheets.lines import Fate, Line
from lexreview.wordnets.identity.succession import Description, Succession, find_again, succession
from lexreview.wordnets.models import Release, Synset, Wordnet
from lexreview.wordnets.synsets import own_ids

LEMMA_SEPARATOR = ", "
HELD = "held"
"""In place of a release's tag: the row is a verdict whose synsets could not be followed."""

_TAG = re.compile(f"r[0-9a-f]{{8}}|earlier|{HELD}")
_ENDS = ("source", "target")
_TRAITS = ("lemmas", "ili", "gloss")
DESCRIBING = [f"{end}_{trait}" for end in _ENDS for trait in _TRAITS]


class End(NamedTuple):
    """A synset as a row describes it."""

    key: str
    lemmas: str = ""
    ili: str = ""
    gloss: str = ""


def release_tag(release: Release | None) -> str:
    """The letter keeps Excel from seeing a number."""
    return f"r{release.checksum[:8]}" if release else ""


def tag_in(cell: str) -> str:
    """Empty where the column is one of the person's own."""
    return cell.lower() if _TAG.fullmatch(cell.lower()) else ""


def descriptions_in(cells: dict[str, str]) -> str:
    """For `Line.descriptions`."""
    ends = [[cells[f"{end}_{trait}"] for trait in _TRAITS] for end in _ENDS]
    return json.dumps(ends, ensure_ascii=False) if any(map(any, ends)) else ""


class Follower:
    """Gives lines today's ids, or refuses them. `tags` are all that the sheet has for `wordnet`."""

    def __init__(self, wordnet: Wordnet, tags: Iterable[str]) -> None:
        assert wordnet.release
        self._wordnet, self._release = wordnet, wordnet.release
        self._today = release_tag(wordnet.release)
        self._older = set(tags) - {"", HELD, self._today}
        kept = wordnet.releases.filter(is_pruned=False).exclude(published_at=None).defer("report")
        self._kept = {release_tag(release): release for release in kept.order_by("pk")}
        self._since = cache(self._succession)

    def follow(self, lines: Sequence[Line]) -> None:
        by_succession = self._older.intersection(self._kept)
        self._respell([line for line in lines if line.release not in by_succession])
        wanted = {end for line in lines if self._is_found_by_words(line) for end in _ends(line)}
        described = [end for end in wanted if end.lemmas or end.ili]
        found = find_again([self._description(end) for end in described], self._release)
        now = dict(zip(described, found, strict=True))
        for line in lines:
            if line.release == HELD:
                line.fate, line.is_in_doubt = Fate.MOOT, True
                line.message = _("This verdict is held, because a release lost one of its synsets.")
            elif line.release != self._today:
                try:
                    _move(line, [self._now(line, end, now.get(end)) for end in _ends(line)])
                except Refusal as refusal:
                    line.fate, line.message, line.is_in_doubt = Fate.BAD, str(refusal), True

    def _respell(self, lines: Sequence[Line]) -> None:
        own = own_ids(self._wordnet, {end for line in lines for end in line.ids.values()})
        for line in lines:
            line.set_ids([own[key] for key in line.ids.values()])

    def _is_found_by_words(self, line: Line) -> bool:
        return line.release not in (HELD, self._today, *self._kept)

    def _now(self, line: Line, end: End, by_words: str | None) -> str:
        key = end.key
        if not line.release:
            self._require_one_meaning(key, by_words)
            return key
        if line.release in self._kept:
            changes, lemmas = self._since(line.release)
            if key not in lemmas or end.lemmas not in ("", lemmas[key]):  # It may have been typed.
                self._require_unmoved(key, changes, lemmas)
                return key
            by_words = changes.now(key)
        if by_words is None:
            message = _(
                "Since this sheet was made, %(key)s has gone or may have come to name another "
                "concept. Take a new sheet for this row."
            )
            raise Refusal(message % {"key": key})
        return by_words

    def _require_one_meaning(self, key: str, by_words: str | None) -> None:
        """Of an id in a row that names no release, such as one added to an older sheet."""
        if by_words not in (None, key):
            message = _("The lemmas beside %(key)s are those of %(other)s. Make the two agree.")
            raise Refusal(message % {"key": key, "other": by_words})
        for tag in self._older:
            if tag in self._kept:
                self._require_unmoved(key, *self._since(tag))
            elif by_words is None:
                raise self._ambiguous(key)

    def _require_unmoved(self, key: str, changes: Succession, lemmas: dict[str, str]) -> None:
        if key in lemmas and changes.now(key) != key:
            raise self._ambiguous(key)

    def _ambiguous(self, key: str) -> Refusal:
        message = _(
            "This sheet is from an earlier release, in which %(key)s may have named another "
            "concept. Check that the row has today's ids, and write %(tag)s under release."
        )
        return Refusal(message % {"key": key, "tag": self._today})

    def _succession(self, tag: str) -> tuple[Succession, dict[str, str]]:
        """With each synset's lemmas, as a sheet of that release shows them."""
        synsets = Synset.objects.filter(release=self._kept[tag]).values_list("key", "lemmas")
        shown = {key: LEMMA_SEPARATOR.join(lemmas) for key, lemmas in synsets}
        return succession(self._kept[tag], self._release), shown

    def _description(self, end: End) -> Description:
        # A gloss that names the reference was borrowed from it.
        gloss = "" if end.gloss.startswith(f"[{self._wordnet.reference}] ") else end.gloss
        words = end.lemmas.split(LEMMA_SEPARATOR) if end.lemmas else []
        return {"id": end.key, "ili": end.ili, "lemmas": words, "gloss": gloss}


def _ends(line: Line) -> list[End]:
    described = json.loads(line.descriptions or "[[], []]")
    return [End(key, *cells) for key, cells in zip(line.ids.values(), described, strict=False)]


def _move(line: Line, ids: list[str]) -> None:
    moves = [(old, new) for old, new in zip(line.ids.values(), ids, strict=True) if old != new]
    sentence = _("The sheet's %(old)s is now %(new)s.")
    line.message = " ".join(sentence % {"old": old, "new": new} for old, new in moves)
    line.set_ids(ids)

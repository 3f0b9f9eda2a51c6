"""Candidates and verdicts as rows of a spreadsheet."""

import heapq
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, TypeVar

from django.db.models import Exists, F, QuerySet
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.db.bulk import chunks
from lexreview.errors import Refusal
from lexreview.formats.sheets.sheet_writer import Cell, write_rows
from lexreview.review.candidates.filters import (
    EVERYTHING,
    Filters,
    counting_verdicts_of,
    open_candidates,
)
from lexreview.review.changes.change import Change, synsets_in
from lexreview.review.changes.kinds import other_columns
from lexreview.review.choices import ANSWERS, Reason
from lexreview.review.decisions.locking import as_it_is_now
from lexreview.review.decisions.lookups import decisions_of, placed
from lexreview.review.decisions.views import view_of
from lexreview.review.decisions.visibility import visible_verdicts
from lexreview.review.models import AboutChange, Candidate, Verdict
from lexreview.review.sheets.ids import HELD, LEMMA_SEPARATOR, release_tag
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Synset, Wordnet
from lexreview.wordnets.synsets import synsets_of
from ntnmodel.records import Report, silent

P = TypeVar("P", bound=AboutChange)

AT_ONCE = 2000
CHOICES = {"verdict": ANSWERS, "reason": Reason.values}
_IDENTITY = ("wordnet", "source", "relation", "target", "confidence", "origin")
_READABLE = tuple(
    f"{end}_{what}"
    for what in ("lemmas", "english", "gloss", "ili")
    for end in ("source", "target")
)
_ANSWER = ("reason", "note", "verdict")
_CONFIDENCE = _IDENTITY.index("confidence")


@dataclass(frozen=True)
class Sheet:
    header: Sequence[str]
    size: int
    rows: Iterator[list[Cell]]
    """They are fetched as they are asked for."""

    def write(self, file: IO[bytes], kind: str, report: Report = silent) -> None:
        """`kind` is `csv` or `xlsx`."""

        def reported() -> Iterator[list[Cell]]:
            for number, row in enumerate(self.rows):
                report(number / max(self.size, number + 1))
                yield row

        write_rows(file, kind, self.header, reported(), CHOICES)


def candidate_sheet(
    user: User | None,
    wordnets: Iterable[Wordnet],
    filters: Filters = EVERYTHING,
    limit: int | None = None,
) -> Sheet:
    """Open candidates, best first, without those on which `user` has given a verdict."""
    wanted = {}
    for wordnet in wordnets:
        candidates = open_candidates(wordnet, filters)
        if user:
            require_role(user, wordnet)
            answered = decisions_of(wordnet).filter(Exists(counting_verdicts_of(user)))
            candidates = candidates.exclude(key__in=answered.values("key"))
        best_first = candidates.order_by(F("confidence").desc(nulls_last=True), "rank", "pk")
        wanted[wordnet] = best_first[:limit]
    size = sum(candidates.count() for candidates in wanted.values())
    each = (_candidate_rows(wordnet, candidates) for wordnet, candidates in wanted.items())
    rows = heapq.merge(*each, key=lambda row: -float(row[_CONFIDENCE] or 0))
    header = (*_described(), *_ANSWER)
    return Sheet(header, min(size, limit or size), islice(rows, limit))


def _candidate_rows(wordnet: Wordnet, wanted: QuerySet[Candidate]) -> Iterator[list[Cell]]:
    for part in _in_parts(wordnet, wanted, Candidate.objects.defer("evidence")):
        for row in _describe(wordnet, part, [candidate.change for candidate in part]):
            yield [*row, "", "", ""]


def verdict_sheet(user: User | None, wordnets: Iterable[Wordnet]) -> Sheet:
    """The standing verdicts that `user` may see, oldest first, with today's ids."""
    wanted = {}
    for wordnet in wordnets:
        visible = Verdict.objects.filter(wordnet=wordnet)
        if user:
            require_role(user, wordnet)
            visible = visible_verdicts(user, wordnet)
        wanted[wordnet] = visible.standing().order_by("pk")
    size = sum(verdicts.count() for verdicts in wanted.values())
    rows = chain.from_iterable(map(_verdict_rows, wanted, wanted.values()))
    return Sheet((*_described(), "given_by", "given_at", *_ANSWER), size, rows)


def _verdict_rows(wordnet: Wordnet, wanted: QuerySet[Verdict]) -> Iterator[list[Cell]]:
    for part in map(placed, _in_parts(wordnet, wanted, Verdict.objects.select_related("user"))):
        rows = _describe(wordnet, part, [verdict.decision.change for verdict in part])
        for verdict, row in zip(part, rows, strict=True):
            is_followed = verdict.decision.counts(verdict) and not verdict.decision.is_displaced
            given = verdict.user.username, f"{verdict.created_at:%Y-%m-%dT%H:%M:%SZ}"
            said = verdict.reason, verdict.note, verdict.answer
            yield [*(row if is_followed else _as_seen(row, verdict)), *given, *said]


def _in_parts(wordnet: Wordnet, wanted: QuerySet[P], source: QuerySet[P]) -> Iterator[list[P]]:
    """Only the ids are read at once. A cursor left open would keep SQLite from noting progress."""
    for ids in chunks(array("q", wanted.values_list("pk", flat=True).iterator()), AT_ONCE):
        found = source.in_bulk(ids)
        if len(found) == len(ids):
            yield [found[pk] for pk in ids]
        if len(found) < len(ids) or as_it_is_now(wordnet).release_id != wordnet.release_id:
            message = _("%(wordnet)s had a new run or release meanwhile. Ask for the sheet again.")
            raise Refusal(message % {"wordnet": wordnet.key})


def _described() -> tuple[str, ...]:
    return *_IDENTITY, *_READABLE, "release", *other_columns()


def _as_seen(row: list[Cell], verdict: Verdict) -> list[Cell]:
    """With the ids, lemmas and ILIs that the person saw."""
    cells = dict(zip(_described(), row, strict=True))
    cells |= dict.fromkeys(_READABLE, "") | {"relation": verdict.relation, "release": HELD}
    change = verdict.change
    for name, key, end in zip(change.ends, change.synsets, verdict.ends, strict=True):
        lemmas = LEMMA_SEPARATOR.join(end["lemmas"])
        cells |= {name: key, f"{name}_lemmas": lemmas, f"{name}_ili": end["ili"]}
    return list(cells.values())


def _describe(
    wordnet: Wordnet, proposals: Sequence[AboutChange], changes: Sequence[Change]
) -> Iterator[list[Cell]]:
    words = _words(wordnet, synsets_in(changes))
    more_columns = other_columns()
    tag, gone = release_tag(wordnet.release), ("", "", "", "")
    for each, change in zip(proposals, changes, strict=True):
        ends = zip(words.get(change.source, gone), words.get(change.target, gone), strict=True)
        confidence = None if each.confidence is None else round(each.confidence, 6)
        readable = (cell for pair in ends for cell in pair)
        others = (change.cells.get(name, "") for name in more_columns)
        main = change.source, change.relation, change.target
        yield [wordnet.key, *main, confidence, each.origin, *readable, tag, *others]


def _words(wordnet: Wordnet, keys: set[str]) -> dict[str, tuple[str, str, str, str]]:
    """Each synset's lemmas, the reference's lemmas, a gloss and the ILI."""
    wanted = ("key", "ili", "concept", "lemmas", "definitions")
    synsets = view_of(wordnet).synsets(keys).values()
    twins: dict[str, Synset] = {}
    if wordnet.reference:
        concepts = {synset.concept for synset in synsets} - {""}
        found = synsets_of(wordnet.reference).filter(concept__among=concepts).only(*wanted)
        twins = {twin.concept: twin for twin in found}
    words = {}
    for synset in synsets:
        twin = twins.get(synset.concept) or Synset()
        borrowed = [f"[{wordnet.reference}] {gloss}" for gloss in twin.definitions]
        gloss = next(iter(synset.definitions + borrowed), "")
        lemmas = LEMMA_SEPARATOR.join(synset.lemmas), LEMMA_SEPARATOR.join(twin.lemmas)
        words[synset.key] = (*lemmas, gloss, synset.ili)
    return words

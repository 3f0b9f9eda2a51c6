"""Candidates, decisions, verdicts and marks with the names of their synsets, for lists."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from lexreview.imports.handover.tracing import Lost
from lexreview.pages.access import Request
from lexreview.pages.paging import Section, section_of
from lexreview.review.changes.change import Change, synsets_in
from lexreview.review.choices import Cause
from lexreview.review.decisions.lookups import placed
from lexreview.review.models import AboutChange, Candidate, Decision, Mark, Verdict
from lexreview.review.verdicts.marks import states_of
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import parts_of_speech
from lexreview.wordnets.words.names import Name, former_name, names_of


@dataclass(frozen=True)
class NamedChange:
    item: Any
    """The candidate, decision or verdict."""
    key: str
    """Of its candidate, in the current release."""
    source: Name
    target: Name | None = None

    @property
    def type(self) -> str:
        """What stands between its synsets: a relation, or else the change's other cells."""
        change = self.item.change
        return " ".join(change.cells[name] for name in change.columns if name not in change.ends)

    @property
    def ends(self) -> list[Name]:
        return [self.source, self.target] if self.target else [self.source]


def named_rows(wordnet: Wordnet, items: Iterable[AboutChange]) -> list[NamedChange]:
    """With today's ids. A synset that could not be followed is named as it was."""
    items = list(items)
    placed(item for item in items if isinstance(item, Verdict))
    now = [item.decision if isinstance(item, Verdict) else item for item in items]
    in_doubt = [each for each in now if isinstance(each, Decision) and each.lost]
    ends = synsets_in(each.change for each in in_doubt)
    present = set(parts_of_speech(wordnet, ends)) if ends else set()
    shown = [_as_shown(item, present) for item in items]
    names = end_names(wordnet, [(change.synsets, lost) for change, lost in shown])
    together = zip(items, now, names, strict=True)
    return [NamedChange(item, current.key, *ends) for item, current, ends in together]


def candidate_rows(wordnet: Wordnet, ids: Sequence[int]) -> list[NamedChange]:
    """In that order, without any that were pruned meanwhile."""
    found = Candidate.objects.in_bulk(list(ids))
    return named_rows(wordnet, (found[pk] for pk in ids if pk in found))


def verdict_rows(verdicts: Iterable[Verdict]) -> dict[int, NamedChange]:
    """Of any wordnets, by id."""
    by_wordnet = defaultdict(list)
    for verdict in verdicts:
        by_wordnet[verdict.wordnet].append(verdict)
    return {row.item.pk: row for each in by_wordnet.items() for row in named_rows(*each)}


def mark_section(request: Request, marks: QuerySet[Mark]) -> Section:
    """Rows of a mark that is not withdrawn, its synset's name and its state; the latest first."""
    listed = marks.filter(withdrawn_at=None).select_related("user", "wordnet__reference")
    section = section_of(request, "marks", listed.order_by("-pk"))
    for wordnet in {mark.wordnet for mark in section.page}:
        here = [mark for mark in section.page if mark.wordnet == wordnet]
        names = (name for [name] in end_names(wordnet, [([m.synset], m.lost) for m in here]))
        section.rows += zip(here, names, states_of(wordnet, here), strict=True)
    section.rows.sort(key=lambda row: -row[0].pk)
    return section


def _as_shown(item: AboutChange, present: set[str]) -> tuple[Change, Lost]:
    if isinstance(item, Verdict):
        decision, given = item.decision, item.retracts_id or item.pk
        if given <= decision.void_until or (decision.cause == Cause.GONE and not decision.lost):
            return item.change, item.ends
        return decision.change, decision.lost if given <= decision.lost_after else None
    # While its ids are there and its own, a decision is about what they name now.
    if isinstance(item, Decision) and (item.is_displaced or not present >= {*item.change.synsets}):
        return item.change, item.lost
    return item.change, None


def end_names(wordnet: Wordnet, places: Sequence[tuple[Sequence[str], Lost]]) -> list[list[Name]]:
    """For each place's ids: the name now or, where the synset was lost, as it was."""
    names = names_of(wordnet, (key for ids, _lost in places for key in ids))
    return [
        [
            former_name(wordnet, key, was["lemmas"]) if was else names[key]
            for key, was in zip(ids, lost or [None] * len(ids), strict=True)
        ]
        for ids, lost in places
    ]

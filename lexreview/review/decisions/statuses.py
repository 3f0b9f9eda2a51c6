"""Whether a candidate is open, decided or moot. Always worked out from the view as it is now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from lexreview.db.prepared import prepared
from lexreview.review.changes.change import Change, Reach, synsets_in
from lexreview.review.changes.kinds import stored_change
from lexreview.review.changes.view import Closeup, View
from lexreview.review.choices import IN_QUEUE, Origin, Outcome, Status
from lexreview.review.decisions.standing_marks import marks_in_force
from lexreview.review.models import CHANGE_COLUMNS, Batch, Candidate, Decision
from lexreview.wordnets.models import Wordnet

# Past these sizes, asking for exactly the affected candidates costs more than it saves.
MOST_CHANGES = 200
MOST_SOURCES = 2000


class Queued(NamedTuple):
    """A candidate, as light as its status allows."""

    key: str
    change: Change
    origin: str
    status: str = ""


def compute_statuses(wordnet: Wordnet, view: View, queued: Sequence[Queued]) -> list[Status]:
    outcomes = dict(_outcomes(wordnet.release_id, [each.key for each in queued]))
    synsets = synsets_in(each.change for each in queued)
    near, marks = Closeup(view, synsets), marks_in_force(wordnet, synsets, view)

    def status_of(candidate: Queued) -> Status:
        outcome = outcomes.get(candidate.key, Outcome.OPEN)
        if outcome not in IN_QUEUE:
            return Status.DECIDED
        is_taken_back = candidate.origin == Origin.PERSON and outcome == Outcome.OPEN
        is_marked = marks and not marks.isdisjoint(candidate.change.closing_marks)
        is_moot = is_taken_back or is_marked or is_settled(candidate, near)
        return Status.MOOT if is_moot else Status.OPEN

    return list(map(status_of, queued))


@prepared
def _outcomes(release: int | None, keys: Iterable[str]) -> QuerySet[Decision, tuple[str, str]]:
    return Decision.objects.filter(release=release, key__among=keys).values_list("key", "outcome")


def is_settled(candidate: Queued, near: Closeup) -> bool:
    """Whether the view implies or forbids it, or a rival has won over the model's guess."""
    if candidate.origin == Origin.MODEL and candidate.change.has_lost(near.view):
        return True
    return candidate.change.check(near) is not None


def refresh_statuses(wordnet: Wordnet, batch: Batch, view: View, stale: Sequence[Queued]) -> None:
    if not (queued := list({each.key: each for each in stale}.values())):
        return
    changed = defaultdict(set)
    for candidate, status in zip(queued, compute_statuses(wordnet, view, queued), strict=True):
        if status != candidate.status:
            changed[status].add(candidate.key)
    for status, keys in changed.items():
        Candidate.objects.filter(batch=batch, key__among=keys).update(status=status)


def affected_by(batch: Batch, changes: Collection[Change], views: Sequence[View]) -> list[Queued]:
    """The candidates that accepting or withdrawing `changes` may make moot, or bring back."""
    if len(changes) > MOST_CHANGES:
        return _queued(_rows(batch))
    reach = Reach()
    for kind in {type(change) for change in changes}:
        kind.widen(reach, [change for change in changes if type(change) is kind], views)
    within, contested = reach.within, reach.contested
    is_small = len(within) - len(reach.hubs) <= MOST_SOURCES
    rows = _rows_from(batch, within) if is_small else _rows_at(batch, reach.hubs)
    near = (r for r in rows if r[_SOURCE] in contested or {r[_SOURCE], r[_TARGET]} <= within)
    return _queued(near) + at_synsets(batch, reach.touching)


def at_synsets(batch: Batch, synsets: Collection[str]) -> list[Queued]:
    return _queued(_rows_at(batch, synsets)) if synsets else []


def with_keys(batch: Batch, keys: Iterable[str]) -> list[Queued]:
    return _queued(_rows_with(batch, keys))


def after_key(batch: Batch, key: str, count: int) -> list[Queued]:
    return _queued(_rows(batch).filter(key__gt=key).order_by("key")[:count])


_COLUMNS = ("key", "origin", "status", *CHANGE_COLUMNS)
_SOURCE, _TARGET = _COLUMNS.index("source"), _COLUMNS.index("target")


def _queued(rows: Iterable[Any]) -> list[Queued]:
    return [
        Queued(key, stored_change(*rest), origin, status) for key, origin, status, *rest in rows
    ]


def _rows(batch: Batch, **lookups: Iterable[str]) -> QuerySet[Candidate, Any]:
    return Candidate.objects.filter(batch=batch, **lookups).values_list(*_COLUMNS)


def _rows_at(batch: Batch, synsets: Collection[str]) -> list[Any]:
    return [*_rows_from(batch, synsets), *_rows(batch, target__among=synsets)]


@prepared
def _rows_with(batch: Batch, keys: Iterable[str]) -> QuerySet[Candidate, Any]:
    return _rows(batch, key__among=keys)


@prepared
def _rows_from(batch: Batch, sources: Iterable[str]) -> QuerySet[Candidate, Any]:
    return _rows(batch, source__among=sources)

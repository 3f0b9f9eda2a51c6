"""Whether a candidate is open, decided or moot. Always recomputed from what is known now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import QuerySet

from lexreview.prepared import prepared
from lexreview.review.choices import IN_QUEUE, MarkKind, Origin, Outcome, Status
from lexreview.review.known import Known
from lexreview.review.models import Batch, Candidate, Decision, Mark
from ntnmodel import rules
from ntnmodel.relations import PARENT_TYPES, Edge

Row = tuple[str, str, str, str, str]
"""A candidate's key, source, type, target and origin."""
Line = tuple[str, str, str, str, str, str]
"""A row, and the status that is stored for it."""

# Past these sizes, asking for exactly the affected candidates costs more than it saves.
MOST_EDGES = 200
MOST_SOURCES = 2000


def compute_statuses(batch: Batch, known: Known, rows: Sequence[Row]) -> list[Status]:
    outcomes = dict(_outcomes([row[0] for row in rows]))
    marks = set(_marks(batch.wordnet_id, {end for row in rows for end in (row[1], row[3])}))
    return [
        _status((source, kind, target), origin, outcomes.get(key, Outcome.OPEN), known, marks)
        for key, source, kind, target, origin in rows
    ]


@prepared
def _outcomes(keys: Iterable[str]) -> QuerySet[Decision, tuple[str, str]]:
    return Decision.objects.filter(key__among=keys).values_list("key", "outcome")


@prepared
def _marks(wordnet: int, synsets: Iterable[str]) -> QuerySet[Mark, tuple[str, str]]:
    standing = Mark.objects.filter(wordnet=wordnet, withdrawn_at=None, synset__among=synsets)
    return standing.filter(kind__in=MarkKind.values).values_list("kind", "synset")


def _status(
    edge: Edge, origin: str, outcome: str, known: Known, marks: set[tuple[str, str]]
) -> Status:
    source, kind, target = edge
    if outcome not in IN_QUEUE:
        return Status.DECIDED
    if origin == Origin.PERSON and outcome == Outcome.OPEN:
        return Status.MOOT  # Whoever added it took it back.
    if (MarkKind.BLOCKED, target) in marks:
        return Status.MOOT
    if kind in PARENT_TYPES and (MarkKind.PARENTLESS, source) in marks:
        return Status.MOOT
    return Status.MOOT if is_settled(edge, origin, known) else Status.OPEN


def is_settled(edge: Edge, origin: str, known: Known) -> bool:
    """Whether known relations imply or forbid a candidate, or one of its rivals has won."""
    if edge[1] in PARENT_TYPES and origin == Origin.MODEL and known.has_accepted_parent(edge[0]):
        return True
    # Parts of speech were checked when it was proposed, and cannot change within a release.
    return rules.check(known.graph, edge, "", "") is not None


def refresh_statuses(batch: Batch, known: Known, lines: Sequence[Line]) -> None:
    lines = list(dict.fromkeys(lines))  # A line may be stale for more than one reason.
    statuses = compute_statuses(batch, known, [line[:5] for line in lines])
    changed = defaultdict(set)
    for line, status in zip(lines, statuses, strict=True):
        if status != line[5]:
            changed[status].add(line[0])
    for status, keys in changed.items():
        Candidate.objects.filter(batch=batch, key__among=keys).update(status=status)


def affected_lines(
    batch: Batch, edges: Collection[Edge], graphs: Iterable[rules.Graph]
) -> list[Line]:
    """The candidates that knowing or forgetting `edges` may make moot, or bring back.

    Such a candidate is a rival parent, or leads from below an edge to above it, or the other way.
    """
    if len(edges) > MOST_EDGES:
        return all_lines(batch)
    above, below = {end for source, _, target in edges for end in (source, target)}, set[str]()
    for graph in graphs:
        for source, kind, target in edges:
            above.update(graph.ancestors(target, rules.chain_types(kind)))
            below.update(graph.descendants(source, rules.chain_types(kind)))
    near, placed = above | below, {source for source, kind, _ in edges if kind in PARENT_TYPES}
    found = _lines_from(batch, near) if len(below) <= MOST_SOURCES else lines_at(batch, above)
    return [
        (key, source, kind, target, origin, status)
        for key, source, kind, target, origin, status in found
        if (source in near and target in near) or (source in placed and kind in PARENT_TYPES)
    ]


def _lines(batch: Batch, **lookups: Iterable[str]) -> QuerySet[Candidate, Line]:
    candidates = Candidate.objects.filter(batch=batch, **lookups)
    return candidates.values_list("key", "source", "type", "target", "origin", "status")


def all_lines(batch: Batch) -> list[Line]:
    return list(_lines(batch))


def lines_at(batch: Batch, synsets: Collection[str]) -> list[Line]:
    """With one of `synsets` at either end."""
    return [*_lines_from(batch, synsets), *_lines(batch, target__among=synsets)]


@prepared
def lines_with_keys(batch: Batch, keys: Iterable[str]) -> QuerySet[Candidate, Line]:
    return _lines(batch, key__among=keys)


@prepared
def _lines_from(batch: Batch, sources: Iterable[str]) -> QuerySet[Candidate, Line]:
    return _lines(batch, source__among=sources)

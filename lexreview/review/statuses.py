"""Whether a candidate is open, decided or moot. Always recomputed from what is known now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import QuerySet

from lexreview.prepared import prepared
from lexreview.review.choices import IN_QUEUE, MarkKind, Origin, Outcome, Status
from lexreview.review.known import Known
from lexreview.review.models import Batch, Candidate, Decision
from lexreview.review.standing_marks import marks_in_force
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.senses import stated_between_senses
from lexreview.wordnets.synsets import parts_of_speech
from ntnmodel import rules
from ntnmodel.definitions import loop_types, may_join
from ntnmodel.relations import PARENT_TYPES, Edge

Row = tuple[str, str, str, str, str]
"""A candidate's key, source, type, target and origin."""
Line = tuple[str, str, str, str, str, str]
"""A row, and the status that is stored for it."""

# Past these sizes, asking for exactly the affected candidates costs more than it saves.
MOST_EDGES = 200
MOST_SOURCES = 2000


def compute_statuses(wordnet: Wordnet, known: Known, rows: Sequence[Row]) -> list[Status]:
    outcomes = dict(_outcomes(wordnet.release_id, [row[0] for row in rows]))
    marks = marks_in_force(wordnet, {end for row in rows for end in (row[1], row[3])}, known)
    found = {
        row[1:4]: _status(row[1:4], row[4], outcomes.get(row[0], Outcome.OPEN), known, marks)
        for row in rows
    }
    still_open = [edge for edge, status in found.items() if status == Status.OPEN]
    found |= dict.fromkeys(_ruled_out_by_release(wordnet, still_open), Status.MOOT)
    return [found[row[1:4]] for row in rows]


def _ruled_out_by_release(wordnet: Wordnet, edges: Sequence[Edge]) -> set[Edge]:
    """What the graph alone does not show."""
    if not edges:
        return set()
    pos = parts_of_speech(wordnet, (end for edge in edges for end in edge[::2]))
    unfit = {e for e in edges if not may_join(e[1], pos.get(e[0], ""), pos.get(e[2], ""))}
    return unfit | stated_between_senses(wordnet, edges)


@prepared
def _outcomes(release: int | None, keys: Iterable[str]) -> QuerySet[Decision, tuple[str, str]]:
    return Decision.objects.filter(release=release, key__among=keys).values_list("key", "outcome")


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
    return rules.check(known.graph, edge, "", "") is not None


def refresh_statuses(wordnet: Wordnet, batch: Batch, known: Known, lines: Sequence[Line]) -> None:
    if not lines:
        return
    lines = list(dict.fromkeys(lines))  # A line may be stale for more than one reason.
    statuses = compute_statuses(wordnet, known, [line[:5] for line in lines])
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

    Such a candidate is a rival parent, or leads from below an edge to above it, or the other way;
    or it would give an instance a child, or make a parent an instance.
    """
    if len(edges) > MOST_EDGES:
        return all_lines(batch)
    above, below = {end for source, _, target in edges for end in (source, target)}, set[str]()
    for graph in graphs:
        for source, kind, target in edges:
            above.update(graph.ancestors(target, loop_types(kind)))
            below.update(graph.descendants(source, loop_types(kind)))
    near = above | below
    placed = {end for edge in edges if edge[1] in PARENT_TYPES for end in edge[::2]}
    found = _lines_from(batch, near) if len(below) <= MOST_SOURCES else lines_at(batch, above)
    instances = {source for source, kind, _ in edges if kind == "instance_hypernym"}
    return (lines_at(batch, instances) if instances else []) + [
        (key, source, kind, target, origin, status)
        for key, source, kind, target, origin, status in found
        if (source in near and target in near) or (source in placed and kind in PARENT_TYPES)
    ]


def _lines(batch: Batch, **lookups: Iterable[str]) -> QuerySet[Candidate, Line]:
    candidates = Candidate.objects.filter(batch=batch, **lookups)
    return candidates.values_list("key", "source", "type", "target", "origin", "status")


def all_lines(batch: Batch) -> list[Line]:
    return list(_lines(batch))


def lines_after(batch: Batch, key: str, count: int) -> list[Line]:
    return list(_lines(batch).filter(key__gt=key).order_by("key")[:count])


def lines_at(batch: Batch, synsets: Collection[str]) -> list[Line]:
    """With one of `synsets` at either end."""
    return [*_lines_from(batch, synsets), *_lines(batch, target__among=synsets)]


@prepared
def lines_with_keys(batch: Batch, keys: Iterable[str]) -> QuerySet[Candidate, Line]:
    return _lines(batch, key__among=keys)


@prepared
def _lines_from(batch: Batch, sources: Iterable[str]) -> QuerySet[Candidate, Line]:
    return _lines(batch, source__among=sources)

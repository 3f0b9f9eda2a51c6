"""Whether a candidate is open, decided or moot. Always recomputed from what is known now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import QuerySet

from lexreview.review.choices import IN_QUEUE, MarkKind, Origin, Outcome, Status
from lexreview.review.known import Known
from lexreview.review.models import Batch, Candidate, Decision
from lexreview.wordnets.models import Wordnet
from ntnmodel import rules
from ntnmodel.relations import PARENT_TYPES, Edge

Row = tuple[str, str, str, str, str]
"""A candidate's key, source, type, target and origin."""

# Past these sizes, asking for exactly the affected candidates costs more than it saves.
MOST_EDGES = 200
MOST_SOURCES = 2000


def compute_statuses(wordnet: Wordnet, known: Known, rows: Sequence[Row]) -> list[Status]:
    decisions = Decision.objects.filter(key__among=[row[0] for row in rows])
    outcomes = dict(decisions.values_list("key", "outcome"))
    marks = set(wordnet.marks.filter(withdrawn_at=None).values_list("kind", "synset"))
    return [
        _status((source, kind, target), origin, outcomes.get(key, Outcome.OPEN), known, marks)
        for key, source, kind, target, origin in rows
    ]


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


def refresh_statuses(wordnet: Wordnet, known: Known, candidates: QuerySet[Candidate]) -> None:
    rows = list(candidates.values_list("key", "source", "type", "target", "origin", "status"))
    statuses = compute_statuses(wordnet, known, [row[:5] for row in rows])
    changed = defaultdict(list)
    for row, status in zip(rows, statuses, strict=True):
        if status != row[5]:
            changed[status].append(row[0])
    for status, keys in changed.items():
        candidates.filter(key__among=keys).update(status=status)


def affected_candidates(
    batch: Batch, edges: Collection[Edge], graphs: Iterable[rules.Graph]
) -> list[QuerySet[Candidate]]:
    """The candidates that knowing or forgetting `edges` may make moot, or bring back.

    Such a candidate leads from below an edge to above it, or from above it to below.
    """
    if len(edges) > MOST_EDGES:
        return [batch.candidates.all()]
    sources = {end for source, _, target in edges for end in (source, target)}
    above, below = set(sources), set[str]()
    for graph in graphs:
        for source, kind, target in edges:
            above.update(graph.ancestors(target, rules.chain_types(kind)))
            below.update(graph.descendants(source, rules.chain_types(kind)))
    if len(below) <= MOST_SOURCES:
        return [batch.candidates.filter(source__among=above | below)]
    return [batch.candidates.filter(**{end: above}) for end in ("source__among", "target__among")]


def marked_candidates(batch: Batch, synsets: Collection[str]) -> list[QuerySet[Candidate]]:
    return [batch.candidates.filter(**{end: synsets}) for end in ("source__among", "target__among")]

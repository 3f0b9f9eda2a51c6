"""What accepting a candidate would do to the hierarchy and to the queue."""

from collections.abc import Sequence
from dataclasses import dataclass

from lexreview.review.changes.add_relation import AddRelation
from lexreview.review.changes.change import synsets_in
from lexreview.review.changes.view import Closeup, View
from lexreview.review.choices import Status
from lexreview.review.decisions import statuses
from lexreview.review.models import Batch
from ntnmodel.relations.rules import Graph, chain_types
from ntnmodel.relations.types import PARENT_TYPES, Edge


@dataclass(frozen=True)
class Effects:
    ancestors_gained: list[str]
    """Nearest first."""
    made_redundant: list[Edge]
    candidates_settled: int


def effects_of_accepting(
    view: View, batch: Batch | None, changes: Sequence[AddRelation]
) -> list[Effects]:
    """Of accepting each of `changes` alone."""
    affected = statuses.affected_by(batch, changes, [view]) if batch else []
    nearby = {candidate for candidate in affected if candidate.status == Status.OPEN}
    near, effects = Closeup(view.trial(), synsets_in(each.change for each in nearby)), []
    for change in changes:
        change.apply(near.view)
        settled = sum(statuses.is_settled(each, near) for each in nearby if each.change != change)
        if not change.is_accepted(view):
            change.withdraw(near.view)
        gained = _ancestors_gained(view.graph, change.edge)
        effects.append(Effects(gained, _made_redundant(view.graph, change.edge), settled))
    return effects


def _above(graph: Graph, edge: Edge) -> list[str]:
    kinds = chain_types(edge[1])
    return [edge[2], *graph.ancestors(edge[2], kinds)] if kinds else []


def _ancestors_gained(graph: Graph, edge: Edge) -> list[str]:
    had, is_parent = graph.ancestors(edge[0]), edge[1] in PARENT_TYPES
    return [ancestor for ancestor in _above(graph, edge) if is_parent and ancestor not in had]


def _made_redundant(graph: Graph, edge: Edge) -> list[Edge]:
    kinds = chain_types(edge[1])
    below = {edge[0], *graph.descendants(edge[0], kinds)}
    return [
        (child, kind, ancestor)
        for ancestor in _above(graph, edge)
        for kind, child in graph.incoming(ancestor)
        if child in below and kind in kinds and (child, kind, ancestor) != edge
    ]

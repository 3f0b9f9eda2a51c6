"""What accepting a candidate would do to the hierarchy and to the queue."""

from collections.abc import Sequence
from dataclasses import dataclass

from lexreview.review import statuses
from lexreview.review.choices import Status
from lexreview.review.known import Known
from lexreview.review.models import Batch
from ntnmodel.relations import PARENT_TYPES, Edge
from ntnmodel.rules import Graph, chain_types


@dataclass(frozen=True)
class Effects:
    ancestors_gained: list[str]
    """Nearest first."""
    made_redundant: list[Edge]
    candidates_settled: int


def effects_of_accepting(known: Known, batch: Batch | None, edges: Sequence[Edge]) -> list[Effects]:
    """Of accepting each of `edges` alone."""
    lines = statuses.affected_lines(batch, edges, [known.graph]) if batch else []
    nearby = {(line[1:4], line[4]) for line in lines if line[5] == Status.OPEN}
    trial, effects = known.trial(), []
    for edge in edges:
        trial.set_accepted(edge, True)
        settled = sum(statuses.is_settled(*row, trial) for row in nearby if row[0] != edge)
        trial.set_accepted(edge, edge in known.graph)
        gained = _ancestors_gained(known.graph, edge)
        effects.append(Effects(gained, _made_redundant(known.graph, edge), settled))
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

"""A run's cases on the permanent held-out share, beside copying and the previous model."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import PARENT, ConceptIndex
from ntnmodel.proposers.copied import CopyScorer
from ntnmodel.ranking.calibration import log_odds
from ntnmodel.ranking.feedback import Feedback
from ntnmodel.ranking.finder import PoolFinder
from ntnmodel.ranking.model import Scored
from ntnmodel.records import Proposal
from ntnmodel.relations.types import Edge, canonical
from ntnmodel.run import metrics
from ntnmodel.run.metrics import Case

Cases = dict[str, Case]
_Keyed = Iterator[tuple[str, Case]]


@dataclass
class HeldOutRecord:
    """What a model said of the held-out share. By this, models of any settings compare."""

    cases: Cases = field(default_factory=dict)
    offered: dict[str, float] = field(default_factory=dict)
    """Its confidence in the held-out pairs that it proposed, which may be decided later."""

    def note_offered(self, index: ConceptIndex, wordnet: int, proposals: list[Proposal]) -> None:
        for each in compress(proposals, index.for_evaluation(*index.ends(wordnet, proposals))):
            self.offered[_key(each.wordnet, each.edge)] = each.confidence or 0.0

    def on(self, cases: Cases) -> Cases:
        """Its own results on those of `cases` that it has met."""
        known = {key: case.confidence for key, case in self.cases.items()} | self.offered
        return {
            key: self.cases[key] if case.rank is not None else case._replace(confidence=known[key])
            for key, case in cases.items()
            if key in known
        }


def compare(cases: Cases, previous: HeldOutRecord) -> tuple[list[dict[str, Any]], str]:
    """The rows of figures, and why this run is clearly worse than the previous one, if it is."""
    earlier = previous.on(cases)
    rows = metrics.table("this run", cases.values()) + metrics.table("previous", earlier.values())
    rows += metrics.table("copying", map(_by_copying, cases.values()))
    return rows, metrics.regression(cases, earlier)


def _by_copying(case: Case) -> Case:
    """It is certain of its own candidates, and cannot find what every wordnet has lost."""
    if case.rank is None:
        return case._replace(confidence=float(case.origin != "model"))
    return case._replace(rank=0, confidence=0.0, right=False)


def evaluate(feedback: Feedback, finder: PoolFinder, copies: CopyScorer) -> _Keyed:
    """`finder` sees the graph in which the held-out share is hidden."""
    model, index, truth = feedback.model, finder.index, ConceptGraph.whole(finder.index)
    for wordnet in index.reviewed:
        name = index.lexicons[wordnet].id
        for family in model.families(index):
            rows = finder.orphans(wordnet) if family == PARENT else index.rows[wordnet]
            answers = (each.answers(wordnet, family, rows) for each in (truth, finder.graph))
            lost = rows[matrices.degrees(matrices.without(*answers)) > 0]
            for pools in finder.pools(wordnet, family, lost):
                yield from _hidden_relations(name, model.score(pools), feedback, truth)
            decided = feedback.lessons.sources(wordnet, family, held_out=True)
            for pools in finder.pools(wordnet, family, decided):
                yield from _model_decisions(name, model.score(pools), feedback)
        proposals, accepted = copies.decided(wordnet, held_out=True)
        for each, right in zip(copies.score(wordnet, proposals), accepted, strict=True):
            yield _decision(name, each.edge, each.origin, each.confidence or 0, right)


def _hidden_relations(name: str, scored: Scored, feedback: Feedback, truth: ConceptGraph) -> _Keyed:
    pools, kind = scored.pools, truth.index.families[scored.pools.family]
    odds = log_odds(scored.if_lost) + feedback.shift(pools, log_odds(scored.confidence))
    order = np.argsort(-np.where(pools.present, odds, -np.inf), axis=1, kind="stable")
    for at, right in enumerate(np.take_along_axis(pools.found_in(truth), order, axis=1)):
        rank = int(right.argmax()) + 1 if right.any() else 0
        confidence = round(float(scored.if_lost[at, order[at, 0]]), 4)
        key = f"{name} {truth.index.synsets[pools.sources[at]].id} {kind}"
        yield key, Case(name, kind, "model", rank, confidence, rank == 1)


def _model_decisions(name: str, scored: Scored, feedback: Feedback) -> _Keyed:
    pools, index, confidence = scored.pools, scored.pools.graph.index, feedback.confidence(scored)
    decided, accepted = feedback.lessons.answers(pools, held_out=True)
    for at, rival in np.argwhere(decided):
        source, target = index.synsets[pools.sources[at]], index.synsets[pools.targets[at, rival]]
        edge = canonical(source.id, index.families[pools.family], target.id)
        yield _decision(name, edge, "model", confidence[at, rival], accepted[at, rival])


def _decision(name: str, edge: Edge, origin: str, chance: float, right: bool) -> tuple[str, Case]:
    case = Case(name, _family_name(edge), origin, None, round(float(chance), 4), bool(right))
    return _key(name, edge), case


def _family_name(edge: Edge) -> str:
    return edge[1].removeprefix("instance_")


def _key(wordnet: str, edge: Edge) -> str:
    return f"{wordnet} {edge[0]} {_family_name(edge)} {edge[2]}"

"""A run's cases on the permanent held-out share, beside copying and the previous model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ntnmodel import matrices, metrics
from ntnmodel.calibration import log_odds
from ntnmodel.feedback import Judge
from ntnmodel.joins import Joins
from ntnmodel.metrics import Case
from ntnmodel.model import Model, Scored, is_right
from ntnmodel.pools import Scout
from ntnmodel.records import Proposal
from ntnmodel.relations import Edge, canonical
from ntnmodel.space import PARENT, Space
from ntnmodel.view import View

Cases = dict[str, Case]


@dataclass
class Record:
    """What a model said of the held-out share. By this, models of any settings compare."""

    cases: Cases = field(default_factory=dict)
    offered: dict[str, float] = field(default_factory=dict)
    """Its confidence in the held-out pairs that it proposed, which may be decided later."""

    def on(self, cases: Cases) -> Cases:
        """Its own results on those of `cases` that it has met."""
        known = {key: case.confidence for key, case in self.cases.items()} | self.offered
        return {
            key: self.cases[key] if case.rank is not None else case._replace(confidence=known[key])
            for key, case in cases.items()
            if key in known
        }


@dataclass
class Results:
    cases: Cases
    copying: Cases

    def record(self, space: Space, proposals: Sequence[Proposal]) -> Record:
        return Record(self.cases, dict(_held_out(space, proposals)))

    def rows(self, previous: Record | None) -> list[dict[str, Any]]:
        earlier = previous.on(self.cases) if previous else {}
        scorers = {"this run": self.cases, "previous": earlier, "copying": self.copying}
        return [
            row for name, cases in scorers.items() for row in metrics.table(name, cases.values())
        ]

    def regression(self, previous: Record | None) -> str:
        return metrics.regression(self.cases, previous.on(self.cases)) if previous else ""


class Evaluation:
    def __init__(self, model: Model, judge: Judge, scout: Scout, joins: Joins) -> None:
        """`scout` sees the view in which the held-out share is hidden."""
        self.model, self.judge, self.scout, self.space = model, judge, scout, scout.space
        self.truth = View.whole(self.space)
        self.cases: Cases = {}
        self.copying: Cases = {}
        for wordnet in self.space.reviewed:
            for family in model.families(self.space.families):
                self._hidden_relations(wordnet, family)
                self._model_decisions(wordnet, family)
            proposals, answers = joins.decided(wordnet, held_out=True)
            for each, right in zip(joins.score(wordnet, proposals), answers, strict=True):
                self._decision(wordnet, each.edge, each.origin, each.confidence or 0, right)

    def _scored(self, wordnet: int, family: int, sources: np.ndarray) -> Iterator[Scored]:
        for pools in self.scout.pools(wordnet, family, sources):
            yield self.model.score(self.scout, pools)

    def _hidden_relations(self, wordnet: int, family: int) -> None:
        view = self.scout.view
        rows = self.scout.orphans(wordnet) if family == PARENT else self.space.rows[wordnet]
        answers = self.truth.answers(wordnet, family, rows)
        lost = matrices.degrees(matrices.without(answers, view.answers(wordnet, family, rows))) > 0
        for scored in self._scored(wordnet, family, rows[lost]):
            pools, right = scored.pools, is_right(self.truth, scored.pools)
            shift = self.judge.shift(scored, view, log_odds(scored.confidence))
            odds = np.where(pools.present, log_odds(scored.if_lost) + shift, -np.inf)
            order = np.argsort(-odds, axis=1, kind="stable")
            for at, source in enumerate(pools.sources):
                hits = np.flatnonzero(right[at, order[at]])
                rank = int(hits[0]) + 1 if len(hits) else 0
                name, kind = self.space.lexicons[wordnet].id, self.space.families[family]
                key = f"{name} {self.space.synsets[source].id} {kind}"
                confidence = round(float(scored.if_lost[at, order[at, 0]]), 4)
                self.cases[key] = Case(name, kind, "model", rank, confidence, rank == 1)
                # A case is a relation that this view does not give, and a join sees no more.
                self.copying[key] = Case(name, kind, "model", 0, 0.0, False)

    def _model_decisions(self, wordnet: int, family: int) -> None:
        lessons, synsets = self.judge.lessons, self.space.synsets
        for scored in self._scored(
            wordnet, family, lessons.sources(wordnet, family, held_out=True)
        ):
            pools, accepted = scored.pools, lessons.among(lessons.accepted, scored)
            decided = accepted | lessons.among(lessons.refused, scored)
            decided &= self.space.for_evaluation(pools.sources[:, None], pools.targets)
            confidence = self.judge.confidence(scored, self.scout.view)
            for at, rival in zip(*np.nonzero(decided), strict=True):
                source, target = synsets[pools.sources[at]], synsets[pools.targets[at, rival]]
                edge = canonical(source.id, self.space.families[family], target.id)
                self._decision(wordnet, edge, "model", confidence[at, rival], accepted[at, rival])

    def _decision(
        self, wordnet: int, edge: Edge, origin: str, confidence: float, right: bool
    ) -> None:
        name = self.space.lexicons[wordnet].id
        case = Case(
            name, _family_name(edge), origin, None, round(float(confidence), 4), bool(right)
        )
        self.cases[_key(name, edge)] = case
        self.copying[_key(name, edge)] = case._replace(confidence=float(origin != "model"))

    def results(self) -> Results:
        return Results(self.cases, self.copying)


def _held_out(space: Space, proposals: Sequence[Proposal]) -> Iterator[tuple[str, float]]:
    rows = {
        lexicon.id: row_of for lexicon, row_of in zip(space.lexicons, space.row_of, strict=True)
    }
    ends = [
        (rows[each.wordnet][each.edge[0]], rows[each.wordnet][each.edge[2]]) for each in proposals
    ]
    for at in np.flatnonzero(space.for_evaluation(*np.array(ends, int).reshape(-1, 2).T)).tolist():
        yield _key(proposals[at].wordnet, proposals[at].edge), proposals[at].confidence or 0.0


def _family_name(edge: Edge) -> str:
    return edge[1].removeprefix("instance_")


def _key(wordnet: str, edge: Edge) -> str:
    return f"{wordnet} {edge[0]} {_family_name(edge)} {edge[2]}"

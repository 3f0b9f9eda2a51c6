"""From scored pools and joins to the candidates of one wordnet."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ntnmodel.copying import one_per_pair, open_ones
from ntnmodel.evidence import Explainer
from ntnmodel.feedback import Judge
from ntnmodel.joins import Joins
from ntnmodel.model import Model, Scored
from ntnmodel.pools import Scout
from ntnmodel.records import Proposal
from ntnmodel.relations import PARENT_TYPES, Edge, canonical
from ntnmodel.settings import Settings
from ntnmodel.space import NOUN, PARENT, VERB
from ntnmodel.stages import Report

_MIN_RIVALS, _FURTHER_RIVAL = 3, 0.02
_TURNED = 0.9
"""The confidence in a relation that a lexicographer said runs the other way."""


class Proposer:
    def __init__(
        self, model: Model, judge: Judge, scout: Scout, settings: Settings, wordnet: int
    ) -> None:
        self.model, self.judge, self.scout, self.settings = model, judge, scout, settings
        self.space, self.wordnet = scout.space, wordnet
        self.lexicon = self.space.lexicons[wordnet]
        self._too_general: dict[str, set[str]] = {}
        for decision in self.lexicon.wordnet.decisions:
            if decision.reason == "too_general" and decision.edge[1] in PARENT_TYPES:
                self._too_general.setdefault(decision.edge[0], set()).add(decision.edge[2])

    def propose(self, joins: Joins, report: Report) -> list[Proposal]:
        """Best first. Where a join and the model have the same pair, the join's candidate stands."""
        joined = joins.score(self.wordnet, open_ones(self.lexicon, joins.found[self.wordnet]))
        joined = [
            each
            for each in joined
            if self._is_rival(each.edge) or _confidence(each) >= self.settings.floor
        ]
        found = list(self._turned())
        families = self.model.families(self.space.families)
        for done, family in enumerate(families):
            report(done / len(families))
            sources = (
                self._orphans(joined)
                if family == PARENT
                else self.scout.promising(self.wordnet, family)
            )
            explainer = Explainer(self.scout, self.wordnet, family)
            for pools in self.scout.pools(self.wordnet, family, sources):
                found += self._choose(self.model.score(self.scout, pools), explainer)
        proposals = one_per_pair([*joined, *sorted(found, key=_confidence, reverse=True)])
        return sorted(proposals, key=_confidence, reverse=True)

    def _is_rival(self, edge: Edge) -> bool:
        return edge[1] in PARENT_TYPES and not self.lexicon.known.parents(edge[0])

    def _orphans(self, joined: list[Proposal]) -> np.ndarray:
        """Nouns and verbs with no parent, and none on offer from another wordnet."""
        served = {each.edge[0] for each in joined if each.edge[1] in PARENT_TYPES}
        served |= self.lexicon.wordnet.parentless
        rows = [
            row
            for key, row in self.space.row_of[self.wordnet].items()
            if self.space.pos[row] in (NOUN, VERB)
            and key not in served
            and not self.lexicon.known.parents(key)
        ]
        return np.array(rows, int)

    def _turned(self) -> Iterator[Proposal]:
        for decision in self.lexicon.wordnet.decisions:
            source, kind, target = decision.edge
            edge = canonical(target, kind, source)
            if decision.reason == "reversed" and self.lexicon.allows(edge):
                yield Proposal(self.lexicon.id, edge, "model", _TURNED, {"reversed": True})

    def _choose(self, scored: Scored, explainer: Explainer) -> Iterator[Proposal]:
        pools, lessons = scored.pools, self.judge.lessons
        confidence = self.judge.confidence(scored, self.scout.view)
        is_open = pools.present & ~lessons.among(lessons.refused, scored)
        if pools.family != PARENT:
            is_open &= confidence >= self.settings.floor
        for at in np.flatnonzero(is_open.any(1)):
            order = np.argsort(-confidence[at], kind="stable")
            edges = ((rival, self._edge(scored, at, rival)) for rival in order[is_open[at, order]])
            allowed = ((rival, edge) for rival, edge in edges if self._allows(edge))
            for place, (rival, edge) in enumerate(islice(allowed, self.settings.rivals)):
                chance = float(confidence[at, rival])
                if place >= _MIN_RIVALS and chance < _FURTHER_RIVAL:
                    break
                rank = int(pools.ntn_rank[at, rival])
                evidence = explainer.explain(pools.sources[at], pools.targets[at, rival], rank)
                yield Proposal(self.lexicon.id, edge, "model", round(chance, 4), evidence)

    def _edge(self, scored: Scored, at: int, rival: int) -> Edge:
        pools, synsets = scored.pools, self.space.synsets
        is_instance = scored.instance[at, rival] > 0.5
        kind = "instance_hypernym" if is_instance else self.space.families[pools.family]
        return canonical(synsets[pools.sources[at]].id, kind, synsets[pools.targets[at, rival]].id)

    def _allows(self, edge: Edge) -> bool:
        """Above a parent that was too general, any other is more so."""
        source, kind, target = edge
        general = self._too_general.get(source, ()) if kind in PARENT_TYPES else ()
        too_high = any(target in self.lexicon.known.ancestors(each) for each in general)
        return not too_high and self.lexicon.allows(edge)


def _confidence(proposal: Proposal) -> float:
    return proposal.confidence or 0.0

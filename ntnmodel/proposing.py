"""From scored pools and joins to the candidates of one wordnet."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ntnmodel.copying import open_ones, pair_of
from ntnmodel.definitions import may_join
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

_MIN_RIVALS, _SPARE_RIVALS, _FURTHER_RIVAL = 3, 4, 0.02
_TURNED = 0.9
"""The confidence in a relation that a lexicographer said runs the other way."""


class _Offer(NamedTuple):
    confidence: float
    family: int
    source: int
    target: int
    is_instance: bool
    ntn_rank: int


class Proposer:
    def __init__(
        self, model: Model, judge: Judge, scout: Scout, settings: Settings, wordnet: int
    ) -> None:
        self.model, self.judge, self.scout, self.settings = model, judge, scout, settings
        self.space, self.wordnet = scout.space, wordnet
        self.lexicon = self.space.lexicons[wordnet]
        self._too_high: dict[str, set[str]] = defaultdict(set)
        """Above a parent that was too general, any other is more so."""
        for decision in self.lexicon.wordnet.decisions:
            source, kind, target = decision.edge
            if decision.reason == "too_general" and kind in PARENT_TYPES:
                self._too_high[source].update(self.lexicon.known.ancestors(target))

    def propose(self, joins: Joins, report: Report) -> list[Proposal]:
        """Best first."""
        joined = joins.score(self.wordnet, open_ones(self.lexicon, joins.found[self.wordnet]))
        joined = [each for each in joined if self._is_worth_keeping(each)]
        offers: list[_Offer] = []
        families = self.model.families(self.space.families)
        for done, family in enumerate(families):
            report(done / len(families))
            is_parent = family == PARENT
            rows = (
                self._orphans(joined) if is_parent else self.scout.promising(self.wordnet, family)
            )
            for pools in self.scout.pools(self.wordnet, family, rows):
                offers += self._offers(self.model.score(self.scout, pools))
        taken = {pair_of(each.edge) for each in joined}
        certain = joined + [each for each in self._turned() if pair_of(each.edge) not in taken]
        proposals = [*certain, *self._choose(offers, certain)]
        return sorted(proposals, key=lambda each: -(each.confidence or 0))

    def _is_worth_keeping(self, joined: Proposal) -> bool:
        source, kind, _ = joined.edge
        is_rival = kind in PARENT_TYPES and not self.lexicon.known.parents(source)
        return is_rival or (joined.confidence or 0) >= self.settings.floor

    def _orphans(self, joined: list[Proposal]) -> np.ndarray:
        """Nouns and verbs with no parent, and none on offer from another wordnet."""
        served = {each.edge[0] for each in joined if each.edge[1] in PARENT_TYPES}
        served |= self.lexicon.wordnet.parentless
        rows = self.space.rows[self.wordnet]
        rows = rows[np.isin(self.space.pos[rows], (NOUN, VERB))]
        keys = (self.space.synsets[row].id for row in rows.tolist())
        lacking = [key not in served and not self.lexicon.known.parents(key) for key in keys]
        return rows[np.array(lacking, bool)]

    def _turned(self) -> Iterator[Proposal]:
        for decision in self.lexicon.wordnet.decisions:
            source, kind, target = decision.edge
            edge = canonical(target, kind, source)
            if decision.reason == "reversed" and self.lexicon.allows(edge):
                yield Proposal(self.lexicon.id, edge, "model", _TURNED, {"reversed": True})

    def _offers(self, scored: Scored) -> Iterator[_Offer]:
        pools, lessons = scored.pools, self.judge.lessons
        confidence = self.judge.confidence(scored, self.scout.view)
        is_open = pools.present & ~lessons.among(lessons.refused, scored)
        if pools.family != PARENT:
            is_open &= confidence >= self.settings.floor
        places = np.argsort(np.argsort(np.where(is_open, -confidence, 1), kind="stable"))
        chosen = np.nonzero(is_open & (places < self.settings.rivals + _SPARE_RIVALS))
        columns = (
            confidence[chosen],
            np.full(len(chosen[0]), pools.family),
            pools.sources[chosen[0]],
            pools.targets[chosen],
            scored.instance[chosen] > 0.5,
            pools.ntn_rank[chosen],
        )
        return map(_Offer, *(column.tolist() for column in columns))

    def _choose(self, offers: list[_Offer], earlier: list[Proposal]) -> Iterator[Proposal]:
        """Two synsets get one candidate between them: the likeliest type and direction."""
        taken = {frozenset(each.edge[::2]) for each in earlier}
        counts: Counter[tuple[int, int]] = Counter()
        explainer = cache(lambda family: Explainer(self.scout, self.wordnet, family))
        for offer in sorted(offers, reverse=True):
            enough = self.settings.rivals if offer.confidence >= _FURTHER_RIVAL else _MIN_RIVALS
            if counts[offer.family, offer.source] >= enough:
                continue
            edge = self._edge(offer)
            if frozenset(edge[::2]) not in taken and self._allows(edge):
                taken.add(frozenset(edge[::2]))
                counts[offer.family, offer.source] += 1
                why = explainer(offer.family).explain(offer.source, offer.target, offer.ntn_rank)
                yield Proposal(self.lexicon.id, edge, "model", round(offer.confidence, 4), why)

    def _edge(self, offer: _Offer) -> Edge:
        source, target = self.space.synsets[offer.source], self.space.synsets[offer.target]
        # The parent may be right even where the rules say that this is no instance.
        is_instance = (
            offer.is_instance
            and may_join("instance_hypernym", source.pos, target.pos)
            and not self.lexicon.known.children(source.id)
        )
        kind = "instance_hypernym" if is_instance else self.space.families[offer.family]
        return canonical(source.id, kind, target.id)

    def _allows(self, edge: Edge) -> bool:
        source, kind, target = edge
        too_high = kind in PARENT_TYPES and target in self._too_high.get(source, ())
        return not too_high and self.lexicon.allows(edge)

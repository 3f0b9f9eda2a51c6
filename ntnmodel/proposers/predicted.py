"""The relations that the model predicts for one wordnet: the best rivals of each pool."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ntnmodel.concepts.index import NOUN, PARENT, VERB
from ntnmodel.proposers.explanation import Explainer
from ntnmodel.ranking.feedback import Feedback
from ntnmodel.ranking.finder import PoolFinder
from ntnmodel.ranking.model import Scored
from ntnmodel.records import Proposal, Report
from ntnmodel.relations.definitions import may_join
from ntnmodel.relations.types import PARENT_TYPES, Edge, canonical
from ntnmodel.settings import Settings

_MIN_RIVALS = 3
_FURTHER_RIVAL = 0.02
"""The least confidence of a rival beyond those."""
_SPARE_RIVALS = 4


class _Rival(NamedTuple):
    confidence: float
    family: int
    source: int
    target: int
    is_instance: bool
    ntn_rank: int


class Predictor:
    def __init__(
        self, feedback: Feedback, finder: PoolFinder, settings: Settings, wordnet: int
    ) -> None:
        self.feedback, self.finder, self.settings = feedback, finder, settings
        self.index, self.wordnet = finder.index, wordnet
        self.lexicon = self.index.lexicons[wordnet]
        self._too_high: dict[str, set[str]] = defaultdict(set)
        """Above a parent that was too general, any other is more so."""
        for decision in self.lexicon.wordnet.decisions:
            source, kind, target = decision.edge
            if decision.reason == "too_general" and kind in PARENT_TYPES:
                self._too_high[source].update(self.lexicon.known.ancestors(target))

    def propose(self, earlier: list[Proposal], report: Report) -> Iterator[Proposal]:
        model, finder, rivals = self.feedback.model, self.finder, list[_Rival]()
        families = model.families(self.index)
        for done, family in enumerate(families):
            report(done / len(families))
            is_parent = family == PARENT
            rows = self._orphans(earlier) if is_parent else finder.promising(self.wordnet, family)
            for pools in finder.pools(self.wordnet, family, rows):
                rivals += self._rivals(model.score(pools))
        return self._choose(rivals, earlier)

    def _orphans(self, earlier: list[Proposal]) -> np.ndarray:
        """Nouns and verbs with no parent, and none on offer from another wordnet."""
        copied = (each.edge for each in earlier if each.origin != "model")
        served = {source for source, kind, _ in copied if kind in PARENT_TYPES}
        served |= self.lexicon.wordnet.parentless
        rows = self.index.rows[self.wordnet]
        rows = rows[np.isin(self.index.pos[rows], (NOUN, VERB))]
        keys = (self.index.synsets[row].id for row in rows.tolist())
        lacking = [key not in served and not self.lexicon.known.parents(key) for key in keys]
        return rows[np.array(lacking, bool)]

    def _rivals(self, scored: Scored) -> Iterator[_Rival]:
        pools, lessons = scored.pools, self.feedback.lessons
        confidence = self.feedback.confidence(scored)
        is_open = pools.present & ~lessons.among(lessons.refused, pools)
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
        return map(_Rival, *(column.tolist() for column in columns))

    def _choose(self, rivals: list[_Rival], earlier: list[Proposal]) -> Iterator[Proposal]:
        """Two synsets get one candidate between them: the likeliest type and direction."""
        taken = {frozenset(each.edge[::2]) for each in earlier}
        counts: Counter[tuple[int, int]] = Counter()
        explainer = cache(lambda family: Explainer(self.finder, self.wordnet, family))
        for rival in sorted(rivals, reverse=True):
            enough = self.settings.rivals if rival.confidence >= _FURTHER_RIVAL else _MIN_RIVALS
            if counts[rival.family, rival.source] >= enough:
                continue
            edge = source, _, target = self._edge(rival)
            pair = frozenset((source, target))
            too_high = rival.family == PARENT and target in self._too_high[source]
            if pair not in taken and not too_high and self.lexicon.allows(edge):
                taken.add(pair)
                counts[rival.family, rival.source] += 1
                why = explainer(rival.family).explain(rival.source, rival.target, rival.ntn_rank)
                yield Proposal(self.lexicon.id, edge, "model", round(rival.confidence, 4), why)

    def _edge(self, rival: _Rival) -> Edge:
        source, target = self.index.synsets[rival.source], self.index.synsets[rival.target]
        # The parent may be right even where the rules say that this is no instance.
        is_instance = (
            rival.is_instance
            and may_join("instance_hypernym", source.pos, target.pos)
            and not self.lexicon.known.children(source.id)
        )
        kind = "instance_hypernym" if is_instance else self.index.families[rival.family]
        return canonical(source.id, kind, target.id)

"""What is learned from the wordnets' files, before any verdict, and how it scores pools."""

from dataclasses import dataclass, field

import numpy as np

from ntnmodel import matrices
from ntnmodel.calibration import Calibration, log_odds
from ntnmodel.pools import Pools, Scout
from ntnmodel.ranker import Ranker, fold_of
from ntnmodel.scorer import Scorer
from ntnmodel.space import NOUN, PARENT, VERB
from ntnmodel.view import View


@dataclass
class Scored:
    pools: Pools
    if_lost: np.ndarray
    """The chance of each rival, given that the source has lost a relation of this family."""
    confidence: np.ndarray
    instance: np.ndarray


@dataclass
class Model:
    ntn: Scorer | None = None
    twins: Ranker | None = None
    parents: Ranker | None = None
    others: Ranker | None = None
    calibration: Calibration = field(default_factory=Calibration)
    losses: list[float] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def families(self, names: list[str]) -> list[int]:
        """Those that it proposes."""
        kept = {*self.calibration.anchors, *self.calibration.through_twins}
        return [PARENT, *(at for at, name in enumerate(names) if name in kept)]

    def score(self, scout: Scout, pools: Pools) -> Scored:
        if pools.family != PARENT:
            return self._score_other(scout, pools)
        if self.parents:
            chances, instance = self.parents.predict(pools.features, pools.present)
            chances = self.calibration.parent(chances) * pools.present
        else:
            chances = pools.merit**2 / ((pools.merit**2).sum(1, keepdims=True) + 1.25)
            instance = _instance_share(scout)[scout.view.node[pools.targets]]
        needs_parent = self._needs_parent(scout, pools, chances)
        return Scored(pools, chances, chances * needs_parent[:, None], instance)

    def _score_other(self, scout: Scout, pools: Pools) -> Scored:
        assert self.others
        # The networks that were fitted on a source were taught that what it really lacks is false.
        fold = fold_of(scout.space.concept[pools.sources])
        chances, _ = self.others.predict(pools.features, pools.present, fold)
        kind = scout.space.families[pools.family]
        # A bare synset lacks all its relations, just as those did that were cut loose to fit this.
        bare = has_bare_end(scout, pools)
        has_one = matrices.degrees(scout.view.related[pools.family])[scout.view.node] > 0
        usual = self.calibration.other(kind, chances, has_one[pools.sources])
        confidence = np.where(bare, chances, usual) * pools.present
        if_lost = chances / (chances.sum(1, keepdims=True) + 1e-9)
        return Scored(pools, if_lost, confidence, np.zeros_like(chances))

    def _needs_parent(self, scout: Scout, pools: Pools, chances: np.ndarray) -> np.ndarray:
        view, sources = scout.view, pools.sources
        # The largest tree of nouns is headed by their root.
        sizes = matrices.degrees(view.descendants)[scout.space.node_pos == NOUN]
        nouns = 1 - _tree_size(view, sources) / sizes.max(initial=1)
        verbs = np.where(
            view.is_bare[view.node[sources]],
            self.calibration.verbs_with_parent,
            self.calibration.needs_parent(root_traits(scout, sources, chances)),
        )
        # These are asked about because the parent that a join gave them was rejected.
        has_ancestor = matrices.degrees(view.answers(pools.wordnet, PARENT, sources)) > 0
        return np.where(has_ancestor, 1, np.where(scout.space.pos[sources] == VERB, verbs, nouns))


def _tree_size(view: View, sources: np.ndarray) -> np.ndarray:
    """The concepts under each source or its highest ancestor, where a parent is missing."""
    below, nodes = matrices.degrees(view.descendants), view.node[sources]
    return np.maximum(
        below[nodes], matrices.row_maxima(view.ancestors[nodes].multiply(below).tocsr())
    )


def root_traits(scout: Scout, sources: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Signs of being a root: no convincing parent, and a tree beneath."""
    below = _tree_size(scout.view, sources)
    return np.column_stack([-log_odds(chances.max(1)).clip(-3), np.log1p(below), below > 0])


def has_bare_end(scout: Scout, pools: Pools) -> np.ndarray:
    bare = scout.view.is_bare[scout.view.node]
    return bare[pools.sources, None] | bare[pools.targets]


def _instance_share(scout: Scout) -> np.ndarray:
    return matrices.shares(scout.view.children) @ scout.view.is_instance.astype(np.float32)


def is_right(truth: View, pools: Pools) -> np.ndarray:
    """Which rivals are relations in a fuller view."""
    answers = truth.answers(pools.wordnet, pools.family, pools.sources)
    columns = pools.targets - truth.space.rows[pools.wordnet][0]
    return pools.present & (matrices.lookup(answers, np.arange(len(columns))[:, None], columns) > 0)

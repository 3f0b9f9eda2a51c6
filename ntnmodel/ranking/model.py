"""What is learned from the wordnets' files, before any verdict, and how it scores pools."""

from dataclasses import dataclass, field

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import NOUN, PARENT, VERB, ConceptIndex
from ntnmodel.network.scorer import Scorer
from ntnmodel.ranking.calibration import Calibration, log_odds
from ntnmodel.ranking.pools import Pools
from ntnmodel.ranking.ranker import Ranker, fold_of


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

    def families(self, index: ConceptIndex) -> list[int]:
        """Those that it proposes."""
        kept = {*self.calibration.anchors, *self.calibration.through_twins}
        return [PARENT, *(at for at, name in enumerate(index.families) if name in kept)]

    def score(self, pools: Pools) -> Scored:
        if pools.family != PARENT:
            return self._score_other(pools)
        graph = pools.graph
        if self.parents:
            chances, instance = self.parents.predict(pools.features, pools.present)
            chances = self.calibration.parent(chances) * pools.present
        else:
            chances = pools.merit**2 / ((pools.merit**2).sum(1, keepdims=True) + 1.25)
            instance_share = matrices.shares(graph.children) @ graph.is_instance.astype(np.float32)
            instance = instance_share[graph.node[pools.targets]]
        needs_parent = self._needs_parent(pools, chances)
        return Scored(pools, chances, chances * needs_parent[:, None], instance)

    def _score_other(self, pools: Pools) -> Scored:
        assert self.others
        graph, index = pools.graph, pools.graph.index
        # The networks that were fitted on a source were taught that what it really lacks is false.
        fold = fold_of(index.concept[pools.sources])
        chances, _ = self.others.predict(pools.features, pools.present, fold)
        has_one = matrices.degrees(graph.related[pools.family])[graph.node[pools.sources]] > 0
        usual = self.calibration.other(index.families[pools.family], chances, has_one)
        # A bare synset lacks all its relations, just as those did that were cut loose to fit this.
        confidence = np.where(pools.has_bare_end(), chances, usual) * pools.present
        if_lost = chances / (chances.sum(1, keepdims=True) + 1e-9)
        return Scored(pools, if_lost, confidence, np.zeros_like(chances))

    def _needs_parent(self, pools: Pools, chances: np.ndarray) -> np.ndarray:
        graph, sources = pools.graph, pools.sources
        # The largest tree of nouns is headed by their root.
        sizes = matrices.degrees(graph.descendants)[graph.index.node_pos == NOUN]
        nouns = 1 - _tree_size(graph, sources) / sizes.max(initial=1)
        verbs = np.where(
            graph.is_bare[graph.node[sources]],
            self.calibration.verbs_with_parent,
            self.calibration.needs_parent(root_traits(graph, sources, chances)),
        )
        # These are asked about because the parent that another wordnet gave them was rejected.
        has_ancestor = matrices.degrees(graph.answers(pools.wordnet, PARENT, sources)) > 0
        return np.where(has_ancestor, 1, np.where(graph.index.pos[sources] == VERB, verbs, nouns))


def _tree_size(graph: ConceptGraph, sources: np.ndarray) -> np.ndarray:
    """The concepts under each source or its highest ancestor, where a parent is missing."""
    below, nodes = matrices.degrees(graph.descendants), graph.node[sources]
    below_ancestors = graph.ancestors[nodes].multiply(below).tocsr()
    return np.maximum(below[nodes], matrices.row_maxima(below_ancestors))


def root_traits(graph: ConceptGraph, sources: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Signs of being a root: no convincing parent, and a tree beneath."""
    doubt, below = -log_odds(chances.max(1)).clip(-3), _tree_size(graph, sources)
    tree_size, has_tree = np.log1p(below), below > 0
    return np.column_stack([doubt, tree_size, has_tree])

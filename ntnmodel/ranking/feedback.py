"""What decisions teach: triples for the NTN, and a correction to the ranker's log-odds."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from ntnmodel.arrays import matrices
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import PARENT, ConceptIndex, Edges
from ntnmodel.ranking.calibration import fit_shift, log_odds
from ntnmodel.ranking.finder import PoolFinder
from ntnmodel.ranking.model import Model, Scored
from ntnmodel.ranking.pools import Pools
from ntnmodel.records import Decision
from ntnmodel.relations.types import SYMMETRIC, canonical

REJECTED_ELSEWHERE = -2.0
"""The log-odds that a candidate loses when another wordnet's lexicographers found it false."""
# How far verdicts are expected to move the log-odds of a group, of a feature, and their slope.
_GROUP_SPREADS = {"all": 0.3, "source kind": 0.5, "kind here": 0.3, "target": 0.7, "source": 0.4}
_FEATURE_SPREAD = 0.04
_SLOPE_SPREAD = 0.15


def is_false(decision: Decision) -> bool:
    """Too general is true, though indirect; a bad link says nothing about the concepts."""
    return not decision.accepted and decision.reason not in ("too_general", "bad_ili")


def is_refused(decision: Decision) -> bool:
    """For the ranker, which predicts acceptance, too general counts against a candidate."""
    return not decision.accepted and decision.reason != "bad_ili"


class Lessons:
    """All decisions, as edges between synset rows."""

    def __init__(self, index: ConceptIndex) -> None:
        self.index = index
        self.accepted = self._edges(lambda decision: decision.accepted)
        self.refused = self._edges(is_refused)
        self.false = self._edges(is_false)
        source, family, target, instance = self._edges(lambda each: each.reason == "reversed")
        self.turned = Edges(target, family, source, instance)

    def _edges(self, wanted: Callable[[Decision], bool]) -> Edges:
        per_wordnet = [
            sorted(canonical(*each.edge) for each in lexicon.wordnet.decisions if wanted(each))
            for lexicon in self.index.lexicons
        ]
        return self.index.edges(per_wordnet)

    def triples(self, graph: ConceptGraph) -> tuple[np.ndarray, np.ndarray]:
        """The true and the false (head node, family, tail node) rows that the NTN may learn."""
        true, false = (
            np.column_stack([graph.node[edges.source], edges.family, graph.node[edges.target]])[
                ~self.index.for_evaluation(edges.source, edges.target)
            ]
            for edges in (self.accepted.plus(self.turned), self.false)
        )
        # A relation that holds elsewhere is false here at most because of these synsets' words.
        known = {tuple(triple) for triple in true.tolist()}
        fair = [
            (head, family, tail) not in known and not graph.related[family][head, tail]
            for head, family, tail in false.tolist()
        ]
        return true, false[np.array(fair, bool)]

    def sources(self, wordnet: int, family: int, held_out: bool) -> np.ndarray:
        source, families, target, _ = self.accepted.plus(self.refused)
        own = (self.index.owner[source] == wordnet) & (families == family)
        return np.unique(source[own & (self.index.for_evaluation(source, target) == held_out)])

    def answers(self, pools: Pools, held_out: bool) -> tuple[np.ndarray, np.ndarray]:
        """Which rivals were decided, in or outside the held-out share, and which accepted."""
        accepted = self.among(self.accepted, pools)
        in_share = self.index.for_evaluation(pools.sources[:, None], pools.targets) == held_out
        return (accepted | self.among(self.refused, pools)) & in_share, accepted

    def among(self, edges: Edges, pools: Pools, numbers: np.ndarray | None = None) -> np.ndarray:
        """Which rivals are in `edges`: as synsets, or under other `numbers`, such as concepts."""
        edges = edges.where(edges.family == pools.family)
        if numbers is None:
            numbers = np.arange(len(self.index.synsets))
        size = len(self.index.synsets) + self.index.size
        keys = numbers[pools.sources, None] * size + numbers[pools.targets]
        found = np.isin(keys, numbers[edges.source] * size + numbers[edges.target])
        if self.index.families[pools.family] in SYMMETRIC:
            found |= np.isin(keys, numbers[edges.target] * size + numbers[edges.source])
        return found & pools.present

    def prior(self, scored: Scored) -> np.ndarray:
        """Each rival's log-odds, given what has been decided about the other rivals."""
        pools, confidence = scored.pools, scored.confidence
        refused = self.among(self.refused, pools)
        # A refused rival is compared only with those that were above it when it was shown.
        above = confidence[:, None, :] > confidence[:, :, None]
        gone = (confidence * refused)[:, None, :] * (above | ~refused[..., None])
        share = 1 - gone.sum(2) * (pools.family == PARENT)
        odds = log_odds(confidence / np.maximum(share, 0.15))
        elsewhere = self.among(self.false, pools, pools.graph.node) & ~refused
        elsewhere &= ~self.among(self.accepted, pools)
        return np.minimum(odds, 5) + REJECTED_ELSEWHERE * elsewhere


class _Traits(NamedTuple):
    """Of some rivals, one row each."""

    features: np.ndarray
    groups: np.ndarray
    prior: np.ndarray


def _traits(pools: Pools, prior: np.ndarray, wanted: np.ndarray) -> _Traits:
    graph, size, (at, _) = pools.graph, pools.graph.index.size, np.nonzero(wanted)
    sources, targets = graph.node[pools.sources[at]], graph.node[pools.targets[wanted]]
    # Each group is one number, made of its parts as digits are.
    kind = (pools.family * 8 + graph.index.node_pos[sources]) * 2 + graph.is_bare[sources]
    groups = {
        "all": 0 * kind,
        "source kind": kind,
        "kind here": kind * 64 + pools.wordnet,
        "target": pools.family * size + targets,
        "source": pools.family * size + sources,
    }
    keys = [groups[name] * len(groups) + at for at, name in enumerate(_GROUP_SPREADS)]
    return _Traits(pools.features[wanted], np.column_stack(keys), prior[wanted])


class Correction:
    """The ranker's last layer, refitted on decisions: a weight per feature and per group.

    It is fitted on scores from an NTN that has seen no decision, or it would learn that the NTN
    is always right.
    """

    def __init__(self, lessons: Lessons, decided: Sequence[Scored]) -> None:
        parts, right = [], []
        for scored in decided:
            wanted, accepted = lessons.answers(scored.pools, held_out=False)
            parts.append(_traits(scored.pools, lessons.prior(scored), wanted))
            right.append(accepted[wanted])
        self.count = sum(map(len, right))
        if self.count:
            rows = _Traits(*map(np.concatenate, zip(*parts, strict=True)))
            self._centre, self._spread = rows.features.mean(0), rows.features.std(0) + 0.3
            self._range = rows.prior.min(), rows.prior.max()
            self._keys = np.unique(rows.groups)
            self._weights = fit_shift(self._design(rows), np.concatenate(right), rows.prior)

    def shift(self, pools: Pools, prior: np.ndarray) -> np.ndarray:
        shift, present = np.zeros(prior.shape), pools.present
        if self.count:
            shift[present] = self._design(_traits(pools, prior, present)) @ self._weights
        return shift

    def _design(self, rows: _Traits) -> sparse.csr_array:
        places = np.searchsorted(self._keys, rows.groups).clip(max=len(self._keys) - 1)
        seen = (self._keys[places] == rows.groups) * [*_GROUP_SPREADS.values()]
        groups = matrices.from_columns(places, seen, len(self._keys))
        standard = ((rows.features - self._centre) / self._spread).clip(-2, 2)
        # Decisions tell nothing of how the slope goes on beyond the scores that were shown.
        slope = rows.prior.clip(*self._range)
        dense = np.column_stack([_FEATURE_SPREAD * standard, _SLOPE_SPREAD * slope])
        return sparse.hstack([dense, groups], format="csr")


class Feedback:
    """A model's confidence after decisions."""

    def __init__(self, model: Model, finder: PoolFinder) -> None:
        self.model, self.lessons = model, Lessons(finder.index)
        decided: dict[bool, list[Scored]] = {True: [], False: []}
        for wordnet, family in product(finder.index.reviewed, model.families(finder.index)):
            sources = self.lessons.sources(wordnet, family, held_out=False)
            decided[family == PARENT] += map(model.score, finder.pools(wordnet, family, sources))
        self._corrections = {key: Correction(self.lessons, each) for key, each in decided.items()}
        self.count = sum(correction.count for correction in self._corrections.values())

    def shift(self, pools: Pools, prior: np.ndarray) -> np.ndarray:
        return self._corrections[pools.family == PARENT].shift(pools, prior)

    def confidence(self, scored: Scored) -> np.ndarray:
        prior = self.lessons.prior(scored)
        confidence = expit(prior + self.shift(scored.pools, prior)) * scored.pools.present
        # One pair has one type, and choosing it can go wrong too.
        return confidence * np.maximum(scored.instance, 1 - scored.instance)

"""What decisions teach: triples for the NTN, and a correction to the ranker's log-odds."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from ntnmodel import matrices
from ntnmodel.calibration import fit_shift, log_odds
from ntnmodel.model import Scored
from ntnmodel.records import Decision
from ntnmodel.relations import SYMMETRIC, canonical
from ntnmodel.space import PARENT, Edges, Space
from ntnmodel.view import View

REJECTED_ELSEWHERE = -2.0
"""The log-odds that a candidate loses when another wordnet's lexicographers found it false."""


def is_false(decision: Decision) -> bool:
    """Too general is true, though indirect; a bad link says nothing about the concepts."""
    return not decision.accepted and decision.reason not in ("too_general", "bad_ili")


def is_refused(decision: Decision) -> bool:
    """For the ranker, which predicts acceptance, too general counts against a candidate."""
    return not decision.accepted and decision.reason != "bad_ili"


class Lessons:
    """All decisions, as edges between synset rows."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.accepted = self._edges(lambda decision: decision.accepted)
        self.refused = self._edges(is_refused)
        self.false = self._edges(is_false)
        source, family, target, instance = self._edges(lambda each: each.reason == "reversed")
        self.turned = Edges(target, family, source, instance)

    def _edges(self, wanted: Callable[[Decision], bool]) -> Edges:
        per_wordnet = [
            sorted(canonical(*each.edge) for each in lexicon.wordnet.decisions if wanted(each))
            for lexicon in self.space.lexicons
        ]
        return self.space.edges(per_wordnet)

    def triples(self, view: View) -> tuple[np.ndarray, np.ndarray]:
        """The true and the false (head node, family, tail node) rows that the NTN may learn."""
        true, false = (
            np.column_stack([view.node[edges.source], edges.family, view.node[edges.target]])[
                ~self.space.for_evaluation(edges.source, edges.target)
            ]
            for edges in (self.accepted.plus(self.turned), self.false)
        )
        # A relation that holds elsewhere is false here at most because of these synsets' words.
        known = {tuple(triple) for triple in true.tolist()}
        fair = [
            (head, family, tail) not in known and not view.related[family][head, tail]
            for head, family, tail in false.tolist()
        ]
        return true, false[np.array(fair, bool)]

    def sources(self, wordnet: int, family: int, held_out: bool) -> np.ndarray:
        decided = self.accepted.plus(self.refused)
        decided = decided.where(
            self.space.for_evaluation(decided.source, decided.target) == held_out
        )
        own = (self.space.owner[decided.source] == wordnet) & (decided.family == family)
        return np.unique(decided.source[own])

    def among(self, edges: Edges, scored: Scored, numbers: np.ndarray | None = None) -> np.ndarray:
        """Which rivals are in `edges`: as synsets, or under other `numbers`, such as concepts."""
        pools, edges = scored.pools, edges.where(edges.family == scored.pools.family)
        if numbers is None:
            numbers = np.arange(len(self.space.synsets))
        size = len(self.space.synsets) + self.space.size
        keys = numbers[pools.sources, None] * size + numbers[pools.targets]
        found = np.isin(keys, numbers[edges.source] * size + numbers[edges.target])
        if self.space.families[pools.family] in SYMMETRIC:
            found |= np.isin(keys, numbers[edges.target] * size + numbers[edges.source])
        return found & pools.present

    def prior(self, scored: Scored, view: View) -> np.ndarray:
        """Each rival's log-odds, given what has been decided about the other rivals."""
        confidence, refused = scored.confidence, self.among(self.refused, scored)
        # A refused rival is compared only with those that were above it when it was shown.
        above = confidence[:, None, :] > confidence[:, :, None]
        gone = (confidence * refused)[:, None, :] * (above | ~refused[..., None])
        share = 1 - gone.sum(2) * (scored.pools.family == PARENT)
        odds = log_odds(confidence / np.maximum(share, 0.15))
        elsewhere = self.among(self.false, scored, view.node) & ~refused
        elsewhere &= ~self.among(self.accepted, scored)
        return np.minimum(odds, 5) + REJECTED_ELSEWHERE * elsewhere


class _Rows(NamedTuple):
    features: np.ndarray
    groups: np.ndarray
    prior: np.ndarray

    @classmethod
    def of(cls, scored: Scored, view: View, prior: np.ndarray, wanted: np.ndarray) -> "_Rows":
        pools, (at, _) = scored.pools, np.nonzero(wanted)
        sources, targets = view.node[pools.sources[at]], view.node[pools.targets[wanted]]
        family = np.full(len(at), pools.family)
        # Each group is one number, made of its parts as digits are.
        kind = (family * 8 + view.space.node_pos[sources]) * 2 + view.is_bare[sources]
        size = view.space.size
        groups = [
            0 * family,
            kind,
            kind * 64 + pools.wordnet,
            family * size + targets,
            family * size + sources,
        ]
        keys = np.column_stack(groups) * len(groups) + np.arange(len(groups))
        return cls(pools.features[wanted], keys, prior[wanted])


_GROUP_SPREADS = np.array([0.3, 0.5, 0.3, 0.7, 0.4])
"""How far verdicts are expected to move: everything; a kind of source; that in one wordnet; one
target; one source."""
_FEATURE_SPREAD, _SLOPE_SPREAD = 0.04, 0.15


class Correction:
    """The ranker's last layer, refitted on decisions: a weight per feature and per group.

    It is fitted on scores from an NTN that has seen no decision, or it would learn that the NTN
    is always right.
    """

    def __init__(self, lessons: Lessons, view: View, decided: Sequence[Scored]) -> None:
        parts, right = [], []
        for scored in decided:
            accepted = lessons.among(lessons.accepted, scored)
            wanted = accepted | lessons.among(lessons.refused, scored)
            pools = scored.pools
            wanted &= ~view.space.for_evaluation(pools.sources[:, None], pools.targets)
            parts.append(_Rows.of(scored, view, lessons.prior(scored, view), wanted))
            right.append(accepted[wanted])
        self.count = sum(map(len, right))
        if self.count:
            rows = _Rows(*map(np.concatenate, zip(*parts, strict=True)))
            self._centre, self._spread = rows.features.mean(0), rows.features.std(0) + 0.3
            self._range = rows.prior.min(), rows.prior.max()
            self._keys = np.unique(rows.groups)
            self._weights = fit_shift(self._design(rows), np.concatenate(right), rows.prior)

    def shift(self, scored: Scored, view: View, prior: np.ndarray) -> np.ndarray:
        shift = np.zeros(prior.shape)
        if self.count:
            present = scored.pools.present
            shift[present] = self._design(_Rows.of(scored, view, prior, present)) @ self._weights
        return shift

    def _design(self, rows: _Rows) -> sparse.csr_array:
        places = np.searchsorted(self._keys, rows.groups).clip(max=len(self._keys) - 1)
        seen = (self._keys[places] == rows.groups) * _GROUP_SPREADS
        standard = ((rows.features - self._centre) / self._spread).clip(-2, 2)
        # Decisions tell nothing of how the slope goes on beyond the scores that were shown.
        slope = rows.prior.clip(*self._range)
        dense = np.column_stack([_FEATURE_SPREAD * standard, _SLOPE_SPREAD * slope])
        return sparse.hstack(
            [dense, matrices.from_columns(places, seen, len(self._keys))], format="csr"
        )


class Judge:
    """Confidence after decisions."""

    def __init__(self, lessons: Lessons, view: View, decided: Sequence[Scored]) -> None:
        self.lessons = lessons
        self._corrections = {
            is_parent: Correction(
                lessons, view, [s for s in decided if (s.pools.family == PARENT) == is_parent]
            )
            for is_parent in (True, False)
        }
        self.count = sum(correction.count for correction in self._corrections.values())

    def shift(self, scored: Scored, view: View, prior: np.ndarray) -> np.ndarray:
        return self._corrections[scored.pools.family == PARENT].shift(scored, view, prior)

    def confidence(self, scored: Scored, view: View) -> np.ndarray:
        prior = self.lessons.prior(scored, view)
        confidence = expit(prior + self.shift(scored, view, prior)) * scored.pools.present
        # One pair has one type, and choosing it can go wrong too.
        return confidence * np.maximum(scored.instance, 1 - scored.instance)

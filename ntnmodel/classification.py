"""Telling true triples from false ones: thresholds, figures, and a test of significance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ntnmodel.relations.types import Edge


class Labelled(NamedTuple):
    triples: Sequence[Edge]
    truth: Sequence[bool]


class Figures(NamedTuple):
    accuracy: float
    precision: float
    recall: float
    f1: float


def relations_of(triples: Sequence[Edge]) -> np.ndarray:
    return np.array([relation for _, relation, _ in triples])


def best_threshold(scores: np.ndarray, truth: np.ndarray) -> float:
    """The one that makes the most of `scores >= threshold` right. It never splits a tie."""
    values, places = np.unique(scores, return_inverse=True)
    gains = np.concatenate([[0], np.bincount(places, np.where(truth, -1, 1)).cumsum()])
    cuts = np.concatenate([[-np.inf], (values[:-1] + values[1:]) / 2, [np.inf]])
    best = np.flatnonzero(gains == gains.max())
    return float(cuts[best[len(best) // 2]])


class Thresholds:
    """One per relation, from a development set. A relation that it lacks gets that of all rows."""

    def __init__(self, development: Labelled, scores: np.ndarray) -> None:
        relations, truth = relations_of(development.triples), np.array(development.truth)
        self.overall = best_threshold(scores, truth)
        self.by_relation = {
            name: best_threshold(scores[relations == name], truth[relations == name])
            for name in np.unique(relations).tolist()
        }

    def decide(self, triples: Sequence[Edge], scores: np.ndarray) -> np.ndarray:
        return scores >= [self.by_relation.get(name, self.overall) for _, name, _ in triples]


def figures(answers: np.ndarray, truth: np.ndarray) -> Figures:
    hits, said, true = (int(each.sum()) for each in (answers & truth, answers, truth))
    return Figures(
        accuracy=float((answers == truth).mean()),
        precision=hits / max(said, 1),
        recall=hits / max(true, 1),
        f1=2 * hits / max(said + true, 1),
    )


def shuffling_test(
    first: np.ndarray, second: np.ndarray, truth: np.ndarray, shuffles: int = 10_000, seed: int = 0
) -> float:
    """The two-sided p of a difference in accuracy, by stratified shuffling (Yeh, 2000).

    A shuffle swaps the two systems' answers on each row with chance one half. Only rows where they
    differ can move the result, and the first system's wins among those are binomial.
    """
    differing = first != second
    rows, wins = int(differing.sum()), int((first == truth)[differing].sum())
    shuffled = np.random.default_rng(seed).binomial(rows, 0.5, shuffles)
    return float((abs(2 * shuffled - rows) >= abs(2 * wins - rows)).sum() + 1) / (shuffles + 1)

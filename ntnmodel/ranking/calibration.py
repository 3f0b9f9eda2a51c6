"""From "is this the relation that we hid?" to "is this a relation that the wordnet lacks?"."""

from dataclasses import dataclass, field

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit, logit

_CEILING = 0.85
_ANCHOR_TRUTH = 0.75
"""Of the very best candidates that turn out not to be hidden ones, the share taken to be right."""
_LEAST_LACKING = 1.0
"""Files mark the obvious cases and pass over the rest, so the anchor alone understates the lack."""
_VERB_ANCHOR_TRUTH = 0.6
"""Of the verbs with no parent that look least like roots, the share taken to need one."""


def log_odds(chances: np.ndarray) -> np.ndarray:
    return logit(np.clip(chances, 1e-6, 1 - 1e-6))


def fit_shift(
    features: np.ndarray | sparse.csr_array, right: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Logistic regression on top of `prior` log-odds, each weight drawn from a unit normal.

    A feature's scale thus says how far it is expected to move them, and few examples move little.
    """

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = prior + features @ weights
        loss = (np.logaddexp(0, odds) - right * odds).sum() + weights @ weights / 2
        return loss, features.T @ (expit(odds) - right) + weights

    return optimize.minimize(cost, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x


@dataclass
class Calibration:
    slope: float = 1.0
    intercept: float = 0.0
    """Platt scaling of the parent ranker."""
    rootedness: list[float] = field(default_factory=list)
    """See `fit_rootedness`. Empty where there were too few verbs to fit it."""
    verbs_with_parent: float = 1.0
    anchors: dict[str, float] = field(default_factory=dict)
    """Per relation type, see `anchor`."""
    through_twins: list[str] = field(default_factory=list)
    """Types that are proposed only for bare synsets, whose twins have them."""

    def parent(self, chances: np.ndarray) -> np.ndarray:
        return expit(self.slope * log_odds(chances) + self.intercept)

    def fit_parent(self, chances: np.ndarray, right: np.ndarray) -> None:
        odds = log_odds(chances)
        slope, intercept = fit_shift(np.column_stack([odds, np.ones(len(odds))]), right, odds)
        self.slope, self.intercept = 1 + float(slope), float(intercept)

    def needs_parent(self, traits: np.ndarray) -> np.ndarray:
        """The chance that a verb with no parent has lost one, and is not rightly a root."""
        if not self.rootedness:
            return np.full(len(traits), self.verbs_with_parent)
        least, *weights = self.rootedness
        return _VERB_ANCHOR_TRUTH * np.exp(least - traits @ weights).clip(0.2, 1)

    def fit_rootedness(self, orphans: np.ndarray, hidden: np.ndarray) -> None:
        """Real orphans are a mixture of roots and of verbs like those whose parent we hid.

        The odds that a verb is a real orphan are thus a constant for the second kind, plus more
        the more it looks like a root. The constant is read off the least root-like verbs.
        """
        if min(len(orphans), len(hidden)) < 30:
            return
        traits = np.vstack([orphans, hidden])
        is_real = np.arange(len(traits)) < len(orphans)
        design = np.column_stack([np.full(len(traits), 5), traits])
        weights = fit_shift(design, is_real, np.zeros(len(traits)))[1:].clip(0)
        self.rootedness = [float(np.quantile(hidden @ weights, 0.25)), *weights.tolist()]

    def other(self, kind: str, chances: np.ndarray, has_one: np.ndarray) -> np.ndarray:
        """For a relation that most synsets rightly lack. See `anchor`.

        A source that `has_one` of this type was not passed over by the wordnet's makers.
        """
        if kind not in self.anchors:
            return np.zeros_like(chances)
        lacking = _ANCHOR_TRUTH * (1 - self.anchors[kind]) / self.anchors[kind]
        factor = np.where(has_one, lacking, max(lacking, _LEAST_LACKING))
        return _CEILING * np.tanh(factor[:, None] * np.exp(log_odds(chances)) / _CEILING)


def anchor(chances: np.ndarray, right: np.ndarray) -> tuple[int, int]:
    """Of the most confident candidates, how many were hidden ones, and how many there are.

    The rest of them are mostly relations that the wordnets really lack. Their number for each
    hidden one is thus the factor from the ranker's odds to the chance that a candidate is right
    (after Elkan and Noto, 2008).
    """
    best = np.argsort(-chances, kind="stable")[: max(20, int(right.sum()) // 5)]
    return int(right[best].sum()), len(best)

"""Confidence in copied and bridged candidates: a link may be wrong, and a bridge too general.

Nothing in the files says how often a lexicographer accepts these, so the weights start as stated
assumptions, and decisions refit them.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from ntnmodel import matrices
from ntnmodel.calibration import fit_shift, log_odds
from ntnmodel.copying import join
from ntnmodel.feedback import REJECTED_ELSEWHERE, is_false, is_refused
from ntnmodel.records import Proposal
from ntnmodel.relations import PARENT_TYPES, Edge
from ntnmodel.vectors import linked_pairs
from ntnmodel.view import View

_WRONG_LINKS = 0.03
_WEIGHTS = {
    # name: (log-odds to start from, how far decisions are expected to move them)
    "any": (4.0, 1.0),
    "bridged": (-1.0, 1.0),
    "concepts skipped": (-0.6, 0.4),
    "generality": (-3.2, 1.5),
    "only accepted": (-1.5, 0.7),
    "further wordnets": (0.4, 0.3),
    "not a parent": (-0.5, 0.7),
    "doubt about links": (0.0, 2.0),
    "rejected elsewhere": (REJECTED_ELSEWHERE, 0.0),
}
_START, _SPREAD = np.array(list(_WEIGHTS.values())).T


def link_chances(view: View, whitened: np.ndarray) -> np.ndarray:
    """Per synset row, the chance that its link is right, by how alike its concept's lemmas are.

    Linked pairs are compared with shuffled ones, in bins of cosine. `whitened` has not been
    trained on the links, so a wrong one stands out.
    """
    rows, partners = linked_pairs(view.space, view.node)
    chances = np.ones(len(view.node))
    for wordnet in np.unique(view.space.owner[rows]):
        own = view.space.owner[rows] == wordnet
        left, right = whitened[rows[own]], whitened[partners[own]]
        linked, shuffled = (
            np.digitize((left * other).sum(1), np.arange(0, 0.5, 0.05))
            for other in (right, np.roll(right, len(right) // 2, axis=0))
        )
        ratio = (np.bincount(shuffled, minlength=11) + 1) / (np.bincount(linked, minlength=11) + 1)
        chances[rows[own]] = 1 - np.minimum(_WRONG_LINKS * ratio[linked], 0.5)
    return chances


class Joins:
    def __init__(self, view: View, links: np.ndarray) -> None:
        self.view, self.space, self.links = view, view.space, links
        lexicons = self.space.lexicons
        self.found = {at: join(lexicons[at], lexicons) for at in self.space.reviewed}
        below = matrices.degrees(view.descendants)
        # From 0 for a target with under 1% of all concepts beneath it, to 1 for one with them all.
        share = (below + 1) / max(np.bincount(self.space.node_pos).max(), 5000)
        self._generality = (1 + np.log10(share) / 2).clip(0, 1)[view.node]
        self._rejected: dict[tuple[int, str, int], set[int]] = defaultdict(set)
        for at, lexicon in enumerate(lexicons):
            for decision in filter(is_false, lexicon.wordnet.decisions):
                self._rejected[self._concepts(at, decision.edge)].add(at)
        self._weights = np.zeros(len(_WEIGHTS) + len(lexicons))
        self._refit()

    def decided(self, wordnet: int, held_out: bool) -> tuple[list[Proposal], list[bool]]:
        """The joined candidates that have a decision, and whether each was accepted."""
        decisions = self.space.lexicons[wordnet].wordnet.decisions
        answers = {
            each.edge: each.accepted for each in decisions if each.accepted or is_refused(each)
        }
        found = [each for each in self.found[wordnet] if each.edge in answers]
        is_held = self.space.for_evaluation(*self._ends(wordnet, found))
        found = [each for each, held in zip(found, is_held, strict=True) if held == held_out]
        return found, [answers[each.edge] for each in found]

    def _refit(self) -> None:
        decided = {at: self.decided(at, held_out=False) for at in self.found}
        designs = [self._design(at, proposals) for at, (proposals, _) in decided.items()]
        right = np.array([answer for _, answers in decided.values() for answer in answers])
        if len(right):
            features, priors = zip(*designs, strict=True)
            self._weights = fit_shift(np.vstack(features), right, np.concatenate(priors))

    def score(self, wordnet: int, proposals: Sequence[Proposal]) -> list[Proposal]:
        features, prior = self._design(wordnet, proposals)
        chances = expit(prior + features @ self._weights).tolist()
        return [
            replace(each, confidence=round(chance, 4))
            for each, chance in zip(proposals, chances, strict=True)
        ]

    def _design(self, wordnet: int, proposals: Sequence[Proposal]) -> tuple[np.ndarray, np.ndarray]:
        sources, targets = self._ends(wordnet, proposals)
        sound = self.links[sources] * self.links[targets]
        rows = zip(proposals, self._generality[targets], 1 - sound, strict=True)
        traits = np.array([self._traits(wordnet, *row) for row in rows]).reshape(-1, len(_WEIGHTS))
        own = np.tile(0.5 * (np.arange(len(self.space.lexicons)) == wordnet), (len(traits), 1))
        return np.hstack([traits * _SPREAD, own]), log_odds(expit(traits @ _START) * sound)

    def _traits(
        self, wordnet: int, proposal: Proposal, generality: float, doubt: float
    ) -> list[float]:
        """In the order of `_WEIGHTS`."""
        evidence, bridged = proposal.evidence, proposal.origin == "bridged"
        attested, accepted = evidence.get("attested_in", []), evidence.get("accepted_in", [])
        return [
            1,
            bridged,
            np.log(len(evidence.get("skipped", [""]))),
            bridged * generality,
            bool(accepted) and not attested,
            max(len(attested) + len(accepted) - 1, 0),
            proposal.edge[1] not in PARENT_TYPES,
            doubt,
            bool(self._rejected.get(self._concepts(wordnet, proposal.edge), set()) - {wordnet}),
        ]

    def _ends(self, wordnet: int, proposals: Sequence[Proposal]) -> np.ndarray:
        row_of = self.space.row_of[wordnet]
        pairs = [(row_of[each.edge[0]], row_of[each.edge[2]]) for each in proposals]
        return np.array(pairs, int).reshape(-1, 2).T

    def _concepts(self, wordnet: int, edge: Edge) -> tuple[int, str, int]:
        row_of, node = self.space.row_of[wordnet], self.view.node
        return node[row_of[edge[0]]], edge[1], node[row_of[edge[2]]]

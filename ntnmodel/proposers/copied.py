"""Copied and bridged candidates, scored: a link may be wrong, and a bridge too general.

Nothing in the files says how often a lexicographer accepts these, so the weights start as stated
assumptions, and decisions refit them.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from ntnmodel.arrays import matrices
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import linked_pairs
from ntnmodel.copying import given_by_others, proposable
from ntnmodel.ranking.calibration import fit_shift, log_odds
from ntnmodel.ranking.feedback import REJECTED_ELSEWHERE, is_false, is_refused
from ntnmodel.records import Proposal
from ntnmodel.relations.types import PARENT_TYPES, Edge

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


def link_chances(graph: ConceptGraph, whitened: np.ndarray) -> np.ndarray:
    """Per synset row, the chance that its link is right, by how alike its concept's lemmas are.

    Linked pairs are compared with shuffled ones, in bins of cosine. `whitened` has not been
    trained on the links, so a wrong one stands out.
    """
    rows, partners = linked_pairs(graph.node)
    chances = np.ones(len(graph.node))
    for wordnet in np.unique(graph.index.owner[rows]):
        own = graph.index.owner[rows] == wordnet
        left, right = matrices.unit(whitened[rows[own]]), matrices.unit(whitened[partners[own]])
        linked, shuffled = (
            np.digitize((left * other).sum(1), np.arange(0, 0.5, 0.05))
            for other in (right, np.roll(right, len(right) // 2, axis=0))
        )
        ratio = (np.bincount(shuffled, minlength=11) + 1) / (np.bincount(linked, minlength=11) + 1)
        chances[rows[own]] = 1 - np.minimum(_WRONG_LINKS * ratio[linked], 0.5)
    return chances


class CopyScorer:
    def __init__(self, graph: ConceptGraph, links: np.ndarray) -> None:
        self.graph, self.index, self.links = graph, graph.index, links
        lexicons = self.index.lexicons
        self.found = {at: given_by_others(lexicons[at], lexicons) for at in self.index.reviewed}
        below = matrices.degrees(graph.descendants)
        # From 0 for a target with under 1% of all concepts beneath it, to 1 for one with them all.
        share = (below + 1) / max(np.bincount(self.index.node_pos).max(), 5000)
        self._generality = (1 + np.log10(share) / 2).clip(0, 1)[graph.node]
        self._rejected: dict[tuple[int, str, int], set[int]] = defaultdict(set)
        for at, lexicon in enumerate(lexicons):
            for decision in filter(is_false, lexicon.wordnet.decisions):
                self._rejected[self._concepts(at, decision.edge)].add(at)
        decided = {at: self.decided(at, held_out=False) for at in self.found}
        designs = [self._design(at, proposals) for at, (proposals, _) in decided.items()]
        features, prior = map(np.concatenate, zip(*designs, strict=True))
        right = np.array([answer for _, answers in decided.values() for answer in answers])
        self._weights = fit_shift(features, right, prior)

    def propose(self, wordnet: int, floor: float) -> list[Proposal]:
        """A parent for a synset that has none is kept even under the floor."""
        lexicon = self.index.lexicons[wordnet]
        return [
            each
            for each in self.score(wordnet, proposable(lexicon, self.found[wordnet]))
            if (each.confidence or 0) >= floor
            or (each.edge[1] in PARENT_TYPES and not lexicon.known.parents(each.edge[0]))
        ]

    def decided(self, wordnet: int, held_out: bool) -> tuple[list[Proposal], list[bool]]:
        """The candidates that have a decision, and whether each was accepted."""
        decisions = self.index.lexicons[wordnet].wordnet.decisions
        answers = {one.edge: one.accepted for one in decisions if one.accepted or is_refused(one)}
        found = [each for each in self.found[wordnet] if each.edge in answers]
        is_held = self.index.for_evaluation(*self.index.ends(wordnet, found))
        found = [each for each, held in zip(found, is_held, strict=True) if held == held_out]
        return found, [answers[each.edge] for each in found]

    def score(self, wordnet: int, proposals: Sequence[Proposal]) -> list[Proposal]:
        features, prior = self._design(wordnet, proposals)
        chances = expit(prior + features @ self._weights).tolist()
        return [
            replace(each, confidence=round(chance, 4))
            for each, chance in zip(proposals, chances, strict=True)
        ]

    def _design(self, wordnet: int, proposals: Sequence[Proposal]) -> tuple[np.ndarray, np.ndarray]:
        sources, targets = self.index.ends(wordnet, proposals)
        sound = self.links[sources] * self.links[targets]
        rows = zip(proposals, self._generality[targets], 1 - sound, strict=True)
        named = (self._traits(wordnet, *row) for row in rows)
        traits = np.reshape([row[name] for row in named for name in _WEIGHTS], (-1, len(_WEIGHTS)))
        own = np.tile(0.5 * (np.arange(len(self.index.lexicons)) == wordnet), (len(traits), 1))
        return np.hstack([traits * _SPREAD, own]), log_odds(expit(traits @ _START) * sound)

    def _traits(
        self, wordnet: int, proposal: Proposal, generality: float, doubt: float
    ) -> dict[str, float]:
        evidence, bridged = proposal.evidence, proposal.origin == "bridged"
        attested, accepted = evidence.get("attested_in", []), evidence.get("accepted_in", [])
        rejected_in = self._rejected.get(self._concepts(wordnet, proposal.edge), set())
        return {
            "any": 1,
            "bridged": bridged,
            "concepts skipped": np.log(len(evidence.get("skipped", [""]))),
            "generality": bridged * generality,
            "only accepted": bool(accepted) and not attested,
            "further wordnets": max(len(attested) + len(accepted) - 1, 0),
            "not a parent": proposal.edge[1] not in PARENT_TYPES,
            "doubt about links": doubt,
            "rejected elsewhere": bool(rejected_in - {wordnet}),
        }

    def _concepts(self, wordnet: int, edge: Edge) -> tuple[int, str, int]:
        row_of, node = self.index.row_of[wordnet], self.graph.node
        return node[row_of[edge[0]]], edge[1], node[row_of[edge[2]]]

"""For each source, a pool of rival targets, and the features by which a ranker tells them apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from ntnmodel import matrices
from ntnmodel.features import Features, Rivals
from ntnmodel.matrices import Sparse, degrees, row_numbers
from ntnmodel.ntn_scores import NtnScores
from ntnmodel.ranker import with_margins
from ntnmodel.scorer import Scorer
from ntnmodel.signals import Signals, Surroundings
from ntnmodel.space import NOUN, OTHER_POS, PARENT, VERB

_PARENT_RIVALS, _OTHER_RIVALS = 40, 8
_SUPPORT = 0.15
"""A supporting signal's weight in choosing the pool, against 1 for a leading one."""
_CHUNK = 2048


@dataclass
class Pools:
    """Arrays are (sources,) or (sources, rivals). Sources and targets are synset rows."""

    wordnet: int
    family: int
    sources: np.ndarray
    targets: np.ndarray
    present: np.ndarray
    merit: np.ndarray
    """The plain sum of the signals, which stands in where no ranker could be fitted."""
    ntn_rank: np.ndarray
    features: np.ndarray


class Scout:
    """Builds pools in one view."""

    def __init__(self, around: Surroundings, ntn: Scorer | None, evidence: bool) -> None:
        self.around, self.ntn, self.evidence = around, ntn, evidence
        self.view, self.space = around.view, around.view.space
        self._signals = cache(lambda family: Signals(around, family))
        self._features = cache(lambda family: Features(around, family))
        self._joined_pos = cache(self._usual_pos)

    def orphans(self, wordnet: int) -> np.ndarray:
        """The nouns and verbs to which no wordnet gives a parent that has a synset here."""
        rows = self.space.rows[wordnet]
        rows = rows[np.isin(self.space.pos[rows], (NOUN, VERB))]
        return rows[degrees(self.view.answers(wordnet, PARENT, rows)) == 0]

    def promising(self, wordnet: int, family: int) -> np.ndarray:
        """The synsets with the strongest sign of lacking a relation that most rightly lack."""
        space, rows = self.space, self.space.rows[wordnet]
        known = space.stated.plus(space.inherited)
        count = ((space.owner[known.source] == wordnet) & (known.family == family)).sum()
        rows = rows[self._joined_pos(family)[space.pos[rows]].any(1)]
        total = self._signals(family).leads[self.view.node[rows]] @ self.view.columns(wordnet)
        out = self._ruled_out(wordnet, family, rows)
        strength = matrices.row_maxima(self._possible(total, wordnet, family, rows, out))
        best = np.argsort(-strength, kind="stable")[: count + len(space.rows[wordnet]) // 50 + 20]
        return np.sort(rows[best[strength[best] > 0]])

    def pools(self, wordnet: int, family: int, sources: np.ndarray) -> Iterator[Pools]:
        """In parts, to bound the memory of a wordnet in which nothing has a parent."""
        for start in range(0, len(sources), _CHUNK):
            yield self._pools(wordnet, family, sources[start : start + _CHUNK])

    def pools_around(
        self, wordnet: int, family: int, sources: np.ndarray, targets: np.ndarray
    ) -> Iterator[Pools]:
        """Small pools whose first rival is the given target, however poor."""
        columns = targets - self.space.rows[wordnet][0]
        for start in range(0, len(sources), _CHUNK):
            part = slice(start, start + _CHUNK)
            yield self._pools(wordnet, family, sources[part], columns[part, None])

    def _pools(
        self, wordnet: int, family: int, sources: np.ndarray, asked: np.ndarray | None = None
    ) -> Pools:
        size = _PARENT_RIVALS if family == PARENT and asked is None else _OTHER_RIVALS
        signals, total = self._gather(wordnet, family, sources)
        out = self._ruled_out(wordnet, family, sources)
        ntn = self._ask_ntn(wordnet, family, sources, out, size)
        if ntn:
            total = total + ntn.best * (1.0 if family == PARENT else _SUPPORT)
        possible = self._possible(total, wordnet, family, sources, out)
        columns, merit = matrices.best_columns(possible, size)
        if asked is not None:
            own = matrices.lookup(total, np.arange(len(asked))[:, None], asked) + 1e-9
            merit = np.hstack([own, merit * (columns != asked)])
            columns = np.hstack([asked, columns])
        rivals = Rivals(wordnet, sources, columns, self.space.rows[wordnet][columns], merit)
        ntn_rank, compared = ntn.of(columns) if ntn else (np.zeros_like(columns), [])
        features = self._features(family)
        plain = [features.of_source(rivals, self.evidence)]
        if self.evidence:
            compared += features.of_pair(rivals, signals)
            plain.append(features.of_target(rivals))
        table = with_margins(compared, plain, merit > 0)
        return Pools(wordnet, family, sources, rivals.targets, merit > 0, merit, ntn_rank, table)

    def _gather(
        self, wordnet: int, family: int, sources: np.ndarray
    ) -> tuple[dict[str, Sparse], Sparse]:
        """The signals in this wordnet's columns, and their weighted sum."""
        nodes, columns = self.view.node[sources], self.view.columns(wordnet)
        gathered: dict[str, Sparse] = {}
        total = Sparse((len(nodes), columns.shape[1]), dtype=np.float32)
        if not self.evidence:
            return gathered, total
        signals = self._signals(family)
        for weight, group in ((1, signals.leading(nodes)), (_SUPPORT, signals.supporting(nodes))):
            for name, signal in group.items():
                gathered[name] = matrices.tidy(signal @ columns)
                total = total + weight * gathered[name]
                if family == PARENT:
                    # What points at a concept that is missing here counts for its ancestor.
                    lifted = matrices.tidy(signal @ self.view.lift(wordnet))
                    gathered[f"{name}, lifted"] = lifted
                    total = total + weight / 4 * lifted
        return gathered, total

    def _ask_ntn(
        self, wordnet: int, family: int, sources: np.ndarray, out: Sparse, size: int
    ) -> NtnScores | None:
        if not self.ntn:
            return None
        pos, nodes = self.space.pos, self.view.nodes_of(wordnet)
        eligible = self._joined_pos(family)[:, pos[self.space.rows[wordnet]]]
        if family != PARENT:
            # Any synset may be a parent, but wholes and domains are few and mostly in use.
            eligible = eligible & (self._signals(family).uses[nodes] > 0)
        query = self.ntn.query(self.view, sources, family)
        tails = self.ntn.tails(self.view, self.space.rows[wordnet])
        return NtnScores(query, tails, pos[sources], eligible, out, size)

    def _usual_pos(self, family: int) -> np.ndarray:
        """[source's, target's]: the parts of speech that this family joins."""
        if family == PARENT:
            return np.eye(OTHER_POS + 1, dtype=bool)
        related, pos = self.view.related[family], self.space.node_pos
        counts = np.zeros((OTHER_POS + 1, OTHER_POS + 1))
        np.add.at(counts, (pos[row_numbers(related)], pos[related.indices]), 1)
        return counts > related.nnz / 200

    def _ruled_out(self, wordnet: int, family: int, sources: np.ndarray) -> Sparse:
        """Targets not worth a place in the pool. The graph rules have the last word later."""
        view, nodes = self.view, self.view.node[sources]
        itself = matrices.from_pairs(np.arange(len(nodes)), nodes, (len(nodes), self.space.size))
        out = itself + view.descendants[nodes] + view.ancestors[nodes]
        if family != PARENT:
            implied = view.implied(family)
            # Tbilisi is part of one Georgia already, so its gloss is no evidence for the other.
            words = (itself + implied[nodes]) @ self.around.node_words
            out = out + words @ self.around.word_nodes + view.others[nodes]
            out = out + implied[nodes] + matrices.flip(implied)[nodes]
        return matrices.tidy(out @ view.columns(wordnet))

    def _possible(
        self, total: Sparse, wordnet: int, family: int, sources: np.ndarray, out: Sparse
    ) -> Sparse:
        pos = self.space.pos
        ends = pos[sources[row_numbers(total)]], pos[self.space.rows[wordnet][total.indices]]
        fitting = matrices.keep(total, self._joined_pos(family)[ends] & (total.data > 0))
        if self.evidence and self.space.families[family].startswith("holo"):
            # Analogy alone makes Jordan a member of OPEC: some text must name the other end.
            named = self._signals(family).named(self.view.node[sources])
            fitting = matrices.within(fitting, matrices.tidy(named @ self.view.columns(wordnet)))
        return matrices.without(fitting, out)

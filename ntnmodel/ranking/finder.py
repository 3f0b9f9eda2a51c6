"""Choosing the sources to ask about, and the rivals in their pools."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.arrays.matrices import Sparse, degrees, row_numbers
from ntnmodel.concepts.index import NOUN, OTHER_POS, PARENT, VERB
from ntnmodel.network.scorer import Scorer
from ntnmodel.network.search import NtnSearch
from ntnmodel.ranking.features import Features
from ntnmodel.ranking.pools import Pools
from ntnmodel.ranking.ranker import with_margins
from ntnmodel.ranking.signals import Neighbourhoods, Signals

_PARENT_RIVALS = 40
_OTHER_RIVALS = 8
_SUPPORT = 0.15
"""A supporting signal's weight in choosing the pool, against 1 for a leading one."""
_CHUNK = 2048


class PoolFinder:
    """Builds pools in one graph."""

    def __init__(self, nearby: Neighbourhoods, ntn: Scorer | None, use_signals: bool) -> None:
        self.nearby, self.ntn, self.use_signals = nearby, ntn, use_signals
        self.graph, self.index = nearby.graph, nearby.graph.index
        self._signals = cache(lambda family: Signals(nearby, family))
        self._features = cache(lambda family: Features(nearby, family))
        self._usual_pos = cache(self._count_pos)

    def orphans(self, wordnet: int) -> np.ndarray:
        """The nouns and verbs to which no wordnet gives a parent that has a synset here."""
        rows = self.index.rows[wordnet]
        rows = rows[np.isin(self.index.pos[rows], (NOUN, VERB))]
        return rows[degrees(self.graph.answers(wordnet, PARENT, rows)) == 0]

    def promising(self, wordnet: int, family: int) -> np.ndarray:
        """The synsets with the strongest sign of lacking a relation that most rightly lack."""
        index, rows = self.index, self.index.rows[wordnet]
        own = (index.owner[index.known.source] == wordnet) & (index.known.family == family)
        rows = rows[self._usual_pos(family)[index.pos[rows]].any(1)]
        total = self._signals(family).leads[self.graph.node[rows]] @ self.graph.columns(wordnet)
        out = self._ruled_out(wordnet, family, rows)
        strength = matrices.row_maxima(self._possible(total, wordnet, family, rows, out))
        best = np.argsort(-strength, kind="stable")[
            : own.sum() + len(index.rows[wordnet]) // 50 + 20
        ]
        return np.sort(rows[best[strength[best] > 0]])

    def pools(
        self, wordnet: int, family: int, sources: np.ndarray, asked: np.ndarray | None = None
    ) -> Iterator[Pools]:
        """In parts, to bound the memory of a wordnet in which nothing has a parent.

        With a column `asked` for each source, pools are small and have it first, however poor.
        """
        for start in range(0, len(sources), _CHUNK):
            part = slice(start, start + _CHUNK)
            first = None if asked is None else asked[part, None]
            yield self._pools(wordnet, family, sources[part], first)

    def _pools(
        self, wordnet: int, family: int, sources: np.ndarray, asked: np.ndarray | None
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
            own = matrices.pick(total, asked) + 1e-9
            merit = np.hstack([own, merit * (columns != asked)])
            columns = np.hstack([asked, columns])
        ntn_rank, compared = ntn.of(columns) if ntn else (np.zeros_like(columns), {})
        pools = Pools(self.graph, wordnet, family, sources, columns, merit, ntn_rank)
        features = self._features(family)
        plain = {"source": features.of_source(pools, self.use_signals)}
        if self.use_signals:
            compared |= features.of_pair(pools, signals)
            plain |= features.of_target(pools)
        pools.features = with_margins(compared, plain, pools.present)
        return pools

    def _gather(
        self, wordnet: int, family: int, sources: np.ndarray
    ) -> tuple[dict[str, Sparse], Sparse]:
        """The signals in this wordnet's columns, and their weighted sum."""
        nodes, columns = self.graph.node[sources], self.graph.columns(wordnet)
        gathered: dict[str, Sparse] = {}
        total = Sparse((len(nodes), columns.shape[1]), dtype=np.float32)
        if not self.use_signals:
            return gathered, total
        signals = self._signals(family)
        for weight, group in ((1, signals.leading(nodes)), (_SUPPORT, signals.supporting(nodes))):
            for name, signal in group.items():
                gathered[name] = matrices.tidy(signal @ columns)
                total = total + weight * gathered[name]
                if family == PARENT:
                    # What points at a concept that is missing here counts for its ancestor.
                    lifted = matrices.tidy(signal @ self.graph.lift(wordnet))
                    gathered[f"{name}, lifted"] = lifted
                    total = total + weight / 4 * lifted
        return gathered, total

    def _ask_ntn(
        self, wordnet: int, family: int, sources: np.ndarray, out: Sparse, size: int
    ) -> NtnSearch | None:
        if not self.ntn:
            return None
        pos, nodes = self.index.pos, self.graph.nodes_of(wordnet)
        eligible = self._usual_pos(family)[:, pos[self.index.rows[wordnet]]]
        if family != PARENT:
            # Any synset may be a parent, but wholes and domains are few and mostly in use.
            eligible = eligible & (self._signals(family).uses[nodes] > 0)
        query = self.ntn.query(self.graph, sources, family)
        tails = self.ntn.tails(self.graph, self.index.rows[wordnet])
        return NtnSearch(query, tails, pos[sources], eligible, out, size)

    def _count_pos(self, family: int) -> np.ndarray:
        """[source's, target's]: the parts of speech that this family joins."""
        if family == PARENT:
            return np.eye(OTHER_POS + 1, dtype=bool)
        related, pos = self.graph.related[family], self.index.node_pos
        counts = np.zeros((OTHER_POS + 1, OTHER_POS + 1))
        np.add.at(counts, (pos[row_numbers(related)], pos[related.indices]), 1)
        return counts > related.nnz / 200

    def _ruled_out(self, wordnet: int, family: int, sources: np.ndarray) -> Sparse:
        """Targets not worth a place in the pool. The graph rules have the last word later."""
        graph, nodes = self.graph, self.graph.node[sources]
        itself = matrices.one_hot(nodes, self.index.size)
        out = itself + graph.descendants[nodes] + graph.ancestors[nodes]
        if family != PARENT:
            implied = graph.implied(family)
            # Tbilisi is part of one Georgia already, so its gloss is no evidence for the other.
            words = (itself + implied[nodes]) @ self.nearby.node_words
            out = out + words @ self.nearby.word_nodes + graph.others[nodes]
            out = out + implied[nodes] + matrices.flip(implied)[nodes]
        return matrices.tidy(out @ graph.columns(wordnet))

    def _possible(
        self, total: Sparse, wordnet: int, family: int, sources: np.ndarray, out: Sparse
    ) -> Sparse:
        pos = self.index.pos
        ends = pos[sources[row_numbers(total)]], pos[self.index.rows[wordnet][total.indices]]
        fitting = matrices.keep(total, self._usual_pos(family)[ends] & (total.data > 0))
        if self.use_signals and self.index.families[family].startswith("holo"):
            # Analogy alone makes Jordan a member of OPEC: some text must name the other end.
            named = self._signals(family).named(self.graph.node[sources])
            fitting = matrices.within(fitting, matrices.tidy(named @ self.graph.columns(wordnet)))
        return matrices.without(fitting, out)

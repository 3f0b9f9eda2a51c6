"""For a synset with no ILI: the concepts that it may be, among those its wordnet lacks.

A twin's relations are then evidence for the synset's own. The ranker learns on linked synsets that
were cut loose, whose true twin is known.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from ntnmodel import matrices
from ntnmodel.corpus import Corpus, tf_idf, without_common
from ntnmodel.matrices import Sparse
from ntnmodel.ranker import Examples, Ranker, fold_of, with_margins
from ntnmodel.space import VERB
from ntnmodel.stages import Report
from ntnmodel.view import View

_SEARCHED, _POOL, _KEPT, _CHUNK = 200, 64, 12, 4096


def unlinked_rows(view: View) -> np.ndarray:
    """Reviewed synsets whose concept no other wordnet has."""
    return np.flatnonzero(view.space.is_reviewed & (view.members[view.node] == 1))


class _Pools(NamedTuple):
    rows: np.ndarray
    nodes: np.ndarray
    features: np.ndarray
    present: np.ndarray


class TwinFinder:
    """Its results are nodes by nodes: the chance that an unlinked synset is each concept."""

    def __init__(self, corpus: Corpus, view: View) -> None:
        self.corpus, self.view, self.space = corpus, view, view.space
        self._traits = cache(self._node_traits)
        self._dictionaries = cache(self._translations)

    def fit(self, report: Report) -> tuple[Ranker | None, Sparse]:
        """The ranker, and the twins of all unlinked synsets, each found without its own link."""
        space, rows = self.space, unlinked_rows(self.view)
        teaches = (space.ranker_links & ~space.evaluation_links & ~space.bad_link)[rows]
        parts = list(self._pools(rows[teaches]))
        if not parts:
            return None, self.find(None, rows)
        pools = _Pools(*map(np.concatenate, zip(*parts, strict=True)))
        right = pools.present & (pools.nodes == space.concept[pools.rows, None])
        fold, never = fold_of(space.concept[pools.rows]), np.zeros(len(right), bool)
        ranker = Ranker.fit(Examples(pools.features, pools.present, right, never, fold), report)
        return ranker, self._chances(ranker, pools, fold) + self.find(ranker, rows[~teaches])

    def find(self, ranker: Ranker | None, rows: np.ndarray) -> Sparse:
        nothing = Sparse((self.space.size, self.space.size), dtype=np.float32)
        return sum((self._chances(ranker, pools, None) for pools in self._pools(rows)), nothing)

    def _chances(self, ranker: Ranker | None, pools: _Pools, fold: np.ndarray | None) -> Sparse:
        if ranker:
            chances = ranker.predict(pools.features, pools.present, fold)[0]
        else:
            # By cosine alone, against a "no twin" that counts as a cosine of one half.
            scores = np.where(pools.present, pools.features[..., 0], -9)
            scores = np.pad(scores, ((0, 0), (0, 1)), constant_values=0.5)
            chances = special.softmax(20 * scores, axis=1)[:, :-1]
        found = matrices.from_columns(pools.nodes, chances * pools.present, self.space.size)
        kept = matrices.best(matrices.above(found, 0.002), _KEPT)
        return self.corpus.spread(self.view.node[pools.rows], kept)

    def _pools(self, rows: np.ndarray) -> Iterator[_Pools]:
        space, view = self.space, self.view
        for wordnet, pos in sorted(set(zip(space.owner[rows], space.pos[rows], strict=True))):
            group = rows[(space.owner[rows] == wordnet) & (space.pos[rows] == pos)]
            is_key = (matrices.degrees(view.columns(wordnet)) == 0) & (space.node_pos == pos)
            is_key &= (view.members > 0) & ~view.is_bare
            for start in range(0, len(group) if is_key.any() else 0, _CHUNK):
                yield self._pool(wordnet, group[start : start + _CHUNK], is_key)

    def _pool(self, wordnet: int, rows: np.ndarray, is_key: np.ndarray) -> _Pools:
        corpus, vectors, space = self.corpus, self.corpus.vectors, self.space
        own, kin = vectors.synsets[rows], self._kin(wordnet, rows)
        translated = matrices.unit(kin @ vectors.lemmas)
        translations = matrices.shares(corpus.senses[rows]) @ self._dictionaries(wordnet)
        dictionary = [translations @ table for table in self._word_nodes]
        cognates = self._cognates(rows, is_key)
        wanted = self._nearest(wordnet, own + 0.3 * translated, is_key)
        wanted = wanted + 0.2 * dictionary[0].sqrt() + 0.2 * cognates.power(3)
        nodes, merit = matrices.best_columns(matrices.keep(wanted, is_key[wanted.indices]), _POOL)
        # Whatever else a synset with a flagged link may be, it is not that concept.
        flagged = space.bad_link[rows, None] & (nodes == space.concept[rows, None])
        present = (merit > 0) & ~flagged

        at, first = np.arange(len(rows))[:, None], corpus.first_row[nodes]
        glosses = matrices.products([own, translated], vectors.glosses, nodes)
        kin_tokens = matrices.best(kin @ corpus.weighted, 24)
        likeness = [
            matrices.products([own, translated], vectors.lemmas, nodes),
            matrices.products([own], vectors.synsets, first),
            matrices.products([own], self._parent_vectors, nodes),
            glosses * corpus.is_shared[nodes, None],
            matrices.lookup(cognates, at, nodes),
            matrices.sparse_products(self._grams[rows], self._grams, first),
            *(np.sqrt(matrices.lookup(each, at, nodes)) for each in dictionary),
            matrices.sparse_products(kin_tokens, corpus.weighted, nodes),
            np.log(merit + 1e-6) / 5,
        ]
        about = [corpus.spelling[rows], space.pos[rows] == VERB, np.sqrt(kin.sum(axis=1))]
        about += [np.full(len(rows), wordnet == other) for other in space.reviewed]
        plain = [self._traits(wordnet)[nodes], np.column_stack(about)[:, None]]
        return _Pools(rows, nodes, with_margins(likeness, plain, present), present)

    def _nearest(self, wordnet: int, queries: np.ndarray, is_key: np.ndarray) -> Sparse:
        """A softmax by meaning, leaning to concepts that others have and whose parent is here."""
        keys = np.flatnonzero(is_key)
        places, cosines = matrices.nearest(queries, self.corpus.vectors.lemmas[keys], _SEARCHED)
        likely = 0.05 * np.minimum(self.view.members - 1, 2) + 0.08 * self._traits(wordnet)[:, 0]
        weights = np.exp(10 * (cosines + likely[keys[places]]))
        return matrices.shares(matrices.from_columns(keys[places], weights, self.space.size))

    @cached_property
    def _parent_vectors(self) -> np.ndarray:
        return matrices.shares(self.view.parents) @ self.corpus.vectors.lemmas

    @cached_property
    def _grams(self) -> Sparse:
        """Synset rows by the letter trigrams of their lemmas."""
        return tf_idf(self.corpus.tables["trigrams"])

    @cached_property
    def _rare_grams(self) -> Sparse:
        return without_common(self._grams, 4000)

    def _spelt_like(self, rows: np.ndarray, keys: np.ndarray, count: int) -> Sparse:
        """For each of `rows`, the nodes of the synset rows in `keys` that are spelt like it."""
        near = matrices.nearest_sparse(self._rare_grams[rows], self._rare_grams[keys], count, 0.2)
        shape = len(keys), self.space.size
        return near.power(2) @ matrices.from_pairs(
            np.arange(len(keys)), self.view.node[keys], shape
        )

    def _linked_rows(self, wordnet: int) -> np.ndarray:
        """The linked synsets in this wordnet's language."""
        language = self.space.language[self.space.rows[wordnet][0]]
        linked = self.view.members[self.view.node] > 1
        return np.flatnonzero(linked & (self.space.language == language))

    def _kin(self, wordnet: int, rows: np.ndarray) -> Sparse:
        """Concepts whose word in this language shares a stem or a part with the synset's."""
        return self._spelt_like(rows, self._linked_rows(wordnet), 8).power(2)

    def _cognates(self, rows: np.ndarray, is_key: np.ndarray) -> Sparse:
        return self._spelt_like(rows, np.flatnonzero(is_key[self.view.node]), 12).sqrt()

    def _translations(self, wordnet: int) -> Sparse:
        """Words by words: a linked synset's words translate into all those of its concept."""
        senses, linked = self.corpus.senses, self._linked_rows(wordnet)
        concepts = self.view.by_node(senses)[self.view.node[linked]]
        return matrices.shares(matrices.flip(senses[linked]) @ concepts)

    @cached_property
    def _word_nodes(self) -> list[Sparse]:
        """Words by nodes: whether a node has the word, and as what share of its words."""
        node_words = self.view.by_node(self.corpus.senses)
        return [matrices.flip(node_words), matrices.flip(matrices.shares(node_words))]

    def _node_traits(self, wordnet: int) -> np.ndarray:
        """Per node: how likely this wordnet is to have it, whatever the words."""
        view, corpus = self.view, self.corpus
        here = matrices.degrees(view.columns(wordnet)).astype(np.float32)
        children = matrices.degrees(view.children)
        children_here = view.children @ here
        senses = corpus.senses
        polysemy = matrices.shares(senses) @ np.log(np.maximum(senses.sum(axis=0), 1))
        elsewhere = [matrices.degrees(view.columns(other)) for other in self.space.reviewed]
        return np.column_stack(
            [
                np.minimum(view.parents @ here, 1),
                matrices.shares(view.parents) @ (children_here / (children + 1)),
                np.log1p(view.parents @ children_here),
                np.log1p(view.parents @ children),
                np.log1p(children),
                np.log1p(children_here),
                np.log1p(view.descendants @ here),
                np.log1p(matrices.degrees(view.others)),
                np.log1p(view.others @ here),
                np.log1p(matrices.degrees(view.ancestors)),
                matrices.degrees(view.parents) == 0,
                view.is_instance,
                corpus.is_shared,
                polysemy[corpus.first_row],
                corpus.spelling[corpus.first_row],
                *elsewhere,
            ]
        ).astype(np.float32)

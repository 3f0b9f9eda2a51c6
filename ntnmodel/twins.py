"""For a synset with no ILI: the concepts that it may be, among those its wordnet lacks.

A twin's relations are then evidence for the synset's own. The ranker learns on linked synsets that
were cut loose, whose true twin is known.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import sparse, special
from sklearn.feature_extraction.text import HashingVectorizer

from ntnmodel import matrices, words
from ntnmodel.corpus import Corpus, tf_idf, without_common
from ntnmodel.matrices import Sparse
from ntnmodel.ranker import FOLDS, Examples, Ranker
from ntnmodel.view import View

_SEARCHED, _POOL, _KEPT = 200, 64, 12


def unlinked_rows(view: View) -> np.ndarray:
    """Reviewed synsets that have no concept in another wordnet, unless by a shared reference."""
    return np.flatnonzero(view.space.is_reviewed & (view.members[view.node] == 1))


class TwinFinder:
    def __init__(self, corpus: Corpus, view: View) -> None:
        self.corpus, self.view, self.space = corpus, view, view.space

    def fit(self, report: Callable[[float], None]) -> tuple[Ranker | None, Sparse]:
        """The ranker, and the twins of all unlinked synsets, each found without its own link."""
        space, rows = self.space, unlinked_rows(self.view)
        rows, nodes, features, present = self._pools(rows)
        teaches = (space.ranker_links & ~space.evaluation_links & ~space.bad_link)[rows]
        fold = np.where(teaches, space.concept[rows] % FOLDS, -1)
        right = present & (nodes == space.concept[rows, None])
        columns = features, present, right, np.zeros(len(rows), bool), fold
        ranker = Ranker.fit(Examples(*(column[teaches] for column in columns)), report)
        return ranker, self._chances(ranker, rows, nodes, features, present, fold)

    def find(self, ranker: Ranker | None, rows: np.ndarray) -> Sparse:
        return self._chances(ranker, *self._pools(rows), None)

    def _chances(
        self,
        ranker: Ranker | None,
        rows: np.ndarray,
        nodes: np.ndarray,
        features: np.ndarray,
        present: np.ndarray,
        fold: np.ndarray | None,
    ) -> Sparse:
        if ranker:
            chances = ranker.predict(features, present, fold)[0]
        else:
            # By cosine alone, against a "no twin" that counts as a cosine of one half.
            scores = np.where(present, features[..., 0], -9)
            scores = np.pad(scores, ((0, 0), (0, 1)), constant_values=0.5)
            chances = special.softmax(20 * scores, axis=1)[:, :-1]
        found = matrices.best(
            matrices.from_columns(nodes, chances * present, self.space.size), _KEPT
        )
        return self.corpus.spread(self.view.node[rows], matrices.above(found, 0.002))

    def _pools(self, rows: np.ndarray) -> tuple[np.ndarray, ...]:
        """(rows, rival nodes, features, present), grouped by wordnet and part of speech."""
        space, parts = self.space, []
        for wordnet, pos in sorted(set(zip(space.owner[rows], space.pos[rows], strict=True))):
            group = rows[(space.owner[rows] == wordnet) & (space.pos[rows] == pos)]
            lacking = matrices.degrees(self.view.columns(wordnet)) == 0
            is_key = (
                lacking & (space.node_pos == pos) & (self.view.members > 0) & ~self.view.is_bare
            )
            if is_key.any():
                parts.append((group, *self._pool(wordnet, group, is_key)))
        if not parts:
            return (
                rows[:0],
                np.empty((0, 1), int),
                np.empty((0, 1, 1), "f4"),
                np.empty((0, 1), bool),
            )
        return tuple(map(np.concatenate, zip(*parts, strict=True)))

    def _pool(self, wordnet: int, rows: np.ndarray, is_key: np.ndarray) -> tuple[np.ndarray, ...]:
        corpus, vectors, size = self.corpus, self.corpus.vectors, self.space.size
        keys, own = np.flatnonzero(is_key), vectors.synsets[rows]
        kin = self._kin(wordnet, rows)
        translated = matrices.unit(kin @ vectors.lemmas)
        dictionary = self._dictionary(wordnet, rows)
        cognates = self._cognates(rows, is_key)
        traits = self._traits(wordnet)

        query = own + 0.3 * translated
        places, cosines = matrices.nearest(query, vectors.lemmas[keys], _SEARCHED)
        likely = 0.05 * np.minimum(self.view.members - 1, 2) + 0.08 * traits[:, 0]
        dense = matrices.from_columns(
            keys[places], np.exp(10 * (cosines + likely[keys[places]])), size
        )
        wanted = matrices.shares(dense) + 0.2 * dictionary[0].sqrt() + 0.2 * cognates.power(3)
        nodes, merit = matrices.best_columns(matrices.keep(wanted, is_key[wanted.indices]), _POOL)

        at = np.arange(len(rows))[:, None]
        first = corpus.first_row[nodes]
        parents = matrices.shares(self.view.parents) @ vectors.lemmas
        likeness = np.dstack(
            [
                matrices.products([own, translated], vectors.lemmas, nodes),
                matrices.products([own], vectors.synsets, first),
                matrices.products([own], parents, nodes),
                matrices.products([own, translated], vectors.glosses, nodes)
                * corpus.is_shared[nodes, None],
                matrices.lookup(cognates, at, nodes),
                matrices.sparse_products(self._grams[rows], self._grams, first),
                *(np.sqrt(matrices.lookup(each, at, nodes)) for each in dictionary),
                matrices.sparse_products(
                    matrices.best(kin @ corpus.weighted, 24), corpus.weighted, nodes
                ),
                np.log(merit + 1e-6) / 5,
            ]
        )
        present = merit > 0
        behind = likeness - np.where(present[..., None], likeness, -9).max(1, keepdims=True)
        about = np.column_stack(
            [corpus.spelling[rows], self.space.pos[rows] == 1, np.sqrt(kin.sum(axis=1))]
            + [np.full(len(rows), wordnet == other) for other in self.space.reviewed]
        )
        features = [likeness, behind, traits[nodes], np.repeat(about[:, None], _POOL, axis=1)]
        return nodes, np.dstack(features).astype(np.float32), present

    @cached_property
    def _grams(self) -> Sparse:
        """Synset rows by the letter trigrams of their lemmas."""
        texts = [" ".join(words.tokens(words.lemma_text(synset))) for synset in self.space.synsets]
        counter = HashingVectorizer(
            analyzer="char_wb",
            ngram_range=(3, 3),
            binary=True,
            norm=None,
            alternate_sign=False,
            n_features=2**18,
            dtype=np.float32,
        )
        return tf_idf(Sparse(counter.transform(texts)))

    @cached_property
    def _rare_grams(self) -> Sparse:
        return without_common(self._grams, 4000)

    def _spelt_like(self, rows: np.ndarray, keys: np.ndarray, count: int) -> Sparse:
        """For each of `rows`, the nodes of those synset rows among `keys` that are spelt like it."""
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
        """Concepts whose word in this language shares a stem, a root or a part with the synset's."""
        return self._spelt_like(rows, self._linked_rows(wordnet), 8).power(2)

    def _cognates(self, rows: np.ndarray, is_key: np.ndarray) -> Sparse:
        return self._spelt_like(rows, np.flatnonzero(is_key[self.view.node]), 12).sqrt()

    def _dictionary(self, wordnet: int, rows: np.ndarray) -> list[Sparse]:
        """Concepts that share a word with another sense of the synset's words, in two weightings."""
        senses, linked = self.corpus.senses, self._linked_rows(wordnet)
        node_words = self.view.by_node(senses)
        word_nodes = matrices.flip(node_words)
        other_senses = matrices.flip(senses[linked]) @ node_words[self.view.node[linked]]
        translations = matrices.shares(senses[rows]) @ matrices.shares(other_senses)
        return [
            translations @ word_nodes,
            translations @ matrices.flip(matrices.shares(node_words)),
        ]

    def _traits(self, wordnet: int) -> np.ndarray:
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

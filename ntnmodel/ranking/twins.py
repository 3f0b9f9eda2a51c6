"""For a synset with no ILI: the concepts that it may be, among those its wordnet lacks.

A twin's relations are then evidence for the synset's own. The ranker learns on linked synsets that
were cut loose, whose true twin is known.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

from ntnmodel.arrays import matrices
from ntnmodel.arrays.matrices import Named, Sparse
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import VERB
from ntnmodel.ranking.ranker import Examples, Ranker, fold_of, with_margins
from ntnmodel.records import Report
from ntnmodel.text.corpus import Corpus, tf_idf, without_common

_POOL_SIZE = 64
_TWINS_KEPT = 12
_CHUNK = 4096


def unlinked_rows(graph: ConceptGraph) -> np.ndarray:
    """Reviewed synsets whose concept no other wordnet has."""
    return np.flatnonzero(graph.index.is_reviewed & (graph.members[graph.node] == 1))


class _Pools(NamedTuple):
    rows: np.ndarray
    nodes: np.ndarray
    cosines: np.ndarray
    features: np.ndarray
    present: np.ndarray


class TwinFinder:
    """Its results are nodes by nodes: the chance that an unlinked synset is each concept."""

    def __init__(self, corpus: Corpus, graph: ConceptGraph) -> None:
        self.corpus, self.graph, self.index = corpus, graph, graph.index
        self._traits = cache(self._node_traits)
        self._dictionaries = cache(self._translations)
        self._parent_vectors = matrices.shares(graph.parents) @ corpus.vectors.lemmas
        self._grams = tf_idf(corpus.tables["trigrams"])
        self._rare_grams = without_common(self._grams, limit=4000)
        self._node_words = graph.by_node(corpus.senses)
        self._has_word = matrices.flip(self._node_words)
        self._word_share = matrices.flip(matrices.shares(self._node_words))

    def fit(self, report: Report) -> tuple[Ranker | None, Sparse]:
        """The ranker, and the twins of all unlinked synsets, each found without its own link."""
        index, rows = self.index, unlinked_rows(self.graph)
        teaches = (index.ranker_links & ~index.evaluation_links & ~index.bad_link)[rows]
        parts = list(self._pools(rows[teaches]))
        if not parts:
            return None, self.find(None, rows)
        pools = _Pools(*map(np.concatenate, zip(*parts, strict=True)))
        right = pools.present & (pools.nodes == index.concept[pools.rows, None])
        fold, never = fold_of(index.concept[pools.rows]), np.zeros(len(right), bool)
        ranker = Ranker.fit(Examples(pools.features, pools.present, right, never, fold), report)
        return ranker, self._chances(ranker, pools, fold) + self.find(ranker, rows[~teaches])

    def find(self, ranker: Ranker | None, rows: np.ndarray) -> Sparse:
        nothing = matrices.empty(self.index.size)
        return sum((self._chances(ranker, pools, None) for pools in self._pools(rows)), nothing)

    def _chances(self, ranker: Ranker | None, pools: _Pools, fold: np.ndarray | None) -> Sparse:
        if ranker:
            chances = ranker.predict(pools.features, pools.present, fold)[0]
        else:
            # By cosine alone, against a "no twin" that counts as a cosine of one half.
            scores = np.where(pools.present, pools.cosines, -9)
            scores = np.pad(scores, ((0, 0), (0, 1)), constant_values=0.5)
            chances = special.softmax(20 * scores, axis=1)[:, :-1]
        found = matrices.from_columns(pools.nodes, chances * pools.present, self.index.size)
        kept = matrices.best(matrices.above(found, 0.002), _TWINS_KEPT)
        return self.corpus.spread(self.graph.node[pools.rows], kept)

    def _pools(self, rows: np.ndarray) -> Iterator[_Pools]:
        index, graph = self.index, self.graph
        for wordnet, pos in sorted(set(zip(index.owner[rows], index.pos[rows], strict=True))):
            group = rows[(index.owner[rows] == wordnet) & (index.pos[rows] == pos)]
            is_key = (matrices.degrees(graph.columns(wordnet)) == 0) & (index.node_pos == pos)
            is_key &= (graph.members > 0) & ~graph.is_bare
            for start in range(0, len(group) if is_key.any() else 0, _CHUNK):
                yield self._pool(wordnet, group[start : start + _CHUNK], is_key)

    def _pool(self, wordnet: int, rows: np.ndarray, is_key: np.ndarray) -> _Pools:
        corpus, vectors, index = self.corpus, self.corpus.vectors, self.index
        # Kin are concepts whose word in this language shares a stem or a part with the synset's.
        kin = self._spelt_like(rows, self._linked_rows(wordnet), count=8).power(2)
        own = {"own": vectors.synsets[rows]}
        meanings = own | {"kin": matrices.unit(kin @ vectors.lemmas)}
        translations = matrices.shares(corpus.senses[rows]) @ self._dictionaries(wordnet)
        translated = translations @ self._has_word
        cognates = self._spelt_like(rows, np.flatnonzero(is_key[self.graph.node]), count=12).sqrt()
        wanted = self._nearest(wordnet, meanings["own"] + 0.3 * meanings["kin"], is_key)
        wanted = wanted + 0.2 * translated.sqrt() + 0.2 * cognates.power(3)
        wanted = matrices.keep(wanted, is_key[wanted.indices])
        nodes, merit = matrices.best_columns(wanted, _POOL_SIZE)
        # Whatever else a synset with a flagged link may be, it is not that concept.
        flagged = index.bad_link[rows, None] & (nodes == index.concept[rows, None])
        present = (merit > 0) & ~flagged

        first, kin_tokens = index.first_row[nodes], matrices.best(kin @ corpus.weighted, 24)
        glosses = matrices.products(meanings, {"gloss": vectors.glosses}, nodes)
        likeness = {
            **matrices.products(meanings, {"lemmas": vectors.lemmas}, nodes),
            **matrices.products(own, {"first synset": vectors.synsets}, first),
            **matrices.products(own, {"parents": self._parent_vectors}, nodes),
            **{name: each * corpus.is_shared[nodes] for name, each in glosses.items()},
            "cognate": matrices.pick(cognates, nodes),
            "trigrams": matrices.sparse_products(self._grams[rows], self._grams, first),
            "has a translation": np.sqrt(matrices.pick(translated, nodes)),
            "share translated": np.sqrt(matrices.pick(translations @ self._word_share, nodes)),
            "tokens of kin": matrices.sparse_products(kin_tokens, corpus.weighted, nodes),
            "merit": np.log(merit + 1e-6) / 5,
        }
        about = {
            "spelling": corpus.spelling[rows],
            "is a verb": index.pos[rows] == VERB,
            "kin": np.sqrt(kin.sum(axis=1)),
            **{f"wordnet {at}": np.full(len(rows), wordnet == at) for at in index.reviewed},
        }
        concept = {name: column[nodes] for name, column in self._traits(wordnet).items()}
        plain = concept | {"synset": matrices.side_by_side(about)[:, None]}
        features = with_margins(likeness, plain, present)
        return _Pools(rows, nodes, likeness["own against lemmas"], features, present)

    def _nearest(self, wordnet: int, queries: np.ndarray, is_key: np.ndarray) -> Sparse:
        """A softmax by meaning, leaning to concepts that others have and whose parent is here."""
        keys = np.flatnonzero(is_key)
        places, cosines = matrices.nearest(queries, self.corpus.vectors.lemmas[keys], count=200)
        parent_here = self._traits(wordnet)["parent here"]
        likely = 0.05 * np.minimum(self.graph.members - 1, 2) + 0.08 * parent_here
        weights = np.exp(10 * (cosines + likely[keys[places]]))
        return matrices.shares(matrices.from_columns(keys[places], weights, self.index.size))

    def _spelt_like(self, rows: np.ndarray, keys: np.ndarray, count: int) -> Sparse:
        """For each of `rows`, the nodes of the synset rows in `keys` that are spelt like it."""
        near = matrices.nearest_sparse(self._rare_grams[rows], self._rare_grams[keys], count, 0.2)
        return near.power(2) @ matrices.one_hot(self.graph.node[keys], self.index.size)

    def _linked_rows(self, wordnet: int) -> np.ndarray:
        """The linked synsets in this wordnet's language."""
        language = self.index.language[self.index.rows[wordnet][0]]
        linked = self.graph.members[self.graph.node] > 1
        return np.flatnonzero(linked & (self.index.language == language))

    def _translations(self, wordnet: int) -> Sparse:
        """Words by words: a linked synset's words translate into all those of its concept."""
        senses, linked = self.corpus.senses, self._linked_rows(wordnet)
        concepts = self._node_words[self.graph.node[linked]]
        return matrices.shares(matrices.flip(senses[linked]) @ concepts)

    def _node_traits(self, wordnet: int) -> Named:
        """Per node: how likely this wordnet is to have it, whatever the words."""
        graph, corpus, senses = self.graph, self.corpus, self.corpus.senses
        here = matrices.degrees(graph.columns(wordnet)).astype(np.float32)
        children, children_here = matrices.degrees(graph.children), graph.children @ here
        polysemy = matrices.shares(senses) @ np.log(np.maximum(senses.sum(axis=0), 1))
        return {
            "parent here": np.minimum(graph.parents @ here, 1),
            "sibling share here": matrices.shares(graph.parents) @ (children_here / (children + 1)),
            "siblings here": np.log1p(graph.parents @ children_here),
            "siblings": np.log1p(graph.parents @ children),
            "children": np.log1p(children),
            "children here": np.log1p(children_here),
            "descendants here": np.log1p(graph.descendants @ here),
            "other relations": np.log1p(matrices.degrees(graph.others)),
            "other relations here": np.log1p(graph.others @ here),
            "ancestors": np.log1p(matrices.degrees(graph.ancestors)),
            "has no parent": matrices.degrees(graph.parents) == 0,
            "is an instance": graph.is_instance,
            "is under review": corpus.is_shared,
            "polysemy": polysemy[self.index.first_row],
            "spelling": corpus.spelling[self.index.first_row],
            **{f"in {at}": matrices.degrees(graph.columns(at)) for at in self.index.reviewed},
        }

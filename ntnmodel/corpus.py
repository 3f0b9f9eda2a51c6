"""All that the text of the wordnets tells about each node. It is the same in every view."""

from functools import cached_property

import numpy as np

from ntnmodel import matrices
from ntnmodel.matrices import Sparse
from ntnmodel.space import Space
from ntnmodel.vectors import Vectors

_NEIGHBOURS, _COMMON = 24, 1500


class Corpus:
    def __init__(self, space: Space, vectors: Vectors, tables: dict[str, Sparse]) -> None:
        self.space, self.vectors, self.tables = space, vectors, tables
        self.senses = matrices.binary(tables["senses"])
        """Synset rows by their lemmas' words."""
        self.weighted = tf_idf(matrices.binary(vectors.membership @ tables["tokens"]))
        """Nodes by tokens."""
        self.is_wanted = np.zeros(space.size, bool)
        """Nodes that are a source in some view."""
        for nodes in (space.concept, space.alone):
            self.is_wanted[nodes[space.is_reviewed]] = True
        self.is_shared = np.zeros(space.size, bool)
        """Nodes with a reviewed synset in every view. `is_wanted` would betray a hidden link."""
        self.is_shared[space.concept[space.is_reviewed & ~space.ranker_links]] = True

    @cached_property
    def spelling(self) -> np.ndarray:
        """Per row: shares of capitalised and multi-word lemmas; a closing year; their number."""
        traits = [
            (
                sum(lemma[:1].isupper() for lemma in synset.lemmas) / max(len(synset.lemmas), 1),
                sum(" " in lemma for lemma in synset.lemmas) / max(len(synset.lemmas), 1),
                synset.definition[-2:-1].isdigit(),
                np.log1p(len(synset.lemmas)),
            )
            for synset in self.space.synsets
        ]
        return np.array(traits, np.float32)

    @cached_property
    def first_row(self) -> np.ndarray:
        """Each node's first synset row, which is the reference's where it has one."""
        first = np.zeros(self.space.size, int)
        for nodes in (self.space.concept, self.space.alone):
            first[nodes[::-1]] = np.arange(len(nodes))[::-1]
        return first

    @cached_property
    def lexfile(self) -> np.ndarray:
        """A number for each node's lexicographer file; 0 where it has none."""
        names = ["", *(self.space.synsets[row].lexfile for row in self.first_row.tolist())]
        return np.unique(names, return_inverse=True)[1][1:]

    def neighbours(self, name: str) -> Sparse:
        """Each wanted node's nearest by "meaning" or "words", searched only where not yet known."""
        size, stable = self.space.size, self.space.stable_size
        search = {"meaning": self._alike_in_meaning, "words": self._alike_in_words}[name]
        nodes = np.flatnonzero(self.is_wanted)
        if name not in self.tables:
            self.tables[name] = search(nodes[nodes < stable])[:stable, :stable]
        known = self.tables[name].copy()
        known.resize(size, size)
        return known + search(nodes[nodes >= stable]) if size > stable else known

    def _alike_in_meaning(self, nodes: np.ndarray) -> Sparse:
        """For each of `nodes`, the cosines of its nearest nodes of the same part of speech."""
        space = self.space
        meanings = matrices.unit(self.vectors.lemmas + self.vectors.glosses)
        found = Sparse((space.size, space.size), dtype=np.float32)
        for pos in np.unique(space.node_pos[nodes]):
            queries = nodes[space.node_pos[nodes] == pos]
            keys = np.flatnonzero(self.is_shared & (space.node_pos == pos))
            if not len(keys):
                continue
            places, cosines = matrices.nearest(meanings[queries], meanings[keys], _NEIGHBOURS + 1)
            found += self.spread(queries, matrices.from_columns(keys[places], cosines, space.size))
        return found

    def _alike_in_words(self, nodes: np.ndarray) -> Sparse:
        """The same by shared tokens, which reaches glosses that were never encoded."""
        space, rare = self.space, without_common(self.weighted, _COMMON)
        found = Sparse((space.size, space.size), dtype=np.float32)
        for pos in np.unique(space.node_pos[nodes]):
            queries = nodes[space.node_pos[nodes] == pos]
            is_key = (space.node_pos == pos) & (np.arange(space.size) < len(space.concept_names))
            keys = matrices.keep(rare, is_key[matrices.row_numbers(rare)])
            near = matrices.nearest_sparse(rare[queries], keys, _NEIGHBOURS + 1, least=0.06)
            found += self.spread(queries, near)
        return found

    def spread(self, nodes: np.ndarray, near: Sparse) -> Sparse:
        """Rows moved to their nodes' places, with no node as its own neighbour."""
        rows = nodes[matrices.row_numbers(near)]
        other = rows != near.indices
        shape = self.space.size, self.space.size
        return matrices.from_pairs(rows[other], near.indices[other], shape, near.data[other])


def tf_idf(counts: Sparse) -> Sparse:
    """Unit rows of inverse document frequencies, from rows of ones."""
    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + counts.sum(axis=0)), dtype=np.float32)
    return matrices.unit_rows(
        Sparse((rarity[counts.indices], counts.indices, counts.indptr), counts.shape)
    )


def without_common(matrix: Sparse, limit: int) -> Sparse:
    """Less the columns in more than `limit` rows, which would make a search quadratic."""
    uses = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return matrices.keep(matrix, uses[matrix.indices] <= limit)

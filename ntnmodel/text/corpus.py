"""All that the text of the wordnets tells about each node. It is the same in every graph."""

from functools import cached_property

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.arrays.matrices import Sparse
from ntnmodel.concepts.index import ConceptIndex
from ntnmodel.text.vectors import Vectors

_NEIGHBOURS = 24


class Corpus:
    def __init__(self, index: ConceptIndex, vectors: Vectors, tables: dict[str, Sparse]) -> None:
        self.index, self.vectors, self.tables = index, vectors, tables
        self.senses = matrices.binary(tables["senses"])
        """Synset rows by their lemmas' words."""
        self.weighted = tf_idf(matrices.binary(vectors.membership @ tables["tokens"]))
        """Nodes by tokens."""
        self.is_wanted = np.zeros(index.size, bool)
        """Nodes that are a source in some graph."""
        for nodes in (index.concept, index.alone):
            self.is_wanted[nodes[index.is_reviewed]] = True
        self.is_shared = np.zeros(index.size, bool)
        """Nodes with a reviewed synset in every graph. `is_wanted` would betray a hidden link."""
        self.is_shared[index.concept[index.is_reviewed & ~index.ranker_links]] = True

    @cached_property
    def spelling(self) -> np.ndarray:
        """Synset rows by what shows a proper name."""
        lemmas = [synset.lemmas for synset in self.index.synsets]
        count = np.array([len(own) for own in lemmas])
        traits = {
            "capitalised": [sum(x[:1].isupper() for x in own) for own in lemmas] / count.clip(1),
            "of several words": [sum(" " in x for x in own) for own in lemmas] / count.clip(1),
            "ends with a year": [each.definition[-2:-1].isdigit() for each in self.index.synsets],
            "lemmas": np.log1p(count),
        }
        return matrices.side_by_side(traits)

    @cached_property
    def lexfile(self) -> np.ndarray:
        """A number for each node's lexicographer file; 0 where it has none."""
        names = ["", *(self.index.synsets[row].lexfile for row in self.index.first_row.tolist())]
        return np.unique(names, return_inverse=True)[1][1:]

    def neighbours(self, name: str) -> Sparse:
        """Each wanted node's nearest by "meaning" or "words", searched only where not yet known."""
        size, stable = self.index.size, self.index.stable_size
        search = {"meaning": self._alike_in_meaning, "words": self._alike_in_words}[name]
        nodes = np.flatnonzero(self.is_wanted)
        if name not in self.tables:
            self.tables[name] = search(nodes[nodes < stable])[:stable, :stable]
        known = self.tables[name].copy()
        known.resize(size, size)
        return known + search(nodes[nodes >= stable]) if size > stable else known

    def _alike_in_meaning(self, nodes: np.ndarray) -> Sparse:
        """For each of `nodes`, the cosines of its nearest nodes of the same part of speech."""
        index = self.index
        meanings = matrices.unit(self.vectors.lemmas + self.vectors.glosses)
        found = matrices.empty(index.size)
        for pos in np.unique(index.node_pos[nodes]):
            queries = nodes[index.node_pos[nodes] == pos]
            keys = np.flatnonzero(self.is_shared & (index.node_pos == pos))
            if not len(keys):
                continue
            places, cosines = matrices.nearest(meanings[queries], meanings[keys], _NEIGHBOURS + 1)
            found += self.spread(queries, matrices.from_columns(keys[places], cosines, index.size))
        return found

    def _alike_in_words(self, nodes: np.ndarray) -> Sparse:
        """The same by shared tokens, which reaches glosses that were never encoded."""
        index, rare = self.index, without_common(self.weighted, limit=1500)
        found = matrices.empty(index.size)
        for pos in np.unique(index.node_pos[nodes]):
            queries = nodes[index.node_pos[nodes] == pos]
            is_key = (index.node_pos == pos) & (np.arange(index.size) < len(index.concept_names))
            keys = matrices.keep(rare, is_key[matrices.row_numbers(rare)])
            near = matrices.nearest_sparse(rare[queries], keys, _NEIGHBOURS + 1, least=0.06)
            found += self.spread(queries, near)
        return found

    def spread(self, nodes: np.ndarray, near: Sparse) -> Sparse:
        """Rows moved to their nodes' places, with no node as its own neighbour."""
        rows = nodes[matrices.row_numbers(near)]
        other = rows != near.indices
        shape = self.index.size, self.index.size
        return matrices.from_pairs(rows[other], near.indices[other], shape, near.data[other])


def tf_idf(counts: Sparse) -> Sparse:
    """Unit rows of inverse document frequencies, from rows of ones."""
    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + counts.sum(axis=0)), dtype=np.float32)
    weighted = Sparse((rarity[counts.indices], counts.indices, counts.indptr), counts.shape)
    return matrices.unit_rows(weighted)


def without_common(matrix: Sparse, limit: int) -> Sparse:
    """Less the columns in more than `limit` rows, which would make a search quadratic."""
    uses = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return matrices.keep(matrix, uses[matrix.indices] <= limit)

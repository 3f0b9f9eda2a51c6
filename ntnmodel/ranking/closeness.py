"""How near two nodes lie in a graph, whatever the relation.

A ranker's usual features tell good rivals apart. These tell a related pair from a random one.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.arrays.matrices import Sparse
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.text.corpus import Corpus

_TEXT_HOPS = 3
_WALK_LENGTHS = 4, 8, 16, 32
_WALK_WIDTH = 128
_Columns = Iterator[tuple[str, np.ndarray]]


class Closeness:
    def __init__(self, corpus: Corpus, graph: ConceptGraph, seed: int) -> None:
        self.corpus, self.graph, self.seed = corpus, graph, seed
        self.links = matrices.binary(graph.parents + graph.children + graph.others)
        self.step = matrices.shares(self.links)

    def of(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """(pairs, features)"""
        kinds, traits = (self._texts, self._walks, self._paths, self._shared), self._degrees()
        pairs = {name: column for kind in kinds for name, column in kind(sources, targets)}
        return matrices.side_by_side(pairs | {"source": traits[sources], "target": traits[targets]})

    def _texts(self, sources: np.ndarray, targets: np.ndarray) -> _Columns:
        """Each end's text, and that of ever wider neighbourhoods, against each of the other's."""
        vectors = self.corpus.vectors
        texts = ("lemmas", vectors.lemmas), ("glosses", vectors.glosses)
        for name, own in texts[: 1 + vectors.has_gloss.any()]:
            hops = [own, matrices.unit(self.step @ own)]
            while len(hops) <= _TEXT_HOPS:
                hops.append(matrices.unit(hops[-1] + self.step @ hops[-1]))
            left, right = (np.stack([hop[end] for hop in hops], 1) for end in (sources, targets))
            yield f"{name}, hop against hop", (left @ right.mT).reshape(len(sources), -1)

    def _walks(self, sources: np.ndarray, targets: np.ndarray) -> _Columns:
        """Noise, smoothed over the graph, is alike at nodes whose random walks meet."""
        shape = self.graph.index.size, _WALK_WIDTH
        noise = np.random.default_rng(self.seed).standard_normal(shape, np.float32)
        for length in range(1, _WALK_LENGTHS[-1] + 1):
            noise += self.step @ noise
            noise = matrices.unit(noise - noise.mean(0))
            if length in _WALK_LENGTHS:
                yield f"walks of {length}", (noise[sources] * noise[targets]).sum(1)

    def _paths(self, sources: np.ndarray, targets: np.ndarray) -> _Columns:
        """Paths of two to four links, with hubs counting less."""
        damping = (matrices.degrees(self.links) + 1e-9) ** -0.5
        one = matrices.scale_rows(matrices.flip(matrices.scale_rows(self.links, damping)), damping)
        left, right = one[sources], one[targets]
        further = right @ one
        for links, pair in {2: (left, right), 3: (left, further), 4: (left @ one, further)}.items():
            yield f"paths of {links}", np.log(_row_products(*pair) + 1e-6)

    def _shared(self, sources: np.ndarray, targets: np.ndarray) -> _Columns:
        """The tokens that the ends, or their neighbours, have in common."""
        own = self.corpus.weighted
        tokens = {"own": own, "neighbours'": matrices.unit_rows(self.step @ own)}
        for first, second in product(tokens, repeat=2):
            shared = _row_products(tokens[first][sources], tokens[second][targets])
            yield f"{first} and {second} tokens", np.log(shared + 0.01)

    def _degrees(self) -> np.ndarray:
        """Each node's number of relations of every family and direction, and its neighbours'."""
        directed = [each for one in self.graph.related for each in (one, matrices.flip(one))]
        own = np.log1p(np.column_stack([matrices.degrees(m) for m in (*directed, self.links)]))
        return np.hstack([own, self.step @ own])


def _row_products(left: Sparse, right: Sparse) -> np.ndarray:
    return left.multiply(right).sum(axis=1)

"""How near two nodes lie in a view, whatever the relation.

A ranker's usual features tell good rivals apart. These tell a related pair from a random one.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ntnmodel import matrices
from ntnmodel.corpus import Corpus
from ntnmodel.matrices import Sparse
from ntnmodel.view import View

_TEXT_HOPS, _WALKS, _WALK_WIDTH = 3, (4, 8, 16, 32), 128


class Closeness:
    def __init__(self, corpus: Corpus, view: View, seed: int) -> None:
        self.corpus, self.view, self.seed = corpus, view, seed
        self.links = matrices.binary(view.parents + view.children + view.others)
        self.step = matrices.shares(self.links)

    def of(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """(pairs, features)"""
        ends, traits = (sources, targets), self._degrees()
        pairs = [
            *self._texts(*ends),
            *self._walks(*ends),
            *self._paths(*ends),
            *self._shared(*ends),
        ]
        return np.column_stack([*pairs, traits[sources], traits[targets]]).astype(np.float32)

    def _texts(self, sources: np.ndarray, targets: np.ndarray) -> list[np.ndarray]:
        """Each end's text, and that of ever wider neighbourhoods, against each of the other's."""
        vectors, cosines = self.corpus.vectors, []
        for own in (vectors.lemmas, vectors.glosses)[: 1 + vectors.has_gloss.any()]:
            hops = [own, matrices.unit(self.step @ own)]
            while len(hops) <= _TEXT_HOPS:
                hops.append(matrices.unit(hops[-1] + self.step @ hops[-1]))
            left, right = (np.stack([hop[end] for hop in hops], 1) for end in (sources, targets))
            cosines.append((left @ right.mT).reshape(len(sources), -1))
        return cosines

    def _walks(self, sources: np.ndarray, targets: np.ndarray) -> list[np.ndarray]:
        """Noise, smoothed over the graph, is alike at nodes whose random walks meet."""
        shape = self.view.space.size, _WALK_WIDTH
        noise, cosines = np.random.default_rng(self.seed).standard_normal(shape, np.float32), []
        for length in range(1, _WALKS[-1] + 1):
            noise += self.step @ noise
            noise = matrices.unit(noise - noise.mean(0))
            if length in _WALKS:
                cosines.append((noise[sources] * noise[targets]).sum(1))
        return cosines

    def _paths(self, sources: np.ndarray, targets: np.ndarray) -> list[np.ndarray]:
        """Paths of two to four links, with hubs counting less."""
        damping = (matrices.degrees(self.links) + 1e-9) ** -0.5
        one = matrices.scale_rows(matrices.flip(matrices.scale_rows(self.links, damping)), damping)
        left, right = one[sources], one[targets]
        further = right @ one
        paths = [(left, right), (left, further), (left @ one, further)]
        return [np.log(_row_products(*pair) + 1e-6) for pair in paths]

    def _shared(self, sources: np.ndarray, targets: np.ndarray) -> Iterator[np.ndarray]:
        """The tokens that the ends, or their neighbours, have in common."""
        own = self.corpus.weighted
        for first, second in product((own, matrices.unit_rows(self.step @ own)), repeat=2):
            yield np.log(_row_products(first[sources], second[targets]) + 0.01)

    def _degrees(self) -> np.ndarray:
        """Each node's number of relations of every family and direction, and its neighbours'."""
        directed = [each for one in self.view.related for each in (one, matrices.flip(one))]
        own = np.log1p(np.column_stack([matrices.degrees(m) for m in (*directed, self.links)]))
        return np.hstack([own, self.step @ own])


def _row_products(left: Sparse, right: Sparse) -> np.ndarray:
    return left.multiply(right).sum(axis=1)

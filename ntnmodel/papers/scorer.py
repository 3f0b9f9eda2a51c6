"""The papers' NTN in a run. Each synset is an entity, and the ILI translates the triples."""

import numpy as np
import torch
from torch import Tensor

from ntnmodel.arrays.batches import on_device
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import ConceptIndex
from ntnmodel.network.ntn import Query
from ntnmodel.network.scorer import ADJUSTING_PASSES, Scorer, sample, triples_of
from ntnmodel.papers import triples
from ntnmodel.papers.margin import MarginNTN
from ntnmodel.records import Report
from ntnmodel.settings import Settings


class PaperNTN(Scorer):
    def __init__(self, index: ConceptIndex, settings: Settings, vectors: np.ndarray) -> None:
        super().__init__()
        self.index, self.settings = index, settings
        # With relations of its own as well as entities, each wordnet has an NTN to itself.
        self._is_apart = settings.triples == "mono"
        relations = len(index.families) * (len(index.rows) if self._is_apart else 1)
        self.model = MarginNTN(vectors, [len(rows) for rows in index.rows], relations, settings)

    def fit(self, graph: ConceptGraph, epochs: int, report: Report) -> list[float]:
        known = self._in_languages(graph, triples_of(graph.related))
        sources, targets = graph.edges.source, graph.edges.target
        kept = known[triples.well_connected(known, sources, targets, self.settings.min_relations)]
        return self.model.fit(kept, epochs, report=report)

    def adjust(
        self, graph: ConceptGraph, true: np.ndarray, false: np.ndarray, pace: float, report: Report
    ) -> None:
        """The margin loss has no place for `false` triples, so only the ranker learns those."""
        mixed = np.vstack([true, sample(triples_of(graph.related), len(true))])
        self.model.fit(self._in_languages(graph, mixed), ADJUSTING_PASSES, pace, report)

    def _in_languages(self, graph: ConceptGraph, known: np.ndarray) -> np.ndarray:
        entities = np.full((len(self.index.rows), self.index.size), triples.ABSENT)
        entities[self.index.owner, graph.node] = np.arange(len(graph.node))
        if not self._is_apart:
            return triples.SETS[self.settings.triples](known, list(entities))
        own = triples.multilingual(known, list(entities[self.index.reviewed]))
        own[:, 1] = self._relation(self.index.owner[own[:, 0]], own[:, 1])
        return own

    def _relation(self, wordnet: np.ndarray, family: np.ndarray | int) -> np.ndarray:
        return family + self._is_apart * wordnet * len(self.index.families)

    @torch.no_grad()
    def query(self, graph: ConceptGraph, rows: np.ndarray, family: int) -> Query:
        relation = int(self._relation(self.index.owner[rows[0]], family))
        return self.model.ntn(self.tails(graph, rows), relation)

    @torch.no_grad()
    def tails(self, graph: ConceptGraph, rows: np.ndarray) -> Tensor:
        return self.model.entities.tails(on_device(rows))

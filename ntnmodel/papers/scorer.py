"""The papers' NTN in a run. Each synset is an entity, and the ILI translates the triples."""

import numpy as np
import torch
from torch import Tensor

from ntnmodel.ntn import Query
from ntnmodel.papers import triples
from ntnmodel.papers.margin import MarginNTN
from ntnmodel.scorer import ADJUSTING_PASSES, Scorer, sample, triples_of
from ntnmodel.settings import Settings
from ntnmodel.space import Space
from ntnmodel.stages import Report
from ntnmodel.training import device
from ntnmodel.view import View


class PaperNTN(Scorer):
    def __init__(self, space: Space, settings: Settings, vectors: np.ndarray) -> None:
        super().__init__()
        self.space, self.settings = space, settings
        # With relations of its own as well as entities, each wordnet has an NTN to itself.
        self._is_apart = settings.triples == "mono"
        relations = len(space.families) * (len(space.rows) if self._is_apart else 1)
        self.model = MarginNTN(vectors, [len(rows) for rows in space.rows], relations, settings)

    def fit(self, view: View, epochs: int, report: Report) -> list[float]:
        known = self._in_languages(view, triples_of(view.related))
        sources, targets = view.edges.source, view.edges.target
        kept = known[triples.well_connected(known, sources, targets, self.settings.min_relations)]
        return self.model.fit(kept, epochs, report=report)

    def adjust(
        self, view: View, true: np.ndarray, false: np.ndarray, pace: float, report: Report
    ) -> list[float]:
        """The margin loss has no place for `false` triples, so only the ranker learns those."""
        mixed = np.vstack([true, sample(triples_of(view.related), len(true))])
        return self.model.fit(self._in_languages(view, mixed), ADJUSTING_PASSES, pace, report)

    def _in_languages(self, view: View, known: np.ndarray) -> np.ndarray:
        entities = np.full((len(self.space.rows), self.space.size), triples.ABSENT)
        entities[self.space.owner, view.node] = np.arange(len(view.node))
        if not self._is_apart:
            return triples.SETS[self.settings.triples](known, list(entities))
        own = triples.multilingual(known, list(entities[self.space.reviewed]))
        own[:, 1] = self._relation(self.space.owner[own[:, 0]], own[:, 1])
        return own

    def _relation(self, wordnet: np.ndarray, family: np.ndarray | int) -> np.ndarray:
        return family + self._is_apart * wordnet * len(self.space.families)

    @torch.no_grad()
    def query(self, view: View, rows: np.ndarray, family: int) -> Query:
        relation = int(self._relation(self.space.owner[rows[0]], family))
        return self.model.ntn(self.tails(view, rows), relation)

    @torch.no_grad()
    def tails(self, view: View, rows: np.ndarray) -> Tensor:
        return self.model.entities.tails(torch.from_numpy(rows).to(device()))

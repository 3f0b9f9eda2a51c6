"""The papers' NTN: a free vector for each entity, trained with the margin loss."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ntnmodel.ntn import NTN
from ntnmodel.settings import Settings
from ntnmodel.stages import Report, silent
from ntnmodel.training import (
    Batch,
    EntityTable,
    Trainer,
    by_relation,
    corrupted,
    device,
    margin_loss,
)

LBFGS_BATCH, _LBFGS_ITERATIONS = 20_000, 5
_BATCH, _RATE, _ROW_RATE, _REACH, _LENGTH = 1024, 1e-2, 0.1, 4, 1.0
_SCORING_BATCH = 4096


def starting_vectors(vectors: np.ndarray) -> Tensor:
    """Rows of one length. A row of zeros, which is an entity with no known word, gets noise."""
    start = torch.from_numpy(vectors).float()
    return _LENGTH * functional.normalize(start + 1e-4 * torch.randn_like(start))


class MarginNTN(nn.Module):
    """Entities are numbered language by language. A tail is corrupted within its language."""

    def __init__(
        self, vectors: np.ndarray, sizes: Sequence[int], relations: int, settings: Settings
    ) -> None:
        """`vectors` are those to start from, and `sizes` counts each language's entities."""
        super().__init__()
        self.settings, self.sizes = settings, torch.tensor(sizes, device=device())
        self.entities = EntityTable(starting_vectors(vectors))
        self.ntn = NTN(relations, vectors.shape[1], settings.slices, _REACH)
        self.to(device())
        self._trainer = Trainer(
            self.ntn, self.entities, margin_loss, rate=_RATE, row_rate=_ROW_RATE, l2=settings.l2
        )

    def fit(
        self, triples: np.ndarray, epochs: int, pace: float = 1.0, report: Report = silent
    ) -> list[float]:
        """Returns each epoch's mean loss."""
        rows, means = torch.from_numpy(triples).to(device()), []
        for epoch in range(epochs if len(triples) else 0):
            steps, losses = self._steps(rows), []
            for number, batches in enumerate(steps):
                done = (epoch + number / len(steps)) / epochs
                losses.append(self._step(batches, pace * (1 - done)))
                report(done)
            means.append(float(np.mean(losses)))
        return means

    def _steps(self, triples: Tensor) -> list[list[Batch]]:
        negatives = self.settings.negatives
        if self.settings.optimiser == "adam":
            return [[batch] for batch in corrupted(triples, self.sizes, _BATCH, negatives)]
        parts = triples[torch.randperm(len(triples))].chunk(-(-len(triples) // LBFGS_BATCH))
        return [list(corrupted(part, self.sizes, _BATCH, negatives)) for part in parts]

    def _step(self, batches: list[Batch], pace: float) -> float:
        if self.settings.optimiser == "adam":
            return self._trainer.step(batches[0], pace)
        return self._trainer.lbfgs_step(batches, _LBFGS_ITERATIONS)

    @torch.no_grad()
    def score(self, triples: np.ndarray) -> np.ndarray:
        rows = torch.from_numpy(triples).to(device())
        scores = torch.empty(len(rows), device=device())
        for relation, positions in by_relation(rows[:, 1], _SCORING_BATCH):
            heads, _, tails = rows[positions].unbind(1)
            query = self.ntn(self.entities.heads(heads), relation)
            scores[positions] = query.score_each(self.entities.tails(tails[:, None]))[:, 0]
        return scores.cpu().numpy()

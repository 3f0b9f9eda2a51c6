"""The papers' NTN: a free vector for each entity, trained with the margin loss."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ntnmodel.arrays.batches import by_relation, device, on_device
from ntnmodel.network.ntn import NTN
from ntnmodel.network.training import Batch, EntityTable, Trainer, corrupted, margin_loss
from ntnmodel.records import Report, silent
from ntnmodel.settings import Settings

_BATCH = 1024
_LBFGS_BATCH = 20_000


class MarginNTN(nn.Module):
    """Entities are numbered language by language. A tail is corrupted within its language."""

    def __init__(
        self, vectors: np.ndarray, sizes: Sequence[int], relations: int, settings: Settings
    ) -> None:
        """`vectors` are those to start from, and `sizes` counts each language's entities."""
        super().__init__()
        self.settings, self.sizes = settings, torch.tensor(sizes, device=device())
        start = torch.from_numpy(vectors).float()
        # The noise gives a direction to a row of zeros, which is an entity with no known word.
        self.entities = EntityTable(functional.normalize(start + 1e-4 * torch.randn_like(start)))
        self.ntn = NTN(relations, vectors.shape[1], settings.slices)
        self.to(device())
        self._trainer = Trainer(
            self.ntn, self.entities, margin_loss, rate=1e-2, row_rate=0.1, l2=settings.l2
        )

    def fit(
        self, triples: np.ndarray, epochs: int, pace: float = 1.0, report: Report = silent
    ) -> list[float]:
        """Returns each epoch's mean loss."""
        rows, means = on_device(triples), []
        for epoch in range(epochs if len(triples) else 0):
            steps, losses = self._steps(rows), []
            for number, batches in enumerate(steps):
                done = (epoch + number / len(steps)) / epochs
                if self.settings.optimiser == "adam":
                    losses.append(self._trainer.step(batches[0], pace * (1 - done)))
                else:
                    losses.append(self._trainer.lbfgs_step(batches, iterations=5))
                report(done)
            means.append(float(np.mean(losses)))
        return means

    def _steps(self, triples: Tensor) -> list[list[Batch]]:
        negatives = self.settings.negatives
        if self.settings.optimiser == "adam":
            return [[batch] for batch in corrupted(triples, self.sizes, _BATCH, negatives)]
        parts = triples[torch.randperm(len(triples))].chunk(-(-len(triples) // _LBFGS_BATCH))
        return [list(corrupted(part, self.sizes, _BATCH, negatives)) for part in parts]

    @torch.no_grad()
    def score(self, triples: np.ndarray) -> np.ndarray:
        rows = on_device(triples)
        scores = torch.empty(len(rows), device=device())
        for relation, positions in by_relation(rows[:, 1], size=4096):
            heads, _, tails = rows[positions].unbind(1)
            query = self.ntn(self.entities.heads(heads), relation)
            scores[positions] = query.score_each(self.entities.tails(tails[:, None]))[:, 0]
        return scores.cpu().numpy()

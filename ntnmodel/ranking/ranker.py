"""A small network that turns the features of a pool of rivals into probabilities.

Rivals share one softmax with "none of these", so that a source with no right answer in its pool
gets no confident one.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ntnmodel.arrays.matrices import Named
from ntnmodel.records import Report

MIN_CASES = 100
"""With fewer pools that hold a right answer, a ranker would learn noise."""
FOLDS = 3
_HIDDEN = 64
_EPOCHS = 7
_MIN_STEPS = 300
_RATE = 6e-3


@dataclass
class Examples:
    features: np.ndarray
    """(pools, rivals, features)"""
    present: np.ndarray
    """(pools, rivals): false for padding."""
    right: np.ndarray
    instance: np.ndarray
    """(pools,): whether the right parent link is an instance link."""
    fold: np.ndarray


def fold_of(concepts: np.ndarray) -> np.ndarray:
    """A concept is in the same fold in every language."""
    return concepts % FOLDS


def with_margins(compared: Named, plain: Named, present: np.ndarray) -> np.ndarray:
    """Stack features, and beside each `compared` one, how far it is behind the pool's best."""
    table = np.stack([*compared.values()], axis=2, dtype=np.float32)
    behind = table - table.max(1, keepdims=True, where=present[..., None], initial=-20)
    blocks = map(np.atleast_3d, plain.values())
    others = (np.broadcast_to(each, (*present.shape, each.shape[2])) for each in blocks)
    return np.concatenate([table, behind, *others], axis=2, dtype=np.float32)


class _Network(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.first = nn.Linear(features, _HIDDEN)
        self.second = nn.Linear(_HIDDEN, _HIDDEN)
        self.context = nn.Linear(_HIDDEN, _HIDDEN)
        self.attention = nn.Linear(_HIDDEN, 1)
        self.last = nn.Linear(_HIDDEN, 2)
        self.none = nn.Sequential(nn.Linear(_HIDDEN, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, 1))

    def forward(self, features: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities with "none" last, and each rival's logit of being an instance link."""
        if self.training:
            # One mask for a whole pool: rivals must stay comparable, and it is far cheaper.
            features = features * functional.dropout(torch.ones_like(features[:, :1]), p=0.3)
        hidden = self.first(features).relu()
        weights = self.attention(hidden).masked_fill(~present[..., None], -1e4).softmax(1)
        pool = weights.mT @ hidden
        hidden = hidden + (self.second(hidden) + self.context(pool)).relu()
        logits, instance = self.last(hidden).unbind(2)
        logits = torch.cat([logits.masked_fill(~present, -1e4), self.none(pool)[:, 0]], dim=1)
        return logits.log_softmax(1), instance


class Ranker(nn.Module):
    """The mean of one network per fold, so that every example also gets an unbiased prediction."""

    centre: Tensor
    spread: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.networks = nn.ModuleList(_Network(features) for _ in range(FOLDS))
        self.register_buffer("centre", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))

    @classmethod
    def fit(cls, examples: Examples, report: Report, batch: int = 64) -> "Ranker | None":
        if examples.right.any(1).sum() < MIN_CASES:
            return None
        ranker = cls(examples.features.shape[2])
        step = 1 + len(examples.present) // 2000
        seen = torch.from_numpy(examples.features[::step][examples.present[::step]])
        ranker.centre, ranker.spread = seen.mean(0), seen.std(0).clamp(min=0.05)
        features = ranker._standard(examples.features)
        for fold, network in enumerate(ranker.networks):
            pools = torch.from_numpy(np.flatnonzero(examples.fold != fold))
            for done in _train(network, features, examples, pools, batch):
                report((fold + done) / FOLDS)
        return ranker.eval()

    def _standard(self, features: np.ndarray) -> Tensor:
        return (torch.from_numpy(features) - self.centre).div_(self.spread).clamp_(-8, 8)

    @torch.no_grad()
    def predict(
        self, features: np.ndarray, present: np.ndarray, fold: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The chances that each rival is right, and that it is an instance link.

        With `fold`, each pool is judged by the network that never saw it, and otherwise by all.
        """
        chances, instance = np.zeros((2, *present.shape), np.float32)
        votes = torch.ones(FOLDS, len(present), 1) / FOLDS
        if fold is not None:
            votes = functional.one_hot(torch.from_numpy(fold), FOLDS).T[..., None]
        for start in range(0, len(present), 512):
            part = slice(start, start + 512)
            batch = self._standard(features[part]), torch.from_numpy(present[part])
            logits, kinds = (
                (torch.stack(each) * votes[:, part]).sum(0)
                for each in zip(*(network(*batch) for network in self.networks), strict=True)
            )
            chances[part] = logits.softmax(1)[:, :-1].numpy()
            instance[part] = kinds.sigmoid().numpy()
        return chances, instance


def _train(
    network: nn.Module, features: Tensor, examples: Examples, pools: Tensor, size: int
) -> Iterator[float]:
    present, right = torch.from_numpy(examples.present), torch.from_numpy(examples.right).float()
    wanted = functional.normalize(torch.cat([right, 1 - right.amax(1, keepdim=True)], dim=1), p=1)
    instance = torch.from_numpy(examples.instance).float()[:, None].expand_as(right)
    per_epoch = -(-len(pools) // size)
    epochs = min(max(_EPOCHS, _MIN_STEPS // per_epoch), 3 * _EPOCHS)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _RATE, total_steps=epochs * per_epoch, pct_start=0.1
    )
    for epoch in range(epochs):
        for batch in pools[torch.randperm(len(pools))].split(size):
            chances, kinds = network(features[batch], present[batch])
            loss = -(wanted[batch] * chances).sum() + functional.binary_cross_entropy_with_logits(
                kinds, instance[batch], weight=wanted[batch, :-1], reduction="sum"
            )
            optimiser.zero_grad()
            (loss / size).backward()
            optimiser.step()
            schedule.step()
        yield (epoch + 1) / epochs

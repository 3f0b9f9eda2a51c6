"""Where torch works, and in what portions."""

import numpy as np
import torch
from torch import Tensor


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def on_device(array: np.ndarray) -> Tensor:
    return torch.from_numpy(array).to(device())


def by_relation(relations: Tensor, size: int) -> list[tuple[int, Tensor]]:
    """One epoch: the triples' positions, shuffled into batches of one relation each."""
    shuffled = torch.randperm(len(relations)).to(relations.device)
    batches = [
        (relation, positions)
        for relation in relations.unique().tolist()
        for positions in shuffled[relations[shuffled] == relation].split(size)
    ]
    return [batches[index] for index in torch.randperm(len(batches)).tolist()]

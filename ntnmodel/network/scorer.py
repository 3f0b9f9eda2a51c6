"""What a run asks of an NTN, whether the default one or the papers'."""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor, nn

from ntnmodel.arrays import matrices
from ntnmodel.arrays.matrices import Sparse
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.network.ntn import Query
from ntnmodel.records import Report

ADJUSTING_PASSES = 2
_CATCHING_UP_PACE = 0.25


class Scorer(nn.Module, ABC):
    """It learns from (head node, family, tail node) rows, and is asked about synset rows."""

    @abstractmethod
    def fit(self, graph: ConceptGraph, epochs: int, report: Report) -> list[float]:
        """Train on every relation of `graph`. Returns each epoch's mean loss."""

    @abstractmethod
    def adjust(
        self, graph: ConceptGraph, true: np.ndarray, false: np.ndarray, pace: float, report: Report
    ) -> None:
        """Learn a few more triples, among as many old ones so that those are not forgotten."""

    @abstractmethod
    def query(self, graph: ConceptGraph, rows: np.ndarray, family: int) -> Query:
        """The synsets of one wordnet as heads."""

    @abstractmethod
    def tails(self, graph: ConceptGraph, rows: np.ndarray) -> Tensor: ...

    def catch_up(self, seen: ConceptGraph, fuller: ConceptGraph, report: Report) -> None:
        """Learn what was hidden for a ranker's sake, once that ranker has its examples."""
        pairs = zip(fuller.related, seen.related, strict=True)
        fresh = triples_of([matrices.without(*pair) for pair in pairs])
        self.adjust(fuller, fresh, fresh[:0], _CATCHING_UP_PACE, report)


def triples_of(related: list[Sparse]) -> np.ndarray:
    parts = [
        (matrices.row_numbers(matrix), np.full(matrix.nnz, family), matrix.indices)
        for family, matrix in enumerate(related)
    ]
    return np.vstack([np.column_stack(part) for part in parts]).astype(np.int64)


def sample(triples: np.ndarray, count: int) -> np.ndarray:
    return triples[torch.randperm(len(triples))[:count].numpy()]

"""The default model's NTN: entities made from text, trained on all languages' relations at once."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ntnmodel import matrices
from ntnmodel.corpus import Corpus
from ntnmodel.matrices import Sparse
from ntnmodel.ntn import NTN, Query
from ntnmodel.scorer import ADJUSTING_PASSES, Scorer, sample, triples_of
from ntnmodel.settings import Settings
from ntnmodel.space import OTHER_POS
from ntnmodel.stages import Report
from ntnmodel.training import Batch, Entities, Trainer, by_relation, device, softmax_loss
from ntnmodel.view import View

_BATCH, _NEGATIVES, _MIN_STEPS = 384, 256, 60
_RATE, _ROW_RATE, _REACH, _LENGTH, _HIDDEN = 3e-3, 1.0, 32, 2.5, 256
_ONE_LANGUAGE, _NO_GLOSS, _TOKEN_DROPOUT = 0.2, 0.5, 0.5
"""In training: how often a head has one language's lemmas, then also no gloss; tokens dropped."""
_WARM_UP = 0.08

Plan = list[tuple[np.ndarray, bool]]
"""An epoch: each batch's triples, and whether they were rejected."""


class TextEntities(Entities):
    """A projection of a node's lemma and gloss encodings, plus learned vectors for its tokens.

    So a synset with no relations has a useful vector. Tails also get a free offset.
    """

    def __init__(self, corpus: Corpus, dimension: int) -> None:
        super().__init__()
        self.corpus = corpus
        width = 2 * corpus.vectors.lemmas.shape[1]
        self.linear = nn.Linear(width, dimension, bias=False)
        self.deep = nn.Sequential(
            nn.Linear(width, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, dimension, bias=False)
        )
        self.tokens = nn.Embedding(corpus.weighted.shape[1] + 1, dimension, sparse=True)
        self.tokens.weight.data.zero_()
        self._offset_row = _offset_rows(corpus)
        self.offsets = nn.Embedding(
            self._offset_row.max() + 1, dimension, padding_idx=0, sparse=True
        )
        self.offsets.weight.data.zero_()

    def heads(self, rows: Tensor) -> Tensor:
        nodes = rows.cpu().numpy()
        vectors = self.corpus.vectors
        lemmas, glosses, tokens = (
            vectors.lemmas[nodes],
            vectors.glosses[nodes],
            self.corpus.weighted[nodes],
        )
        if self.training:
            chance = torch.rand(len(nodes)).numpy()
            single, bare = chance < _ONE_LANGUAGE, chance < _ONE_LANGUAGE * _NO_GLOSS
            lemmas[single] = vectors.synsets[self._draw_synsets(nodes[single])]
            glosses[bare] = 0
            tokens = matrices.keep(tokens, ~bare[matrices.row_numbers(tokens)])
        return _LENGTH * functional.normalize(self._project(lemmas, glosses, tokens))

    def tails(self, rows: Tensor) -> Tensor:
        nodes = rows.cpu().numpy()
        vectors = self.corpus.vectors
        text = self._project(
            vectors.lemmas[nodes], vectors.glosses[nodes], self.corpus.weighted[nodes]
        )
        return _LENGTH * functional.normalize(text + self.offsets(_tensor(self._offset_row[nodes])))

    def _draw_synsets(self, nodes: np.ndarray) -> np.ndarray:
        """Drawing a language per batch stands in for listing every cross-lingual triple."""
        members = self.corpus.vectors.membership
        steps = torch.rand(len(nodes)).numpy() * matrices.degrees(members)[nodes]
        return members.indices[
            np.minimum(members.indptr[nodes] + steps.astype(int), members.nnz - 1)
        ]

    def _project(self, lemmas: np.ndarray, glosses: np.ndarray, tokens: Sparse) -> Tensor:
        text = 4 * _tensor(np.hstack([lemmas, glosses]))
        if self.training:
            tokens = matrices.keep(tokens, torch.rand(tokens.nnz).numpy() >= _TOKEN_DROPOUT)
            tokens = tokens / np.float32(1 - _TOKEN_DROPOUT)
        bag = functional.embedding_bag(
            _tensor(tokens.indices).long(),
            self.tokens.weight,
            _tensor(tokens.indptr[:-1]).long(),
            mode="sum",
            sparse=True,
            per_sample_weights=_tensor(tokens.data).float(),
        )
        return self.linear(text) + self.deep(text) + bag


def _offset_rows(corpus: Corpus) -> np.ndarray:
    """Only a concept that some file has as a target has an offset; the rest share a zero row."""
    space = corpus.space
    is_target = np.isin(np.arange(space.size), space.concept[space.stated.target])
    return np.cumsum(is_target) * is_target


def _tensor(array: np.ndarray) -> Tensor:
    return torch.from_numpy(array).to(device())


class CrossLingualNTN(Scorer):
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        super().__init__()
        self.corpus = corpus
        self.entities = TextEntities(corpus, settings.dimension)
        self.ntn = NTN(len(corpus.space.families), settings.dimension, settings.slices, _REACH)
        self.to(device()).eval()
        self._tails: Tensor | None = None
        self._trainer = Trainer(
            self.ntn, self.entities, softmax_loss, rate=_RATE, row_rate=_ROW_RATE
        )

    def fit(self, view: View, epochs: int, report: Report) -> list[float]:
        sampler, triples = Sampler(view), triples_of(view.related)
        epochs = max(epochs, _MIN_STEPS // (1 + len(triples) // _BATCH)) if len(triples) else 0
        return self._run(sampler, [sampler.plan(triples) for _ in range(epochs)], 1.0, report)

    def adjust(
        self,
        view: View,
        true: np.ndarray,
        false: np.ndarray,
        pace: float,
        report: Report,
    ) -> list[float]:
        sampler, old = Sampler(view), triples_of(view.related)
        plans = []
        for _ in range(ADJUSTING_PASSES if len(true) + len(false) else 0):
            replay = sample(old, len(true) + len(false))
            mixed = sampler.plan(np.vstack([true, replay])) + sampler.plan(false, rejected=True)
            plans.append([mixed[at] for at in torch.randperm(len(mixed)).tolist()])
        return self._run(sampler, plans, pace, report)

    def _run(
        self, sampler: "Sampler", epochs: list[Plan], pace: float, report: Report
    ) -> list[float]:
        self.train()
        self._tails, means = None, []
        for epoch, plan in enumerate(epochs):
            losses = []
            for step, (triples, rejected) in enumerate(plan):
                done = (epoch + step / len(plan)) / len(epochs)
                # A small batch says little, and Adam would take a full step on it.
                fullness = (len(triples) / _BATCH) ** 0.25
                # Full steps from the start can saturate tanh for good.
                ramp = min((done + 0.002) / _WARM_UP, 1 - done)
                batch = sampler.batch(triples, rejected)
                losses.append(self._trainer.step(batch, pace * ramp * fullness))
                report(done)
            means.append(float(np.average(losses, weights=[len(triples) for triples, _ in plan])))
        self.eval()
        return means

    @torch.no_grad()
    def query(self, view: View, rows: np.ndarray, family: int) -> Query:
        return self.ntn(self.entities.heads(torch.from_numpy(view.node[rows])), family)

    @torch.no_grad()
    def tails(self, view: View, rows: np.ndarray) -> Tensor:
        if self._tails is None:
            wanted = torch.from_numpy(np.flatnonzero(self.corpus.is_wanted))
            self._tails = torch.cat([self.entities.tails(part) for part in wanted.split(4096)])
        return self._tails[_tensor(np.cumsum(self.corpus.is_wanted)[view.node[rows]] - 1)]


class Sampler:
    """Batches whose shared negatives are reviewed concepts of the tails' part of speech."""

    def __init__(self, view: View) -> None:
        self.related, self.pos = view.related, view.space.node_pos
        reviewed = np.unique(view.node[view.space.is_reviewed])
        self.choices = {
            pos: reviewed[self.pos[reviewed] == pos] for pos in np.unique(self.pos[reviewed])
        }
        self.uses = [matrices.degrees(matrices.flip(matrix)) for matrix in view.related]

    def plan(self, triples: np.ndarray, rejected: bool = False) -> Plan:
        groups = torch.from_numpy(triples[:, 1] * (OTHER_POS + 1) + self.pos[triples[:, 2]])
        return [(triples[rows.numpy()], rejected) for _, rows in by_relation(groups, _BATCH)]

    def batch(self, triples: np.ndarray, rejected: bool) -> Batch:
        heads, (family, *_), tails = triples.T.copy()
        among = self.choices[pos] if (pos := self.pos[tails[0]]) in self.choices else tails
        negatives = among[torch.randint(len(among), (_NEGATIVES,)).numpy()]
        bias = self._bias(family, heads, np.concatenate([tails, negatives]), len(among))
        return Batch(
            int(family), _tensor(heads), _tensor(tails), _tensor(negatives), _tensor(bias), rejected
        )

    def _bias(self, family: int, heads: np.ndarray, tails: np.ndarray, choices: int) -> np.ndarray:
        """Undo the batch's leaning to popular tails, and spare a head its other true ones."""
        related = self.related[family]
        expected = (
            len(heads) * self.uses[family][tails] / max(related.nnz, 1) + _NEGATIVES / choices
        )
        unfair = (related[heads][:, tails].toarray() > 0) | (tails == tails[: len(heads), None])
        np.fill_diagonal(unfair, False)
        return np.where(unfair, np.float32(-np.inf), -np.log(expected, dtype=np.float32))

"""The default model's NTN: entities made from text, trained on all languages' relations at once."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ntnmodel.arrays import matrices
from ntnmodel.arrays.batches import by_relation, device, on_device
from ntnmodel.arrays.matrices import Sparse
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import OTHER_POS
from ntnmodel.network.ntn import NTN, Query
from ntnmodel.network.scorer import ADJUSTING_PASSES, Scorer, sample, triples_of
from ntnmodel.network.training import Batch, Entities, Trainer, softmax_loss
from ntnmodel.records import Report
from ntnmodel.settings import Settings
from ntnmodel.text.corpus import Corpus

_BATCH = 384
_NEGATIVES = 256
_MIN_STEPS = 60
_VECTOR_LENGTH = 2.5
_ONE_LANGUAGE = 0.2
"""In training, the share of heads that have one language's lemmas. Half also lose their gloss."""
_TOKEN_DROPOUT = 0.5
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
        width, hidden = 2 * corpus.vectors.lemmas.shape[1], 256
        self.linear = nn.Linear(width, dimension, bias=False)
        self.deep = nn.Sequential(
            nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, dimension, bias=False)
        )
        self.tokens = nn.Embedding(corpus.weighted.shape[1] + 1, dimension, sparse=True)
        self.tokens.weight.data.zero_()
        # Only a concept that some file has as a target has an offset; the rest share a zero row.
        index = corpus.index
        is_target = np.isin(np.arange(index.size), index.concept[index.stated.target])
        self._offset_row = np.cumsum(is_target) * is_target
        self.offsets = nn.Embedding(is_target.sum() + 1, dimension, padding_idx=0, sparse=True)
        self.offsets.weight.data.zero_()

    def heads(self, rows: Tensor) -> Tensor:
        nodes = rows.cpu().numpy()
        lemmas, glosses, tokens = self._text(nodes)
        if self.training:
            chance = torch.rand(len(nodes)).numpy()
            single, bare = chance < _ONE_LANGUAGE, chance < _ONE_LANGUAGE / 2
            lemmas[single] = self.corpus.vectors.synsets[self._draw_synsets(nodes[single])]
            glosses[bare] = 0
            tokens = matrices.keep(tokens, ~bare[matrices.row_numbers(tokens)])
        return _VECTOR_LENGTH * functional.normalize(self._project(lemmas, glosses, tokens))

    def tails(self, rows: Tensor) -> Tensor:
        nodes = rows.cpu().numpy()
        text = self._project(*self._text(nodes))
        offsets = self.offsets(on_device(self._offset_row[nodes]))
        return _VECTOR_LENGTH * functional.normalize(text + offsets)

    def _text(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray, Sparse]:
        vectors = self.corpus.vectors
        return vectors.lemmas[nodes], vectors.glosses[nodes], self.corpus.weighted[nodes]

    def _draw_synsets(self, nodes: np.ndarray) -> np.ndarray:
        """Drawing a language per batch stands in for listing every cross-lingual triple."""
        members = self.corpus.vectors.membership
        steps = torch.rand(len(nodes)).numpy() * matrices.degrees(members)[nodes]
        places = members.indptr[nodes] + steps.astype(int)
        return members.indices[places.clip(max=members.nnz - 1)]

    def _project(self, lemmas: np.ndarray, glosses: np.ndarray, tokens: Sparse) -> Tensor:
        text = 4 * on_device(np.hstack([lemmas, glosses]))
        if self.training:
            tokens = matrices.keep(tokens, torch.rand(tokens.nnz).numpy() >= _TOKEN_DROPOUT)
            tokens = tokens / np.float32(1 - _TOKEN_DROPOUT)
        bag = functional.embedding_bag(
            on_device(tokens.indices).long(),
            self.tokens.weight,
            on_device(tokens.indptr[:-1]).long(),
            mode="sum",
            sparse=True,
            per_sample_weights=on_device(tokens.data).float(),
        )
        return self.linear(text) + self.deep(text) + bag


class CrossLingualNTN(Scorer):
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        super().__init__()
        self.corpus = corpus
        self.entities = TextEntities(corpus, settings.dimension)
        self.ntn = NTN(len(corpus.index.families), settings.dimension, settings.slices, reach=32)
        self.to(device()).eval()
        self._tails: Tensor | None = None
        self._trainer = Trainer(self.ntn, self.entities, softmax_loss, rate=3e-3, row_rate=1.0)

    def fit(self, graph: ConceptGraph, epochs: int, report: Report) -> list[float]:
        sampler, triples = Sampler(graph), triples_of(graph.related)
        epochs = max(epochs, _MIN_STEPS // (1 + len(triples) // _BATCH)) if len(triples) else 0
        return self._run(sampler, [sampler.plan(triples) for _ in range(epochs)], 1.0, report)

    def adjust(
        self, graph: ConceptGraph, true: np.ndarray, false: np.ndarray, pace: float, report: Report
    ) -> None:
        sampler, old = Sampler(graph), triples_of(graph.related)
        plans = []
        for _ in range(ADJUSTING_PASSES if len(true) + len(false) else 0):
            replay = sample(old, len(true) + len(false))
            mixed = sampler.plan(np.vstack([true, replay])) + sampler.plan(false, rejected=True)
            plans.append([mixed[at] for at in torch.randperm(len(mixed)).tolist()])
        self._run(sampler, plans, pace, report)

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
    def query(self, graph: ConceptGraph, rows: np.ndarray, family: int) -> Query:
        return self.ntn(self.entities.heads(torch.from_numpy(graph.node[rows])), family)

    @torch.no_grad()
    def tails(self, graph: ConceptGraph, rows: np.ndarray) -> Tensor:
        if self._tails is None:
            wanted = torch.from_numpy(np.flatnonzero(self.corpus.is_wanted))
            self._tails = torch.cat([self.entities.tails(part) for part in wanted.split(4096)])
        return self._tails[on_device(np.cumsum(self.corpus.is_wanted)[graph.node[rows]] - 1)]


class Sampler:
    """Batches whose shared negatives are reviewed concepts of the tails' part of speech."""

    def __init__(self, graph: ConceptGraph) -> None:
        self.related, self.pos = graph.related, graph.index.node_pos
        reviewed = np.unique(graph.node[graph.index.is_reviewed])
        self.choices = [reviewed[self.pos[reviewed] == pos] for pos in range(OTHER_POS + 1)]
        self.uses = [matrices.degrees(matrices.flip(matrix)) for matrix in graph.related]

    def plan(self, triples: np.ndarray, rejected: bool = False) -> Plan:
        groups = torch.from_numpy(triples[:, 1] * (OTHER_POS + 1) + self.pos[triples[:, 2]])
        return [(triples[rows.numpy()], rejected) for _, rows in by_relation(groups, _BATCH)]

    def batch(self, triples: np.ndarray, rejected: bool) -> Batch:
        heads, (family, *_), tails = triples.T.copy()
        among = own if len(own := self.choices[self.pos[tails[0]]]) else tails
        negatives = among[torch.randint(len(among), (_NEGATIVES,)).numpy()]
        bias = self._bias(family, heads, np.concatenate([tails, negatives]), len(among))
        return Batch(
            int(family),
            on_device(heads),
            on_device(tails),
            on_device(negatives),
            on_device(bias),
            rejected,
        )

    def _bias(self, family: int, heads: np.ndarray, tails: np.ndarray, choices: int) -> np.ndarray:
        """Undo the batch's leaning to popular tails, and spare a head its other true ones."""
        related = self.related[family]
        in_batch = len(heads) * self.uses[family][tails] / max(related.nnz, 1)
        expected = in_batch + _NEGATIVES / choices
        unfair = (related[heads][:, tails].toarray() > 0) | (tails == tails[: len(heads), None])
        np.fill_diagonal(unfair, False)
        return np.where(unfair, np.float32(-np.inf), -np.log(expected, dtype=np.float32))

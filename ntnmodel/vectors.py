"""Encodings, brought into one space for all languages."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from ntnmodel import encoder, matrices, words
from ntnmodel.settings import Settings
from ntnmodel.space import Space
from ntnmodel.stages import Report
from ntnmodel.tensorfiles import Arrays
from ntnmodel.training import by_relation

WIDTH = 256
_MIN_PAIRS, _PAIR_BATCH, _PAIR_EPOCHS, _SHARPNESS = 2000, 1024, 2, 20


@dataclass
class Encodings:
    """The encoder's vectors, centred per language."""

    lemmas: np.ndarray
    """One per synset row."""
    glosses: np.ndarray
    glossed: np.ndarray
    """The node of each gloss."""


def encode(space: Space, settings: Settings, cache: Path, report: Report) -> Encodings:
    """All lemmas, and one gloss for each concept that a reviewed wordnet has."""
    glosses = [words.gloss_text(synset) for synset in space.synsets]
    wanted = np.isin(space.concept, space.concept[space.is_reviewed])
    rows = np.flatnonzero(wanted & np.array([bool(gloss) for gloss in glosses]))
    glossed, first = np.unique(space.alone[rows], return_index=True)
    rows = rows[first]
    texts = [*map(words.lemma_text, space.synsets), *(glosses[row] for row in rows)]
    raw = encoder.encode(texts, settings.encoder, settings.encoder_layers, cache, report)
    count = len(space.synsets)
    lemmas = _centre(raw[:count], space.language)
    lemmas[[not text for text in texts[:count]]] = 0
    return Encodings(lemmas, _centre(raw[count:], space.language[rows]), glossed)


def _centre(raw: np.ndarray, languages: np.ndarray) -> np.ndarray:
    vectors = torch.from_numpy(raw).float()
    for language in np.unique(languages):
        rows = torch.from_numpy(np.flatnonzero(languages == language))
        part = functional.normalize(vectors[rows])
        vectors[rows] = functional.normalize(part - part.sum(0) / (len(part) + 1))
    return vectors.numpy()


def fit_maps(space: Space, encodings: Encodings) -> Arrays:
    """A whitening for all text, and from it a map per language that aligns linked synsets."""
    sample = encodings.lemmas[:: 1 + len(encodings.lemmas) // 50_000]
    variances, axes = np.linalg.eigh(sample.T @ sample / len(sample))
    whitening = (axes / np.sqrt(variances.clip(0) + 0.3 * variances.mean() + 1e-9))[:, -WIDTH:]
    whitening = whitening.astype(np.float32)
    return {"whitening": whitening, "languages": _align(space, encodings.lemmas, whitening)}


def linked_pairs(space: Space, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each synset row that shares its node with an earlier one, and the first row of that node."""
    first = np.zeros(space.size, int)
    first[nodes[::-1]] = np.arange(len(nodes))[::-1]
    rows = np.flatnonzero(first[nodes] != np.arange(len(nodes)))
    return rows, first[nodes[rows]]


def _align(space: Space, lemmas: np.ndarray, whitening: np.ndarray) -> np.ndarray:
    """Contrastive training: the wordnets are their own bilingual dictionary."""
    rows, partners = linked_pairs(space, space.alone)
    start = torch.from_numpy(whitening / whitening.std())
    shared = torch.zeros_like(start, requires_grad=True)
    own = torch.zeros(len(space.languages), *start.shape, requires_grad=True)
    groups = torch.from_numpy(space.language[rows] * len(own) + space.language[partners])
    optimiser = torch.optim.Adam([{"params": [shared]}, {"params": [own]}], 0.02)

    def mapped(chosen: np.ndarray, language: int) -> torch.Tensor:
        matrix = start + shared + own[language]
        return functional.normalize(torch.from_numpy(lemmas[chosen]) @ matrix)

    for _ in range(_PAIR_EPOCHS if len(rows) >= _MIN_PAIRS else 0):
        for group, batch in by_relation(groups, _PAIR_BATCH):
            left, right = divmod(group, len(own))
            chosen = batch.numpy()
            scores = _SHARPNESS * mapped(rows[chosen], left) @ mapped(partners[chosen], right).T
            optimiser.zero_grad()
            loss = functional.cross_entropy(scores, torch.arange(len(batch)), reduction="sum")
            loss.backward()
            optimiser.step()
    return (start + shared + own).detach().numpy()


class Vectors:
    """Unit vectors, or zeros where there is no text."""

    def __init__(self, space: Space, encodings: Encodings, maps: Arrays) -> None:
        self.synsets = np.empty((len(space.synsets), maps["whitening"].shape[1]), np.float32)
        for language, matrix in enumerate(maps["languages"]):
            rows = space.language == language
            self.synsets[rows] = matrices.unit(encodings.lemmas[rows] @ matrix)
        rows = np.arange(len(space.synsets))
        self.membership = matrices.from_pairs(space.alone, rows, (space.size, len(rows)))
        self.lemmas = matrices.unit(self.membership @ self.synsets)
        """Per node: the mean over its languages."""
        self.glosses = np.zeros_like(self.lemmas)
        self.glosses[encodings.glossed] = matrices.unit(encodings.glosses @ maps["whitening"])
        self.has_gloss = np.isin(np.arange(space.size), encodings.glossed)

"""Encodings, brought into one space for all languages."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from ntnmodel.arrays import matrices
from ntnmodel.arrays.batches import by_relation
from ntnmodel.arrays.tensorfiles import Arrays
from ntnmodel.concepts.index import ConceptIndex, linked_pairs
from ntnmodel.records import Report
from ntnmodel.settings import Settings
from ntnmodel.text import encoder, words

WIDTH = 256
_MIN_PAIRS = 2000
_PAIR_EPOCHS = 2
_SHARPNESS = 20


@dataclass
class Encodings:
    """The encoder's vectors, centred per language."""

    lemmas: np.ndarray
    """One per synset row."""
    glosses: np.ndarray
    glossed: np.ndarray
    """The node of each gloss."""


def encode(index: ConceptIndex, settings: Settings, cache: Path, report: Report) -> Encodings:
    """All lemmas, and one gloss for each concept that a reviewed wordnet has."""
    glosses = [words.gloss_text(synset) for synset in index.synsets]
    wanted = np.isin(index.concept, index.concept[index.is_reviewed])
    rows = np.flatnonzero(wanted & np.array([bool(gloss) for gloss in glosses]))
    glossed, first = np.unique(index.alone[rows], return_index=True)
    rows = rows[first]
    texts = [*map(words.lemma_text, index.synsets), *(glosses[row] for row in rows)]
    raw = encoder.encode(texts, settings.encoder, settings.encoder_layers, cache, report)
    count = len(index.synsets)
    lemmas = _centre(raw[:count], index.language)
    lemmas[[not text for text in texts[:count]]] = 0
    return Encodings(lemmas, _centre(raw[count:], index.language[rows]), glossed)


def _centre(raw: np.ndarray, languages: np.ndarray) -> np.ndarray:
    vectors = torch.from_numpy(raw).float()
    for language in np.unique(languages):
        rows = torch.from_numpy(np.flatnonzero(languages == language))
        part = functional.normalize(vectors[rows])
        vectors[rows] = functional.normalize(part - part.sum(0) / (len(part) + 1))
    return vectors.numpy()


def fit_maps(index: ConceptIndex, encodings: Encodings) -> Arrays:
    """A whitening for all text, and from it a map per language that aligns linked synsets."""
    sample = encodings.lemmas[:: 1 + len(encodings.lemmas) // 50_000]
    variances, axes = np.linalg.eigh(sample.T @ sample / len(sample))
    whitening = (axes / np.sqrt(variances.clip(0) + 0.3 * variances.mean() + 1e-9))[:, -WIDTH:]
    whitening = whitening.astype(np.float32)
    return {"whitening": whitening, "languages": _align(index, encodings.lemmas, whitening)}


def _align(index: ConceptIndex, lemmas: np.ndarray, whitening: np.ndarray) -> np.ndarray:
    """Contrastive training: the wordnets are their own bilingual dictionary."""
    rows, partners = linked_pairs(index.alone)
    start = torch.from_numpy(whitening / whitening.std())
    shared = torch.zeros_like(start, requires_grad=True)
    own = torch.zeros(len(index.languages), *start.shape, requires_grad=True)
    groups = torch.from_numpy(index.language[rows] * len(own) + index.language[partners])
    optimiser = torch.optim.Adam([{"params": [shared]}, {"params": [own]}], 0.02)

    def mapped(chosen: np.ndarray, language: int) -> torch.Tensor:
        matrix = start + shared + own[language]
        return functional.normalize(torch.from_numpy(lemmas[chosen]) @ matrix)

    for _ in range(_PAIR_EPOCHS if len(rows) >= _MIN_PAIRS else 0):
        for group, batch in by_relation(groups, size=1024):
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

    def __init__(self, index: ConceptIndex, encodings: Encodings, maps: Arrays) -> None:
        self.synsets = np.empty((len(index.synsets), maps["whitening"].shape[1]), np.float32)
        for language, matrix in enumerate(maps["languages"]):
            rows = index.language == language
            self.synsets[rows] = matrices.unit(encodings.lemmas[rows] @ matrix)
        self.membership = matrices.flip(matrices.one_hot(index.alone, index.size))
        self.lemmas = matrices.unit(self.membership @ self.synsets)
        """Per node: the mean over its languages."""
        self.glosses = np.zeros_like(self.lemmas)
        self.glosses[encodings.glossed] = matrices.unit(encodings.glosses @ maps["whitening"])
        self.has_gloss = np.isin(np.arange(index.size), encodings.glossed)

"""One language's word vectors, and the vectors of lemmas and entities that follow from them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.papers.spelling import listed_form, looked_up, phrase_of, spellings, words_of
from ntnmodel.papers.vectorfiles import read_vectors
from ntnmodel.records import ModelError, Report, silent
from ntnmodel.settings import Settings
from ntnmodel.text import encoder, words


class Coverage(NamedTuple):
    """Shares of the distinct words, and of the entities, that have a vector."""

    words: float
    entities: float


class WordVectors:
    """Centred and of unit length, so that spaces of any scale can be mapped and mixed."""

    def __init__(self, vocabulary: Sequence[str], vectors: np.ndarray) -> None:
        self.rows = {word: row for row, word in enumerate(vocabulary)}
        vectors = matrices.unit(vectors.astype(np.float32))
        self.table = matrices.unit(vectors - vectors.sum(0) / (len(vectors) + 1))

    @classmethod
    def from_file(cls, path: Path, lemmas: Iterable[str]) -> "WordVectors":
        asked = looked_up(lemmas)
        found = read_vectors(path, {form for word in asked for form in spellings(word)})
        if not found:
            raise ModelError(f"{path.name} has none of the wordnet's words. Check its language.")
        vocabulary = sorted({form for word in asked if (form := listed_form(word, found))})
        return cls(vocabulary, np.array([found[word] for word in vocabulary]))

    @classmethod
    def from_encoder(
        cls, lemmas: Iterable[str], settings: Settings, cache: Path, report: Report = silent
    ) -> "WordVectors":
        """Each word encoded alone, for a language with no vector file."""
        bare = {words.unvowelled(word) for lemma in lemmas for word in words_of(lemma)}
        vocabulary = sorted(bare) or [""]
        name, layers = settings.encoder, settings.encoder_layers
        return cls(vocabulary, encoder.encode(vocabulary, name, layers, cache, report))

    def row(self, word: str) -> int | None:
        return self.rows[form] if (form := listed_form(word, self.rows)) else None

    def _rows_of(self, lemma: str) -> list[int]:
        if (whole := self.row(phrase_of(lemma))) is not None:
            return [whole]
        return [row for word in words_of(lemma) if (row := self.row(word)) is not None]

    def of_entities(self, entities: Sequence[Sequence[str]]) -> np.ndarray:
        """The mean of each entity's lemmas, each the mean of its words; zeros if it has none."""
        entries = [
            (entity, row, 1 / len(rows))
            for entity, lemmas in enumerate(entities)
            for rows in map(self._rows_of, lemmas)
            for row in rows
        ]
        owners, rows, weights = np.array(entries).reshape(-1, 3).T
        means = matrices.from_pairs(owners, rows, (len(entities), len(self.table)), weights)
        return matrices.shares(means) @ self.table

    def coverage(self, entities: Sequence[Sequence[str]]) -> Coverage:
        distinct = {word for lemmas in entities for lemma in lemmas for word in words_of(lemma)}
        return Coverage(
            sum(self.row(word) is not None for word in distinct) / max(len(distinct), 1),
            sum(any(map(self._rows_of, lemmas)) for lemmas in entities) / max(len(entities), 1),
        )


def resized(vectors: np.ndarray, dimension: int) -> np.ndarray:
    """Their principal components, padded with zeros where there are too few."""
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :dimension]
    return np.pad(vectors @ axes, ((0, 0), (0, dimension - axes.shape[1])))

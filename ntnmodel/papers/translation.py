"""Mapping one language's word vectors into another's space, by a seed dictionary."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.papers.spelling import words_of
from ntnmodel.papers.wordvectors import WordVectors
from ntnmodel.records import ModelError

MAX_DICTIONARY_BYTES = 200 * 2**20
_MIN_WORDS = 10
_HELD_OUT_SHARE = 0.1
_MAX_HELD_OUT = 1000

Pair = tuple[str, str]
"""A word, and its translation in the target language."""


def least_squares(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The M that minimises Σ‖sM - t‖² (Mikolov, Le and Sutskever, 2013)."""
    return np.linalg.lstsq(sources, targets)[0]


def procrustes(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The same among orthogonal matrices, which keep the angles within a language."""
    left, _, right = np.linalg.svd(sources.T @ targets, full_matrices=False)
    return left @ right


MAPPINGS = {"least_squares": least_squares, "procrustes": procrustes}


class Translation(NamedTuple):
    matrix: np.ndarray
    pairs: int
    """How many it was fitted on."""
    precision_at_1: float
    precision_at_5: float


def fit_translation(
    source: WordVectors, target: WordVectors, pairs: Iterable[Pair], mapping: str, seed: int
) -> Translation:
    """A tenth of the source's vectors are held out, with all of their translations."""
    found = {(source.row(word), target.row(translation)) for word, translation in pairs}
    rows, partners = (
        np.array(sorted(pair for pair in found if None not in pair), int).reshape(-1, 2).T
    )
    # By vector and not by word, since pruned files give many words one vector.
    _, groups = np.unique(source.table[rows, :8], axis=0, return_inverse=True)
    count = groups.max(initial=-1) + 1
    if count < _MIN_WORDS:
        raise ModelError(f"only {count} words have a vector and a translation that has one")
    places = np.random.default_rng(seed).permutation(count)[groups]
    held = places < min(int(count * _HELD_OUT_SHARE), _MAX_HELD_OUT)
    matrix = MAPPINGS[mapping](source.table[rows[~held]], target.table[partners[~held]])
    asked, places = np.unique(rows[held], return_inverse=True)
    nearest, _ = matrices.nearest(source.table[asked] @ matrix, target.table, 5)
    right = matrices.from_pairs(places, partners[held], (len(asked), len(target.table)))
    hits = matrices.pick(right, nearest) > 0
    return Translation(matrix, int((~held).sum()), hits[:, 0].mean(), hits.any(1).mean())


def pairs_of_linked(linked: Iterable[tuple[Sequence[str], Sequence[str]]]) -> list[Pair]:
    """From synsets that share an ILI: each one-word lemma with each of the other's."""

    def single(lemmas: Sequence[str]) -> list[str]:
        return [lemma for lemma in lemmas if len(words_of(lemma)) == 1]

    return [(a, b) for own, other in linked for a in single(own) for b in single(other)]


def read_dictionary(path: Path) -> list[Pair]:
    """A word and its translation on each line, with a tab, comma, semicolon or space between."""
    if not path.is_file() or path.stat().st_size > MAX_DICTIONARY_BYTES:
        limit = MAX_DICTIONARY_BYTES // 2**20
        raise ModelError(f"There is no dictionary of at most {limit} MB at {path}.")
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise ModelError(f"{path.name} is not UTF-8 text. Save it as that.") from error
    rows = {number: _cells(line) for number, line in enumerate(lines, 1)}
    filled = [number for number, cells in rows.items() if cells]
    # The first line may be a title. A row of column names is one more pair, and does no harm.
    if odd := [number for number in filled[1:] if len(rows[number]) != 2]:
        raise ModelError(
            f"{path.name}, line {odd[0]}: expected 2 cells, a word and its translation, "
            f"but found {len(rows[odd[0]])}."
        )
    return [(cells[0], cells[1]) for cells in rows.values() if len(cells) == 2]


def _cells(line: str) -> list[str]:
    cells = re.split("[\t,;|]", line)
    cells = [cell.strip().strip('"') for cell in (cells if len(cells) > 1 else line.split())]
    return [cell for cell in cells if cell]

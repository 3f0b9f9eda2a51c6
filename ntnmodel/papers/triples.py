"""The papers' sets of triples. A triple is a row of (head, relation, tail) numbers."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from ntnmodel.relations.types import Edge, canonical

ABSENT = -1
MERGED = {"hypernym": "is a", "instance_hypernym": "instance", "similar": "similar"}
"""Batita's three relations, by the WN-LMF type that stands for each and for its inverse."""


def translated(triples: np.ndarray, heads: np.ndarray, tails: np.ndarray) -> np.ndarray:
    """Triples of concepts, with each end's entity looked up in a language, or `ABSENT`."""
    return np.column_stack([heads[triples[:, 0]], triples[:, 1], tails[triples[:, 2]]])


def is_whole(triples: np.ndarray) -> np.ndarray:
    return (triples != ABSENT).all(1)


def monolingual(triples: np.ndarray, entities: np.ndarray) -> np.ndarray:
    """In one language, whose entity for each concept is given."""
    own = translated(triples, entities, entities)
    return own[is_whole(own)]


def multilingual(triples: np.ndarray, languages: Sequence[np.ndarray]) -> np.ndarray:
    return np.vstack([monolingual(triples, entities) for entities in languages])


def cross_lingual(triples: np.ndarray, languages: Sequence[np.ndarray]) -> np.ndarray:
    """Each monolingual triple, and each that results when one of its ends is translated.

    A triple that all of k + 1 languages have thus gives k + 1 monolingual and 2·C(k + 1, 2) mixed
    ones.
    """
    has_it = [is_whole(translated(triples, entities, entities)) for entities in languages]
    parts = []
    for first, second in product(range(len(languages)), repeat=2):
        mixed = translated(triples, languages[first], languages[second])
        parts.append(mixed[is_whole(mixed) & (has_it[first] | has_it[second])])
    return np.vstack(parts)


SETS = {"multi": multilingual, "cross": cross_lingual}


def merged(relations: Iterable[Edge]) -> list[Edge]:
    """One triple for a relation and its inverse, so that no split can part the two."""
    edges = {canonical(*edge) for edge in relations}
    return sorted(edge for edge in edges if edge[1] in MERGED)


def well_connected(
    triples: np.ndarray, sources: np.ndarray, targets: np.ndarray, least: int
) -> np.ndarray:
    """Batita's filter: which triples have at both ends `least` of the links from these sources.

    A link counts twice, as it does in a file that writes out inverses.
    """
    ends = triples[:, ::2]
    counts = 2 * np.bincount(np.concatenate([sources, targets]), minlength=ends.max(initial=0) + 1)
    return (counts[ends] >= least).all(1)


def fold_numbers(triples: Sequence[Edge], folds: int, seed: int) -> np.ndarray:
    """All triples between the same two entities share a fold, whatever their direction or type."""
    _, pairs = np.unique([sorted(triple[::2]) for triple in triples], axis=0, return_inverse=True)
    return np.random.default_rng(seed).permutation(pairs.max() + 1)[pairs] % folds

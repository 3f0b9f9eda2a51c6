"""Which concept pairs and links are held out. It depends on their names alone, so it is permanent.

Each pair, in either direction and any language, draws a number from 0 to 1. Under `EVALUATION`
nothing is ever trained on it. The band just above is hidden while the ranker is fitted.
"""

import hashlib
from collections.abc import Iterable

import numpy as np

EVALUATION = 0.04


def name_hashes(names: Iterable[str]) -> np.ndarray:
    digests = b"".join(hashlib.blake2b(name.encode(), digest_size=8).digest() for name in names)
    return np.frombuffer(digests, "<u8")


def draw(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The number of each unordered pair of hashes: their sum through SplitMix64's finaliser."""
    mixed = first + second
    mixed = (mixed ^ (mixed >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> 27)) * np.uint64(0x94D049BB133111EB)
    return (mixed ^ (mixed >> 31)) / 2.0**64


def ranker_limit(available: int, wanted: int) -> float:
    """The upper end of a band that holds about `wanted` of `available`, and a fifth at most."""
    return EVALUATION + min(0.2, wanted / max(available, 1))

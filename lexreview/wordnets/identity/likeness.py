"""What is known of a synset's meaning, and whether two wordings can be of one synset."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from lexreview.wordnets.words.folding import fold

# Delphin and Delfin are above it, and Haus and Maus are not.
_RESPELT_LIKENESS = 0.75
_MOST_RESPELT = 5
_LETTERS_COMPARED = 60


@dataclass(eq=False)
class Sketch:
    id: str
    pos: str
    ili: str
    lemmas: tuple[str, ...]
    gloss: str

    @classmethod
    def of(cls, key: str, pos: str, ili: str, lemmas: list[str], gloss: str) -> "Sketch":
        """A satellite counts as an adjective, and the order of lemmas does not count."""
        return cls(key, "a" if pos == "s" else pos, ili, tuple(sorted(set(lemmas))), gloss)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(map(fold, self.lemmas))

    @property
    def wording(self) -> tuple[str, frozenset[str], str]:
        return self.pos, self.words, self.gloss


def ilis_differ(one: Sketch, other: Sketch) -> bool:
    return bool(one.ili and other.ili and one.ili != other.ili)


def share_gloss(one: Sketch, other: Sketch) -> bool:
    return bool(one.gloss) and one.gloss == other.gloss


def is_edit(one: Sketch, other: Sketch, *, is_backed: bool = False) -> bool:
    """Whether an ordinary edit leads from one's lemmas and gloss to the other's.

    `is_backed` says that something else speaks for it, such as a neighbour in common.
    """
    if one.lemmas == other.lemmas and one.gloss == other.gloss:
        return one.pos == other.pos or bool(one.gloss)
    if one.pos != other.pos:
        return False
    kept = len(one.words & other.words) + _respelt(one.words, other.words)
    fewer, more = sorted((len(one.words), len(other.words)))
    if kept and share_gloss(one, other):
        return True
    if kept > 1:
        return kept > more / 2 or (kept == fewer and not _glosses_clash(one, other))
    if kept < fewer:
        return False
    return is_backed or (kept == 1 and more <= 2 and not _glosses_clash(one, other))


def _respelt(one: frozenset[str], other: frozenset[str]) -> int:
    lost, gained = one - other, other - one
    if max(len(lost), len(gained)) > _MOST_RESPELT:
        return 0
    alike = [(a, b) for a in lost for b in gained if _likeness(a, b) > _RESPELT_LIKENESS]
    return min(len({a for a, _ in alike}), len({b for _, b in alike}))


def _likeness(*words: str) -> float:
    # Sorted, because the ratio depends on the order.
    first, second = sorted(word[:_LETTERS_COMPARED] for word in words)
    return SequenceMatcher(None, first, second).ratio()


def _glosses_clash(one: Sketch, other: Sketch) -> bool:
    """Both have one, and most of the shorter is not in the longer."""
    first, second = _pieces(one.gloss), _pieces(other.gloss)
    return len(first & second) < min(len(first), len(second)) * 0.6


def _pieces(gloss: str) -> set[str]:
    """Runs of three letters, which need no spaces between words."""
    text = fold(gloss)
    return {text[start : start + 3] for start in range(max(len(text) - 2, bool(text)))}

"""The forms under which a vector file may list a lemma or its words. No torch here."""

import re
from collections.abc import Container, Iterable

from ntnmodel.text.words import unvowelled

_MARKS = re.compile("[\u0617-\u061a\u064b-\u0652\u0640]")
_DOUBLED = re.compile(r"([اوي])\1+")
_LETTERS = str.maketrans("أإآةى", "اااهي")


def aravec_spelling(word: str) -> str:
    """As AraVec's makers cleaned their corpus: doubles collapse before letters are merged."""
    return _DOUBLED.sub(r"\1", _MARKS.sub("", word)).translate(_LETTERS)


def spellings(word: str) -> tuple[str, ...]:
    """The most faithful first. Files other than AraVec's lack the vowels but keep the hamza."""
    return word, word.lower(), word.capitalize(), unvowelled(word), aravec_spelling(word)


def words_of(lemma: str) -> list[str]:
    return re.findall(r"[^\s_-]+", lemma)


def phrase_of(lemma: str) -> str:
    return "_".join(lemma.split())


def listed_form(word: str, vocabulary: Container[str]) -> str | None:
    return next((form for form in spellings(word) if form in vocabulary), None)


def looked_up(lemmas: Iterable[str]) -> set[str]:
    """Each lemma as one phrase, and its words."""
    return {word for lemma in lemmas for word in (phrase_of(lemma), *words_of(lemma))}

"""Lemmas and glosses as the encoder reads them, and as keys for matching. No torch here."""

import re
import unicodedata
from functools import lru_cache

from ntnmodel.records import Synset

_ARABIC_MARKS = re.compile("[\u064b-\u0652\u0670\u0640]")
_MARKS = re.compile("[\u0300-\u036f\u064b-\u065f\u0670\u0640\u200c-\u200f]")
_LETTERS = str.maketrans("ٱىةیک_-", "ايهيك  ")
TOKEN = re.compile(r"\w+|[^\w\s-]")


def unvowelled(text: str) -> str:
    """Without the Arabic vowel marks, which an encoder has hardly seen."""
    return _ARABIC_MARKS.sub("", text)


def lemma_text(synset: Synset) -> str:
    bare = (unvowelled(lemma).replace("_", " ") for lemma in synset.lemmas)
    return ", ".join(list(dict.fromkeys(bare))[:4])


def gloss_text(synset: Synset) -> str:
    """Its definition, without the quoted examples that some wordnets append."""
    return synset.definition.split('; "')[0].strip()


def tokens(text: str) -> list[str]:
    """Words and punctuation, folded. Position for position, they match `written_tokens`."""
    return [_fold(token) for token in written_tokens(text)]


def written_tokens(text: str) -> list[str]:
    return TOKEN.findall(text if text.isascii() else unvowelled(text))


@lru_cache(maxsize=2**18)
def _fold(token: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFKD", token)).casefold().translate(_LETTERS)

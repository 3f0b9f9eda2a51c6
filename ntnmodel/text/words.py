"""Lemmas and glosses as the encoder reads them, and as keys for matching. No torch here."""

import re
import unicodedata
from functools import lru_cache

import regex

from ntnmodel.records import Synset
from ntnmodel.text import arabic

_ARABIC_MARKS = re.compile(f"[{arabic.VOWEL_MARKS}{arabic.TATWEEL}]")
_MARKS = re.compile("[\u0300-\u036f\u064b-\u065f\u0670\u0640\u200c-\u200f]")
_LETTERS = arabic.SAME_LETTERS | str.maketrans("_-", "  ")
_ASCII_TOKEN = re.compile(r"\w+|[^\w\s-]")

# With no spaces to go by, each sign is a token, and the wordnet's lemmas show where words end.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Yi}\p{Line_Break=Complex_Context}]"
_KATAKANA = r"[\p{Katakana}ーｰﾞﾟ]"
_LETTER = rf"[[\p{{L}}\p{{N}}_]--{_UNSPACED}--{_KATAKANA}]"
_TOKEN = regex.compile(
    rf"""
    {_LETTER} (?: {_LETTER} | \p{{M}} | \p{{Join_Control}} (?={_LETTER}) )*
    | (?: {_KATAKANA} \p{{M}}* )+    # A loanword.
    | {_UNSPACED} \p{{M}}*
    | [^\s-]
    """,
    regex.VERSION1 | regex.VERBOSE,
)
_BY_SCRIPT = regex.compile(rf"[\p{{M}}\p{{Join_Control}}]|{_UNSPACED}|{_KATAKANA}")
_ENDS_UNSPACED = regex.compile(rf"{_UNSPACED}\p{{M}}*$")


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
    return _ASCII_TOKEN.findall(text) if text.isascii() else _TOKEN.findall(unvowelled(text))


def is_split_by_script(text: str) -> bool:
    """Whether its tokens are more than runs of letters between spaces and punctuation."""
    return not text.isascii() and bool(_BY_SCRIPT.search(unvowelled(text)))


def ends_unspaced(text: str) -> bool:
    """Whether its last token is one sign of a script such as Chinese or Thai."""
    return not text.isascii() and bool(_ENDS_UNSPACED.search(text))


@lru_cache(maxsize=2**18)
def _fold(token: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFKD", token)).casefold().translate(_LETTERS)

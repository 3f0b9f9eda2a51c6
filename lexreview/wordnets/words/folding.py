"""Folded spellings for search. Stored text is never changed."""

import re
import unicodedata

from ntnmodel.text import arabic

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_VOWEL_MARKS = str.maketrans("", "", arabic.VOWEL_MARKS)
_SPELT_OUT = re.compile(r"\w( \w){2,}")
"""As dictionaries write a root: ك ت ب."""

# The blocks whose marks people leave out when they type: accents, the points of Hebrew, Arabic and
# Syriac, and variation selectors. In Devanagari, Thai or kana a mark makes another word.
_OPTIONAL_MARKS = (
    range(0x0300, 0x0780),
    range(0x0800, 0x0900),
    range(0x1AB0, 0x1B00),
    range(0x1DC0, 0x2100),
    range(0xFB00, 0xFE30),
    range(0xE0100, 0xE01F0),
)
_NUKTA = 7
"""The combining class of the dot for foreign sounds in Indic scripts, which is optional too."""


class _Letters(dict[int, int | None]):
    """A table for `str.translate` that finds what to drop as it meets each character."""

    def __missing__(self, code: int) -> int | None:
        category = unicodedata.category(chr(code))
        is_optional = category == "Mn" and (
            any(code in block for block in _OPTIONAL_MARKS)
            or unicodedata.combining(chr(code)) == _NUKTA
        )
        self[code] = None if is_optional or category == "Cf" else code
        return self[code]


_LETTERS = _Letters(arabic.SAME_LETTERS | str.maketrans("_-", "  ", arabic.TATWEEL))


def fold(text: str) -> str:
    """Without case, optional marks, hamza seats, tatweel and invisible characters."""
    if not text.isascii():
        # مسئول and مسؤول are one word, with the hamza on either seat.
        text = unicodedata.normalize("NFKD", without_vowel_marks(text).replace("ئو", "ؤو"))
    return " ".join(text.casefold().translate(_LETTERS).split())


def spellings(text: str) -> set[str]:
    """The folded forms under which `text` is found: Bär also as baer, الكتاب also as كتاب."""
    folded = fold(text)
    forms = {folded}
    if _SPELT_OUT.fullmatch(folded):
        forms.add(folded.replace(" ", ""))
    if text.isascii():
        return forms
    forms.add(fold(unicodedata.normalize("NFC", text).lower().translate(_UMLAUTS)))
    if folded.startswith("ال") and len(folded) > 4:
        forms.add(folded[2:])
    return forms


def without_vowel_marks(text: str) -> str:
    """The letters as written, so that vowellings of one Arabic word compare equal."""
    return unicodedata.normalize("NFC", text).translate(_VOWEL_MARKS)

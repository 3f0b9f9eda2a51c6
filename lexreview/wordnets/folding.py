"""Folded spellings for search. Stored text is never changed."""

import unicodedata

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_VOWEL_MARKS = dict.fromkeys([*range(0x064B, 0x0653), 0x0670])


class _Letters(dict[int, int | None]):
    """A table for `str.translate` that drops marks and invisible characters as it meets them."""

    def __missing__(self, code: int) -> int | None:
        self[code] = None if unicodedata.category(chr(code)) in ("Mn", "Cf") else code
        return self[code]


_LETTERS = _Letters(str.maketrans("ٱىةیک_-", "ايهيك  ", "ـ"))


def fold(text: str) -> str:
    """Without case, vowel marks, accents, hamza seats, tatweel and invisible characters."""
    if not text.isascii():
        # مسئول and مسؤول are one word, with the hamza on either seat.
        text = unicodedata.normalize("NFKD", without_vowel_marks(text).replace("ئو", "ؤو"))
    return " ".join(text.casefold().translate(_LETTERS).split())


def spellings(text: str) -> set[str]:
    """The folded forms under which `text` is found: Bär also as baer, الكتاب also as كتاب."""
    folded = fold(text)
    if text.isascii():
        return {folded}
    forms = {folded, fold(unicodedata.normalize("NFC", text).lower().translate(_UMLAUTS))}
    if folded.startswith("ال") and len(folded) > 4:
        forms.add(folded[2:])
    return forms


def without_vowel_marks(text: str) -> str:
    """The letters as written, so that vowellings of one Arabic word compare equal."""
    return unicodedata.normalize("NFC", text).translate(_VOWEL_MARKS)

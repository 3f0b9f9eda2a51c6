"""Folded spellings for search. Stored text is never changed."""

import unicodedata

_LETTERS = str.maketrans("ٱىةیک_-", "ايهيك  ", "ـ")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def fold(text: str) -> str:
    """Without case, vowel marks, accents, hamza seats, tatweel and invisible characters."""
    text = text.casefold()
    if not text.isascii():
        # مسئول and مسؤول are one word, with the hamza on either seat.
        text = unicodedata.normalize("NFKD", without_vowel_marks(text).replace("ئو", "ؤو"))
        text = "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
    return " ".join(text.translate(_LETTERS).split())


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
    return "".join(
        c for c in unicodedata.normalize("NFC", text) if not ("\u064b" <= c <= "\u0652" or c == "ٰ")
    )

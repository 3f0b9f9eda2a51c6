"""Telling whether two codes name one language."""

import re

# OMW names a wordnet by its two-letter code where there is one.
TWO_LETTERS = {
    "als": "sq", "bul": "bg", "cat": "ca", "dan": "da", "deu": "de", "ell": "el", "eng": "en",
    "eus": "eu", "fas": "fa", "fin": "fi", "fra": "fr", "glg": "gl", "heb": "he", "hrv": "hr",
    "ind": "id", "isl": "is", "ita": "it", "jpn": "ja", "lit": "lt", "nld": "nl", "nno": "nn",
    "nob": "nb", "pol": "pl", "por": "pt", "ron": "ro", "slk": "sk", "slv": "sl", "spa": "es",
    "swe": "sv", "tha": "th",
}  # fmt: skip
_SHORT = TWO_LETTERS | {
    "arb": "ar", "ara": "ar", "cmn": "zh", "qcn": "zh", "zho": "zh", "zsm": "ms", "msa": "ms",
    "ces": "cs", "est": "et", "hin": "hi", "hun": "hu", "kmr": "ku", "kor": "ko", "lat": "la",
    "rus": "ru", "swa": "sw", "tur": "tr", "ukr": "uk", "vie": "vi",
}  # fmt: skip


def primary_language(code: str) -> str:
    """`de` for `de-AT` and for `deu`."""
    first = re.split("[-_]", code.strip().lower())[0]
    return _SHORT.get(first, first)


def is_foreign(code: str, own: str) -> bool:
    """Not if either is unstated."""
    languages = {primary_language(code), primary_language(own)} if code else set()
    return len(languages - {"", "und"}) == 2

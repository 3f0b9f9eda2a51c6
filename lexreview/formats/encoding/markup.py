"""Text into XML, so that it stays text."""

import re
from collections.abc import Mapping

from lexreview.formats.records import Addition

DC = "https://globalwordnet.github.io/schemas/dc/"
DC_1_0 = "http://purl.org/dc/elements/1.1/"
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
DOCTYPE = '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-{}.dtd">'

UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""XML has no way to write these, not even as a reference."""

ZERO = re.compile(r"\s*[+-]?(?:0+\.?0*|\.0+)(?:[eE][+-]?\d+)?\s*")
"""As a confidenceScore, it says that an element is wrong."""

_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_VALUE = _TEXT | str.maketrans({"\n": "&#10;", "\t": "&#9;"})
_QUOTES = {'"': "&quot;", "'": "&apos;"}
_NOT_IN_A_NAME = re.compile(r"^[^A-Za-z_]|[^A-Za-z0-9_.-]")


def escape(text: str) -> str:
    return UNWRITABLE.sub("\ufffd", text).translate(_TEXT)


def attributes(values: Mapping[str, str], quote: str = '"') -> str:
    return "".join(f" {name}={_quoted(value, quote)}" for name, value in values.items())


def _quoted(value: str, quote: str) -> str:
    escaped = UNWRITABLE.sub("\ufffd", value).translate(_VALUE).replace(quote, _QUOTES[quote])
    return quote + escaped + quote


def filled(values: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in values.items() if value}


def xml_name(identifier: str) -> str:
    """`>asad_n1AR` becomes `_x3E_asad_n1AR`."""
    return _NOT_IN_A_NAME.sub(lambda found: f"_x{ord(found[0]):X}_", identifier)


def provenance(addition: Addition) -> dict[str, str]:
    """No confidenceScore: in WN-LMF that is a claim about the relation, not about a model."""
    return filled(
        {
            "dc:contributor": addition.contributor,
            "dc:date": addition.date,
            "dc:source": addition.source,
            "note": addition.note,
        }
    )

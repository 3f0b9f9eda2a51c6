"""Bytes to text."""

import codecs
import json
import re
from contextlib import suppress

from lexreview.formats.records import FormatError

_DECLARED = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["'](?!utf-?16)([\w.-]+)""", re.I)
# Python has these codecs, but under them a file cannot be edited piece by piece.
_NO_CHARACTER_SET = re.compile("idna|punycode|undefined|utf-7|utf-8-sig|.*escape")


def unicode_encoding(data: bytes) -> str:
    """UTF-8, -16 or -32, by the byte order mark or the place of the zero bytes."""
    return json.detect_encoding(data)


def xml_encoding(data: bytes) -> str:
    """A codec under which the text, its byte order mark included, encodes back to `data`."""
    if declared := _DECLARED.match(data):
        return _character_set(declared[1].decode().lower())
    encoding = unicode_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if data[0] == 0xFF else "-be")
    return encoding


def _character_set(name: str) -> str:
    with suppress(LookupError):
        if not _NO_CHARACTER_SET.fullmatch(codecs.lookup(name).name) and "<".encode(name):
            return name
    raise FormatError(f"line 1: unknown encoding {name!r}")


def plain_text(data: bytes) -> str:
    """Without NUL, which fixed-width exports pad with, and neither XML nor PostgreSQL holds."""
    return decode(data, unicode_encoding(data)).replace("\0", "")


def decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        if error.end == len(data):
            raise FormatError(f"line {line}: the file is cut short") from None
        raise FormatError(
            f"line {line}: the text is not {encoding.removesuffix('-sig').upper()}; "
            "save the file as UTF-8"
        ) from None

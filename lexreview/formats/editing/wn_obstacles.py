"""What the `wn` library refuses in a file that LexReview reads, and the file without that.

`wn` compares a file's first two lines with fixed strings, asserts the DTD's required attributes,
and stops at an unknown element or a reference that leads nowhere.
"""

import re
from collections.abc import Iterator

from lexreview.formats.editing.document import ANY_NAME, Document, Edit, Element, having
from lexreview.formats.editing.layout import Layout, add_attributes, set_attribute
from lexreview.formats.editing.lmf_versions import (
    ELEMENTS_SINCE_1_1,
    at_least,
    declare_dc,
    version_of,
)
from lexreview.formats.encoding.xml_events import LITERAL

_BYTE_ORDER_MARK = "\ufeff".encode()
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_DOCTYPE = (
    '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-{}.dtd">'
)
_DOCTYPES = {
    _DOCTYPE.format(f"1.{minor}").replace("http", scheme)
    for minor in range(5)
    for scheme in ("http", "https")
}
_LEXICON = dict.fromkeys(("label", "language", "email", "license", "version"), "")
_REQUIRED: dict[str, dict[str, str]] = {
    "LexicalEntry": {"id": "entry-{place}"},
    "Lemma": {"partOfSpeech": "u"},
    "Sense": {"id": "sense-{place}"},
    "Synset": {"ili": ""},
    "Tag": {"category": ""},
    "Lexicon": _LEXICON,
    "LexiconExtension": _LEXICON,
}
"""The attributes that `wn` needs and the importer does not, each with a value to fill in."""
_OTHERS = (
    "SynsetRelation|Definition|SenseRelation|Example|Form|Count|SyntacticBehaviour|ILIDefinition"
    "|LexicalResource"
)

Mend = tuple[str, Edit]
"""An obstacle's code, and the edit that removes it."""


def obstacles(document: Document, may_dangle: bool = True) -> list[str]:
    """Their codes. Following references is slow, and needless if the import found them sound."""
    if document.dialect == "awn":
        return ["dialect"]
    mends = [*_elements(document), *(_references(document) if may_dangle else ())]
    return list(dict.fromkeys([*_prologue(document), *(code for code, _ in mends)]))


def mended(document: Document, may_dangle: bool = True) -> Document:
    """In UTF-8, under the two lines that `wn` wants, and without what it cannot hold."""
    if any(document.tags(ELEMENTS_SINCE_1_1)):
        document = at_least(document, "1.1")
    if any(_prologue(document)):
        document = _with_plain_prologue(document)
    document = document.edited(edit for _, edit in _elements(document))
    return document.edited(edit for _, edit in _references(document)) if may_dangle else document


def _prologue(document: Document) -> Iterator[str]:
    opening = document.utf8[: document.root.tag_end]
    if opening.startswith(_BYTE_ORDER_MARK):
        yield "byte_order_mark"
    text = opening.removeprefix(_BYTE_ORDER_MARK).decode().replace("'", '"')
    first, second, *_ = (line.rstrip(" \t\r") for line in [*text.split("\n"), ""])
    if not document.is_utf8:
        yield "encoding"
    elif first != _DECLARATION:
        yield "declaration"
    if second not in _DOCTYPES:
        yield "doctype"


def _with_plain_prologue(document: Document) -> Document:
    start = document.root.start
    literals = re.findall(f"<(?:{LITERAL})", document.text(0, start), re.S)
    comments = [literal for literal in literals if literal.startswith("<!--")]
    newline = "\r\n" if Layout(document).newline == "\r\n" else "\n"
    lines = newline.join([_DECLARATION, _DOCTYPE.format(version_of(document)), *comments, ""])
    return Document(lines.encode() + memoryview(document.utf8)[start:], document.dialect)


def _elements(document: Document) -> Iterator[Mend]:
    if b"dc:" in document.utf8 and b"xmlns:dc" not in document.utf8:
        yield from (("attribute", edit) for edit in declare_dc(document))
    later = ELEMENTS_SINCE_1_1.replace("|LexiconExtension", "")
    known = _OTHERS if document.is_version_1_0 else f"{_OTHERS}|{later}"
    complete = (name + "".join(map(having, values)) for name, values in _REQUIRED.items())
    layout, done = Layout(document), 0
    for tag in document.tags(rf"(?!(?:{known})[\s/>]|{'|'.join(complete)}){ANY_NAME}"):
        if tag.start < done:
            continue
        if tag.name in _REQUIRED:
            lacking = (
                each for each in _REQUIRED[tag.name].items() if each[0] not in tag.attributes
            )
            values = {name: value.format(place=tag.start) for name, value in lacking}
            yield "attribute", add_attributes(tag, values)
        else:
            element = document.element_at(tag.start)
            done = element.end
            yield "element", layout.remove(element)


def _references(document: Document) -> Iterator[Mend]:
    layout = Layout(document)
    for lexicon in document.lexicons:
        yield from _repeated_entries(document, lexicon)
        done = 0
        for tag in _dangling(document, lexicon):
            if tag.start >= done:
                element = document.element_at(tag.start)
                done = element.end
                yield "reference", layout.remove(element)


def _repeated_entries(document: Document, lexicon: Element) -> Iterator[Mend]:
    seen = set()
    for entry in document.tags(f"LexicalEntry{having('id')}", lexicon):
        if entry.id in seen:
            yield "repeated_id", set_attribute(entry, "id", f"{entry.id}-{entry.start}")
        seen.add(entry.id)


def _dangling(document: Document, lexicon: Element) -> Iterator[Element]:
    synsets = {tag.attributes["id"] for tag in document.tags("(?:External)?Synset", lexicon)}
    senses = {
        tag.attributes.get("id")
        for tag in document.tags("(?:External)?Sense", lexicon)
        if tag.name == "ExternalSense" or tag.attributes.get("synset") in synsets
    }
    for tag in document.tags("Sense|SenseRelation|SynsetRelation", lexicon):
        target = tag.attributes.get("synset" if tag.name == "Sense" else "target")
        if target not in synsets and not (tag.name == "SenseRelation" and target in senses):
            yield tag

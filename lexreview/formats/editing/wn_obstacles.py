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
from lexreview.formats.encoding.markup import DECLARATION, DOCTYPE
from lexreview.formats.encoding.xml_events import LITERAL

_BYTE_ORDER_MARK = "\ufeff".encode()
_DOCTYPES = {
    DOCTYPE.format(f"1.{minor}").replace("http", scheme)
    for minor in range(5)
    for scheme in ("http", "https")
}
_LEXICON = dict.fromkeys(("label", "language", "email", "license", "version"), "")
_REQUIRED: dict[str, dict[str, str]] = {
    "SynsetRelation": {"relType": "other"},
    "SenseRelation": {"relType": "other"},
    "LexicalEntry": {"id": "entry-{place}"},
    "Lemma": {"partOfSpeech": "u"},
    "Sense": {"id": "sense-{place}"},
    "Synset": {"ili": ""},
    "Form": {"writtenForm": ""},
    "Tag": {"category": ""},
    "SyntacticBehaviour": {"subcategorizationFrame": ""},
    "Lexicon": _LEXICON,
    "LexiconExtension": _LEXICON,
}
"""The attributes that `wn` needs and the importer does not, each with a value to fill in."""
_OTHERS = "Definition|Example|Count|ILIDefinition|LexicalResource"
_PADDED_VALUE = re.compile(rb"""=\s*+(?:"(?:\s|[^"]*+(?<=\s))|'(?:\s|[^']*+(?<=\s)))""")

Mend = tuple[str, Edit]
"""An obstacle's code, and the edit that removes it."""


def obstacles(document: Document, may_dangle: bool) -> list[str]:
    """Their codes. `may_dangle` is whether the import left a reference unfollowed."""
    mends = [*_elements(document), *_references(document, may_dangle)]
    return list(dict.fromkeys([*_prologue(document), *(code for code, _ in mends)]))


def mended(document: Document, may_dangle: bool) -> Document:
    """In UTF-8, under the two lines that `wn` wants, and without what it cannot hold."""
    if any(document.tags(ELEMENTS_SINCE_1_1)):
        document = at_least(document, "1.1")
    if any(_prologue(document)):
        document = _with_plain_prologue(document)
    document = document.edited(edit for _, edit in _elements(document))
    return document.edited(edit for _, edit in _references(document, may_dangle))


def _prologue(document: Document) -> Iterator[str]:
    opening = document.utf8[: document.root.tag_end]
    if opening.startswith(_BYTE_ORDER_MARK):
        yield "byte_order_mark"
    text = opening.removeprefix(_BYTE_ORDER_MARK).decode().replace("'", '"')
    first, second, *_ = (line.rstrip(" \t\r") for line in [*text.split("\n"), ""])
    if not document.is_utf8:
        yield "encoding"
    elif first != DECLARATION:
        yield "declaration"
    if second not in _DOCTYPES:
        yield "doctype"


def _with_plain_prologue(document: Document) -> Document:
    start = document.root.start
    literals = re.findall(f"<(?:{LITERAL})", document.text(0, start), re.S)
    comments = [literal for literal in literals if literal.startswith("<!--")]
    newline = "\r\n" if Layout(document).newline == "\r\n" else "\n"
    lines = newline.join([DECLARATION, DOCTYPE.format(version_of(document)), *comments, ""])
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


def _references(document: Document, may_dangle: bool) -> Iterator[Mend]:
    """Following them is slow. The import did it, but with the ids trimmed, as `wn` does not."""
    if may_dangle or _PADDED_VALUE.search(document.utf8):
        for lexicon in document.lexicons:
            yield from _repeated_entries(document, lexicon)
            yield from _dangling(document, lexicon)


def _repeated_entries(document: Document, lexicon: Element) -> Iterator[Mend]:
    seen = set()
    for entry in document.tags(f"LexicalEntry{having('id')}", lexicon):
        if entry.id in seen:
            yield "repeated_id", set_attribute(entry, "id", f"{entry.id}-{entry.start}")
        seen.add(entry.id)


def _dangling(document: Document, lexicon: Element) -> Iterator[Mend]:
    synsets = {x.id: x.attributes["id"] for x in document.tags("(?:External)?Synset", lexicon)}
    ends = synsets | {
        tag.id: tag.attributes.get("id", "")
        for tag in document.tags("(?:External)?Sense", lexicon)
        if tag.name == "ExternalSense" or tag.attributes.get("synset", "").strip() in synsets
    }
    layout, done = Layout(document), 0
    for tag in document.tags("Sense|SenseRelation|SynsetRelation", lexicon):
        name = "synset" if tag.name == "Sense" else "target"
        target = tag.attributes.get(name, "")
        declared = (ends if tag.name == "SenseRelation" else synsets).get(target.strip())
        if tag.start < done or declared == target != "":
            continue
        if declared:
            yield "padded_id", set_attribute(tag, name, declared)
        else:
            element = document.element_at(tag.start)
            done = element.end
            yield "reference", layout.remove(element)

"""Places in a maintainer's XML, found without building a tree.

The text was parsed when it was imported, so it is well formed and declares no entities. That
lets one regular expression find every Synset several times faster than a parser's callbacks.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from xml.etree.ElementTree import fromstring

from lexreview.formats import awn
from lexreview.formats.markup import DC_1_0, xml_name
from lexreview.formats.text import decode, xml_encoding
from lexreview.formats.xml_events import LITERAL
from ntnmodel.relations import TYPES, Edge, canonical

_VALUE = r"""(?:"[^"]*"|'[^']*')"""
_PAIR = rf"\s+[^\s=>]+\s*=\s*{_VALUE}"
_SYNSET = re.compile(
    rf"<(?:Synset(?:{_PAIR})*?\s+id\s*=\s*({_VALUE})|(/?LexiconExtension)|{LITERAL})", re.S
)
_TAG = re.compile(rf"<(?:{LITERAL}|(/?)([^\s/>!]+)((?:{_PAIR})*)\s*(/?)>)", re.S)
_ATTRIBUTE = re.compile(rf"([^\s=]+)\s*=\s*({_VALUE})")
_NOT_LITERAL = re.compile("[&\t\r\n]")
_SINCE_1_1 = re.compile(r"(has_)?(feminine|masculine|young|diminutive|augmentative)|anto_.*|ir_.*")


Edit = tuple[int, int, str]
"""(start, end, the text that takes that place)."""


def _value(quoted: str) -> str:
    """As the importer's parser read it."""
    return (
        fromstring(f"<a b={quoted}/>").attrib["b"] if _NOT_LITERAL.search(quoted) else quoted[1:-1]
    )


@dataclass(slots=True)
class Element:
    name: str
    start: int
    attributes_end: int
    tag_end: int
    end: int
    written_attributes: str
    children: list["Element"] = field(default_factory=list)

    @property
    def attributes(self) -> dict[str, str]:
        return {name: _value(value) for name, value in _ATTRIBUTE.findall(self.written_attributes)}

    @property
    def is_self_closing(self) -> bool:
        return self.end == self.tag_end

    def named(self, *names: str) -> list["Element"]:
        return [child for child in self.children if child.name in names]


def _element(tag: re.Match[str]) -> Element:
    return Element(tag[2], tag.start(), tag.end(3), tag.end(), tag.end(), tag[3])


class Document:
    """`dialect` is `lmf` or `awn`."""

    def __init__(self, data: bytes, dialect: str) -> None:
        self.data, self.dialect = data, dialect
        self.encoding = xml_encoding(data)
        self._synsets: dict[str, Element] = {}
        self._links: dict[str, list[tuple[str, str]]] = {}
        self._edges: dict[str, set[Edge]] = {}

    @cached_property
    def text(self) -> str:
        return decode(self.data, self.encoding)

    @cached_property
    def root(self) -> Element:
        """Its start tag only."""
        return next(_element(tag) for tag in _TAG.finditer(self.text) if tag[2])

    @cached_property
    def is_version_1_0(self) -> bool:
        if named := re.search(r"<!DOCTYPE[^>]*WN-LMF\D*(1\.\d)", self.text[: self.root.start]):
            return named[1] == "1.0"
        return self.root.attributes.get("xmlns:dc") == DC_1_0

    def allows(self, kind: str) -> bool:
        return kind in TYPES and not (self.is_version_1_0 and _SINCE_1_1.fullmatch(kind))

    @cached_property
    def _starts(self) -> dict[str, int]:
        """Without an extension's synsets, to which its base may not refer."""
        starts, in_extension = {}, False
        for tag in _SYNSET.finditer(self.text):
            if tag[2]:
                in_extension = tag[2] == "LexiconExtension"
            elif tag[1] and not in_extension:
                starts[_value(tag[1])] = tag.start()
        return starts

    def edited(self, edits: Sequence[Edit]) -> "Document":
        """`edits` are in order, and none adds or removes a Synset."""
        pieces, done = [], 0
        for start, end, new in edits:
            # A name that the file's encoding lacks becomes a character reference.
            writable = new.encode(self.encoding, "xmlcharrefreplace").decode(self.encoding)
            pieces += [self.text[done:start], writable]
            done = end
        pieces.append(self.text[done:])
        result = Document(b"".join(piece.encode(self.encoding) for piece in pieces), self.dialect)
        ends = [end for _, end, _ in edits]
        growth = (len(new) - (e[1] - e[0]) for e, new in zip(edits, pieces[1::2], strict=True))
        shifts = [0, *accumulate(growth)]
        result._starts = {
            name: start + shifts[bisect_right(ends, start)] for name, start in self._starts.items()
        }
        return result

    def __contains__(self, synset_id: str) -> bool:
        return self.written_id(synset_id) in self._starts

    def written_id(self, synset_id: str) -> str:
        """A wordnet first imported in AWN's dialect keeps its ids when it moves to WN-LMF."""
        return synset_id if synset_id in self._starts else xml_name(synset_id)

    def synset(self, synset_id: str) -> Element:
        if synset_id not in self._synsets:
            self._synsets[synset_id] = self.element_at(self._starts[self.written_id(synset_id)])
        return self._synsets[synset_id]

    def element_at(self, start: int) -> Element:
        open_elements: list[Element] = []
        for tag in _TAG.finditer(self.text, start):
            if not tag[2]:
                continue
            if not tag[1]:
                element = _element(tag)
                if open_elements:
                    open_elements[-1].children.append(element)
                open_elements.append(element)
            if tag[1] or tag[4]:
                closed = open_elements.pop()
                closed.end = tag.end()
                if not open_elements:
                    return closed
        raise ValueError(f"the element at {start} never ends")

    def first(self, name: str) -> Element | None:
        """The first such element, as an example of how the maintainer writes it."""
        found = re.finditer(rf"<(?:({name})[\s/>]|{LITERAL})", self.text, re.S)
        return next((self.element_at(tag.start()) for tag in found if tag[1]), None)

    def links(self, synset_id: str) -> list[tuple[str, str]]:
        """The (type, written target) pairs that stand in a synset."""
        if synset_id not in self._links:
            self._links[synset_id] = list(self._read_links(self.synset(synset_id)))
        return self._links[synset_id]

    def _read_links(self, synset: Element) -> Iterator[tuple[str, str]]:
        for holder in (synset, *synset.named("SynsetRelations")):
            for relation in holder.named("SynsetRelation"):
                values = relation.attributes
                kind = values.get("relType", "")
                kind = awn.relation_type(kind) if self.dialect == "awn" else kind
                targets = values.get("target", values.get("targets", ""))
                yield from ((kind, target) for target in awn.targets(targets, self._starts))

    def has(self, edge: Edge) -> bool:
        """Whether the file states the relation, from either end."""
        source, kind, target = edge
        wanted = canonical(self.written_id(source), kind, self.written_id(target))
        return any(wanted in self._stated(end) for end in (source, target))

    def _stated(self, synset_id: str) -> set[Edge]:
        if synset_id not in self._edges:
            here = self.written_id(synset_id)
            self._edges[synset_id] = {canonical(here, *link) for link in self.links(synset_id)}
        return self._edges[synset_id]

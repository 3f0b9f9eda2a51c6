"""Places in a maintainer's XML, found without building a tree.

The text was parsed when it was imported, so it is well formed and declares no entities. That
lets regular expressions find its tags several times faster than a parser's callbacks. They run
on UTF-8, of which a string could take four times the memory.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from xml.etree.ElementTree import fromstring

from lexreview.formats.encoding.decoding import decode, xml_encoding
from lexreview.formats.encoding.markup import DC_1_0, ZERO, xml_name
from lexreview.formats.encoding.xml_events import LITERAL
from lexreview.formats.vocabulary import awn
from ntnmodel.relations.definitions import loop_types
from ntnmodel.relations.rules import Graph
from ntnmodel.relations.types import TYPES, Edge, canonical

VALUE = r"""(?:"[^"]*+"|'[^']*+')"""
PAIR = rf"\s++[^\s=>]++\s*+=\s*+{VALUE}"
ATTRIBUTE = re.compile(rf"([^\s=]+)\s*=\s*({VALUE})")
TYPES_SINCE_1_1 = r"(?:has_)?(?:feminine|masculine|young|diminutive|augmentative)|anto_\w*|ir_\w*"
ANY_NAME = r"[^\s/>!?]++"
_NOT_LITERAL = re.compile("[&\t\r\n]")
_MAY_NOT_LOOP = {kind for kind in TYPES if loop_types(canonical("", kind, "")[1])}

Edit = tuple[int, int, str]
"""(start, end, the text that takes that place)."""


def having(name: str, value: str = "") -> str:
    """After a tag's name, a pattern that looks ahead for this attribute."""
    return rf"(?=(?:{PAIR})*?\s++{name}\s*+=\s*+{value})"


_RULED_OUT = having("confidenceScore", f"""["'](?:{ZERO.pattern})["']""")
_SYNSET = "Synset" + having("id", f"({VALUE})")
_RELATION = "SynsetRelation" + having("relType", f"({VALUE})") + having("targets?", f"({VALUE})")


@cache
def _outside_literals(pattern: str) -> re.Pattern[bytes]:
    """A match with no group is a comment or the like, in which no tag counts."""
    return re.compile(f"<(?:{pattern}|{LITERAL})".encode(), re.S)


def _scan(pattern: str, xml: bytes | memoryview) -> Iterator[re.Match[bytes]]:
    """Without what stands in an extension, to which its base may not refer."""
    in_extension = False
    for tag in _outside_literals(f"(/?LexiconExtension)|{pattern}").finditer(xml):
        if tag[1]:
            in_extension = tag[1] == b"LexiconExtension"
        elif tag.lastindex and not in_extension:
            yield tag


def unquoted(quoted: str) -> str:
    """As the importer's parser read it."""
    return (
        fromstring(f"<a b={quoted}/>").attrib["b"] if _NOT_LITERAL.search(quoted) else quoted[1:-1]
    )


def _name(quoted: bytes) -> str:
    return unquoted(quoted.decode()).strip()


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
        return {name: unquoted(value) for name, value in ATTRIBUTE.findall(self.written_attributes)}

    @property
    def id(self) -> str:
        return self.attributes.get("id", "").strip()

    @property
    def is_self_closing(self) -> bool:
        return self.end == self.tag_end

    @property
    def is_ruled_out(self) -> bool:
        """A confidence of 0 says that it is wrong, so the importer passed over it."""
        return bool(re.match(_RULED_OUT, self.written_attributes))

    def named(self, *names: str) -> list["Element"]:
        return [child for child in self.children if child.name in names]

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.children:
            yield from child.walk()


def _element(tag: re.Match[bytes]) -> Element:
    return Element(tag[2].decode(), tag.start(), tag.end(3), tag.end(), tag.end(), tag[3].decode())


class Document:
    """`dialect` is `lmf` or `awn`. Places are offsets into `utf8`."""

    def __init__(self, data: bytes, dialect: str) -> None:
        self.data, self.dialect = data, dialect
        self.encoding = xml_encoding(data)
        self.is_utf8 = self.encoding in ("utf-8", "utf8")
        self._links: dict[str, list[tuple[str, str]]] = {}
        self._edges: dict[str, set[Edge]] = {}

    @cached_property
    def utf8(self) -> bytes:
        return self.data if self.is_utf8 else decode(self.data, self.encoding).encode()

    def text(self, start: int, end: int) -> str:
        return self.utf8[start:end].decode()

    def edited(self, edits: Iterable[Edit]) -> "Document":
        """The edits must not overlap. Those at one place keep their order."""
        whole, done = memoryview(self.utf8), 0
        pieces: list[bytes | memoryview] = []
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [whole[done:start], new.encode()]
            done = end
        if not pieces:
            return self
        data = b"".join([*pieces, whole[done:]])
        if not self.is_utf8:
            # A name that the file's encoding lacks becomes a character reference.
            data = data.decode().encode(self.encoding, "xmlcharrefreplace")
        return Document(data, self.dialect)

    def _tags(self, names: str, start: int, end: int | None = None) -> Iterator[re.Match[bytes]]:
        pattern = _outside_literals(rf"(/?)({names})((?:{PAIR})*+)\s*+(/?)>")
        return (tag for tag in pattern.finditer(self.utf8, start, end or len(self.utf8)) if tag[2])

    def tags(self, names: str, within: Element | None = None) -> Iterator[Element]:
        """The start tags whose names match a pattern. `element_at` gives the rest of one."""
        start, end = (within.tag_end, within.end) if within else (0, None)
        return (_element(tag) for tag in self._tags(f"(?<!/)(?:{names})", start, end))

    def element_at(self, start: int) -> Element:
        open_elements: list[Element] = []
        for tag in self._tags(ANY_NAME, start):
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
        return next((self.element_at(tag.start) for tag in self.tags(name)), None)

    @cached_property
    def root(self) -> Element:
        """Its start tag only."""
        return next(self.tags(ANY_NAME))

    @cached_property
    def lexicons(self) -> list[Element]:
        """Each Lexicon and LexiconExtension, with its end but without its children."""
        found: list[Element] = []
        for tag in self._tags("Lexicon(?:Extension)?", 0):
            if tag[1]:
                found[-1].end = tag.end()
            else:
                found.append(_element(tag))
        return found

    def lexicon(self, lexicon_id: str) -> Element:
        """One that has no id, as Arabic WordNet's dialect allows, was given one at import."""
        by_id = {lexicon.id: lexicon for lexicon in reversed(self.lexicons)}
        return by_id.get(lexicon_id) or by_id.get(xml_name(lexicon_id)) or self.lexicons[0]

    @cached_property
    def named_version(self) -> re.Match[bytes] | None:
        """Its first group is the version of WN-LMF that the DOCTYPE names."""
        prologue = _outside_literals(r"!DOCTYPE[^>]*WN-LMF\D*(1\.[0-4])")
        return next((m for m in prologue.finditer(self.utf8, 0, self.root.start) if m[1]), None)

    @cached_property
    def is_version_1_0(self) -> bool:
        if self.named_version:
            return self.named_version[1] == b"1.0"
        return self.root.attributes.get("xmlns:dc") == DC_1_0

    def allows(self, kind: str) -> bool:
        return kind in TYPES and not (self.is_version_1_0 and re.fullmatch(TYPES_SINCE_1_1, kind))

    @cached_property
    def _starts(self) -> dict[str, int]:
        return {_name(tag[2]): tag.start() for tag in _scan(_SYNSET, self.utf8)}

    @property
    def synset_ids(self) -> Iterable[str]:
        return self._starts.keys()

    @cached_property
    def hierarchy(self) -> Graph:
        """The relations of the types that may form no cycle, between the ids as written."""
        first = min(self._starts.values(), default=0)
        return Graph(self._hierarchy_in(memoryview(self.utf8)[first:]))

    def changed_hierarchy(self, earlier: "Document") -> Iterator[Edge]:
        """The part of it that stands in synsets whose bytes `earlier` does not have."""
        known = set(earlier._pieces())
        return self._hierarchy_in(b"".join(x for x in self._pieces() if x not in known))

    def _pieces(self) -> Iterator[bytes]:
        """From the start of each synset to that of the next."""
        places = pairwise([*sorted(self._starts.values()), len(self.utf8)])
        return (self.utf8[start:end] for start, end in places)

    def _hierarchy_in(self, xml: bytes | memoryview) -> Iterator[Edge]:
        kind_of, name_of = cache(lambda written: self._kind(_name(written))), cache(_name)
        source = b""
        for tag in _scan(f"{_SYNSET}|{_RELATION}(?!{_RULED_OUT})", xml):
            if tag[2]:
                source = tag[2]
            elif (kind := kind_of(tag[3])) in _MAY_NOT_LOOP:
                for target in self._targets(name_of(tag[4])):
                    yield canonical(name_of(source), kind, target)

    def _kind(self, written: str) -> str:
        return awn.relation_type(written) if self.dialect == "awn" else written

    def _targets(self, written: str) -> list[str]:
        return awn.targets(written, self._starts) if self.dialect == "awn" else [written]

    def __contains__(self, synset_id: str) -> bool:
        return self.written_id(synset_id) in self._starts

    def written_id(self, synset_id: str) -> str:
        """A wordnet first imported in AWN's dialect keeps its ids when it moves to WN-LMF."""
        return synset_id if synset_id in self._starts else xml_name(synset_id)

    def synset(self, synset_id: str) -> Element:
        return self.element_at(self._starts[self.written_id(synset_id)])

    def synset_attributes(self, synset_id: str) -> dict[str, str]:
        start = self._starts[self.written_id(synset_id)]
        return _element(next(self._tags("Synset", start))).attributes

    def links(self, synset_id: str) -> list[tuple[str, str]]:
        """The (type, written target) pairs that stand in a synset."""
        if synset_id not in self._links:
            stated = self.relations_in(self.synset(synset_id))
            self._links[synset_id] = [link for tag, link in stated if not tag.is_ruled_out]
        return self._links[synset_id]

    def relations_in(self, synset: Element) -> Iterator[tuple[Element, tuple[str, str]]]:
        for holder in (synset, *synset.named("SynsetRelations")):
            for relation in holder.named("SynsetRelation"):
                values = relation.attributes
                kind = self._kind(values.get("relType", "").strip())
                targets = values.get("target", values.get("targets", "")).strip()
                yield from ((relation, (kind, target)) for target in self._targets(targets))

    def written_edge(self, edge: Edge) -> Edge:
        return canonical(self.written_id(edge[0]), edge[1], self.written_id(edge[2]))

    def has(self, edge: Edge) -> bool:
        """Whether the file states the relation, from either end."""
        return any(self.written_edge(edge) in self._stated(end) for end in edge[::2] if end in self)

    def _stated(self, synset_id: str) -> set[Edge]:
        if synset_id not in self._edges:
            here = self.written_id(synset_id)
            self._edges[synset_id] = {canonical(here, *link) for link in self.links(synset_id)}
        return self._edges[synset_id]

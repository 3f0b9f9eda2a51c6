"""An extension's elements put into its base's own bytes, as the extension writes them."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace

from lexreview.formats.editing import heading
from lexreview.formats.editing.document import ATTRIBUTE, Document, Edit, Element, unquoted
from lexreview.formats.editing.layout import Layout, add_attributes, set_attribute
from lexreview.formats.editing.lmf_versions import at_least, declare_dc, least_version
from lexreview.formats.encoding import markup
from ntnmodel.relations.types import Edge

_ORDER = {
    "Lexicon": ("LexicalEntry", "Synset", "SyntacticBehaviour"),
    "LexicalEntry": ("Lemma", "Form", "Sense", "SyntacticBehaviour"),
    "Lemma": ("Pronunciation", "Tag"),
    "Form": ("Pronunciation", "Tag"),
    "Sense": ("SenseRelation", "Example", "Count"),
    "Synset": ("Definition", "ILIDefinition", "SynsetRelation", "Example"),
}
_WITH_IDS = "LexicalEntry|Form|Sense|Synset|SyntacticBehaviour"
_NAMING_IDS = ("id", "target", "members", "senses", "subcat", "sourceSense")
_TELLING = (
    *("id", "synset", "relType", "target", "dc:type", "language", "category", "writtenForm"),
    *("subcategorizationFrame", "variety"),
)
_EXTERNAL = "External"


@dataclass(frozen=True)
class Extension:
    document: Document
    element: Element

    @classmethod
    def read(cls, data: bytes, extension_id: str) -> "Extension":
        document = Document(data, "lmf")
        return cls(document, document.element_at(document.lexicon(extension_id).start))

    @property
    def has_relations_only(self) -> bool:
        plain = ("LexiconExtension", "Extends", "Requires", "ExternalSynset", "SynsetRelation")
        return all(element.name in plain for element in self.element.walk())

    def relations(self) -> Iterator[Edge]:
        for synset in self.element.named("Synset", "ExternalSynset"):
            for relation, link in self.document.relations_in(synset):
                if not relation.is_ruled_out:
                    yield synset.id, *link

    def second_id(self, taken_id: str) -> str:
        """Two lexicons may use one id, but one lexicon may not use it twice."""
        return f"{self.element.id}-{taken_id}"


def merged(document: Document, lexicon_id: str, extension: Extension) -> Document:
    """If the extension also stands in the document, it is taken out."""
    added = b"".join(
        extension.document.utf8[element.start : element.attributes_end]
        for element in extension.element.walk()
        if not element.name.startswith((_EXTERNAL, "LexiconExtension", "Extends", "Requires"))
    )
    document = at_least(document, least_version(added))
    document = document.edited(_Merge(document, lexicon_id, extension).edits())
    for required in map(heading.specifier_of, extension.element.named("Requires")):
        if required[0] not in (lexicon_id, *dict(heading.required_by(document, lexicon_id))):
            document = heading.requiring(document, lexicon_id, required)
    return document


def missing_from(document: Document, lexicon_id: str, extension: Extension) -> Iterator[str]:
    """The extension's synsets, entries and senses that it lacks, and what its synsets lack."""
    own = {each.id for each in extension.element.walk() if each.name in ("LexicalEntry", "Synset")}
    for entry in extension.element.named("LexicalEntry"):
        own.update(sense.id for sense in entry.named("Sense"))
    wanted = own | set(map(extension.second_id, own))
    tags = document.tags(_WITH_IDS, document.lexicon(lexicon_id))
    here = {tag.id for tag in tags if tag.id in wanted}
    yield from sorted(name for name in own if name and not {name, extension.second_id(name)} & here)
    for synset in extension.element.named("Synset", "ExternalSynset"):
        if synset.id in document:
            held = {_gist(document, child) for child in document.synset(synset.id).children}
            lost = (c for c in synset.children if _gist(extension.document, c) not in held)
            yield from (f"{child.name} of {synset.id}" for child in lost)


def _word(element: Element) -> Hashable:
    """What tells an entry, a form or a sense from another that happens to have its id."""
    values = (element.named("Lemma") or [element])[0].attributes
    return element.name, *map(values.get, ("writtenForm", "partOfSpeech", "synset"))


def _gist(document: Document, element: Element, new_ids: Mapping[str, str] = {}) -> Hashable:
    """What two elements share if they say the same."""
    values = element.attributes
    if values.get("target") in new_ids:
        values["target"] = new_ids[values["target"]]
    text = document.utf8[element.tag_end : element.end].rpartition(b"<")[0].split()
    return element.name, *map(values.get, _TELLING), *text


class _Merge:
    def __init__(self, document: Document, lexicon_id: str, extension: Extension) -> None:
        self.document, self.extension, self.layout = document, extension, Layout(document)
        self.lexicon = document.lexicon(lexicon_id)
        self.starts: dict[str, int] = {}
        """Of the base's elements that have an id which the extension uses."""
        self._survey()
        self.frames = {
            frame.attributes.get("subcategorizationFrame"): frame.id
            for frame in self.lexicon.named("SyntacticBehaviour")
        }
        self.twins = dict(self._twins())
        """What the base has of it already, as an earlier export would, by the extension's id."""
        self.new_ids = dict(self._new_ids())
        self.arriving: dict[int, list[Element]] = defaultdict(list)
        """The new children of each element of the base, by its start."""

    def _survey(self) -> None:
        """Of the lexicon's children, keep only the last entry and synset, and what follows."""
        used = {element.id for element in self.extension.element.walk()} - {""}
        used |= set(map(self.extension.second_id, used))
        last: dict[str, list[Element]] = {}
        for tag in self.document.tags(_WITH_IDS, self.lexicon):
            if (name := tag.id) in used:
                self.starts.setdefault(name, tag.start)
            if tag.name in ("LexicalEntry", "Synset"):
                last |= {tag.name: [tag], "SyntacticBehaviour": []}
            elif tag.name == "SyntacticBehaviour":
                last.setdefault(tag.name, []).append(tag)
        starts = sorted(tag.start for tags in last.values() for tag in tags)
        self.lexicon = replace(self.lexicon, children=list(map(self.document.element_at, starts)))

    def _with_id_of(self, element: Element) -> Iterator[Element]:
        for name in (element.id, self.extension.second_id(element.id)):
            if name in self.starts:
                yield self.document.element_at(self.starts[name])

    def _twins(self) -> Iterator[tuple[str, Element]]:
        for entry in self.extension.element.named("LexicalEntry", "ExternalLexicalEntry"):
            is_external = entry.name.startswith(_EXTERNAL)
            alike = (x for x in self._with_id_of(entry) if is_external or _word(x) == _word(entry))
            if twin := next(alike, None):
                yield entry.id, twin
                for part in entry.named("Form", "Sense"):
                    for other in self._with_id_of(part):
                        if other in twin.children and _word(other) == _word(part):
                            yield part.id, other

    def _new_ids(self) -> Iterator[tuple[str, str]]:
        for element in self.extension.element.walk():
            if element.id and (known := self._known_frame(element)):
                yield element.id, known
            elif element.id in self.twins:
                yield element.id, self.twins[element.id].id
            elif element.id in self.starts and not element.name.startswith(_EXTERNAL):
                yield element.id, self.extension.second_id(element.id)

    def _known_frame(self, element: Element) -> str:
        """The base's id for the same frame: `wn` takes each once."""
        values = element.attributes
        is_plain = element.name == "SyntacticBehaviour" and "senses" not in values
        return self.frames.get(values.get("subcategorizationFrame"), "") if is_plain else ""

    def edits(self) -> Iterator[Edit]:
        self._gather(self.lexicon, self.extension.element)
        for start, children in self.arriving.items():
            is_lexicon = start == self.lexicon.start
            parent = self.lexicon if is_lexicon else self.document.element_at(start)
            yield from self._placed(parent, children)
        yield from self._members()
        yield from self._namespaces()
        for other in self.document.lexicons:
            if (other.name, other.id) == ("LexiconExtension", self.extension.element.id):
                yield self.layout.remove(other)

    def _gather(self, parent: Element, addition: Element) -> None:
        """What adds to an element that the base lacks is passed over, as it was at import."""
        held = {
            _gist(self.document, child)
            for child in parent.children
            if not (child.id or child.is_ruled_out)
        }
        for child in addition.children:
            if child.name in ("ExternalLemma", "Lemma"):
                for lemma in parent.named("Lemma"):
                    self._gather(lemma, child)
            elif child.id in self.twins:
                self._gather(self.twins[child.id], child)
            elif child.name.startswith(_EXTERNAL) and child.id in self.starts:
                self._gather(self.document.element_at(self.starts[child.id]), child)
            elif child.name in _ORDER[parent.name] and not (
                self._known_frame(child)
                or _gist(self.extension.document, child, self.new_ids) in held
            ):
                self.arriving[parent.start].append(child)

    def _placed(self, parent: Element, children: list[Element]) -> Iterator[Edit]:
        order = _ORDER[parent.name]
        after: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for rank, name in enumerate(order, 1):
            earlier = (
                i for i, child in enumerate(parent.children, 1) if child.name in order[:rank]
            )
            after[max(earlier, default=0)] += [
                (0, self._text(child)) for child in children if child.name == name
            ]
        for count, lines in after.items():
            if lines:
                yield self.layout.append(parent, parent.children[:count], lines)

    def _text(self, element: Element) -> str:
        source, pieces, done = self.extension.document, [], element.start
        for each in element.walk():
            tag = ATTRIBUTE.sub(self._renamed, source.text(each.start, each.attributes_end))
            pieces += [source.text(done, each.start), tag]
            done = each.attributes_end
        text = "".join(pieces) + source.text(done, element.end)
        return re.sub(r"\r\n?|\n", self.layout.newline, text)

    def _renamed(self, attribute: re.Match[str]) -> str:
        names = unquoted(attribute[2]).split() if attribute[1] in _NAMING_IDS else []
        if self.new_ids.keys().isdisjoint(names):
            return attribute[0]
        value = " ".join(self.new_ids.get(name, name) for name in names)
        return markup.attributes({attribute[1]: value}).lstrip()

    def _members(self) -> Iterator[Edit]:
        """A synset that lists its members lists the new ones too."""
        new: dict[str, list[str]] = defaultdict(list)
        for entry in self.extension.element.children:
            if entry.name == "LexicalEntry" or entry.id in self.starts:
                for sense in (x for x in entry.named("Sense") if x.id not in self.twins):
                    name = self.new_ids.get(sense.id, sense.id)
                    new[sense.attributes.get("synset", "").strip()].append(name)
        for synset_id in new.keys() & self.starts.keys():
            synset = self.document.element_at(self.starts[synset_id])
            if members := synset.attributes.get("members"):
                yield set_attribute(synset, "members", " ".join([members, *new[synset_id]]))

    def _namespaces(self) -> Iterator[Edit]:
        root, theirs = self.document.root, self.extension.document.root.attributes
        names = {name for each in self.extension.element.walk() for name in each.attributes}
        used = {f"xmlns:{name.partition(':')[0]}" for name in names if ":" in name}
        if "xmlns:dc" in used:
            yield from declare_dc(self.document)
        for name in sorted(used & theirs.keys() - root.attributes.keys() - {"xmlns:dc"}):
            yield add_attributes(root, {name: theirs[name]})

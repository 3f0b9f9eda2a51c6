"""Relations put into the maintainer's own bytes, written the way that file writes them."""

from collections import defaultdict
from collections.abc import Sequence

from lexreview.formats.editing.document import Document, Edit, Element
from lexreview.formats.editing.layout import Layout, quote_of
from lexreview.formats.editing.lmf_versions import declare_dc
from lexreview.formats.encoding import markup
from lexreview.formats.records import Addition
from lexreview.formats.vocabulary import awn
from lexreview.formats.writing.lmf_writer import both_ways

# What comes before a Synset's relations, in either dialect.
_BEFORE_RELATIONS = ("Meta", "Definition", "ILIDefinition")


class _Style(Layout):
    """How the file writes a relation, from its first one."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.is_awn = document.dialect == "awn"
        self.keys = ["relType", "targets" if self.is_awn else "target"]
        self.quote, self.close, self.wrapped = '"', "/>", self.is_awn
        if example := document.first("SynsetRelation"):
            keys = [key for key in example.attributes if key in ("relType", "target", "targets")]
            self.keys = keys if len(keys) == 2 else self.keys
            self.quote = quote_of(example)
            self.close = " />" if document.utf8.endswith(b" />", 0, example.tag_end) else "/>"
            self.wrapped = self.is_awn and document.first("SynsetRelations") is not None
        self.spelling: dict[str, str] = {}
        if self.is_awn:
            tags = document.tags("SynsetRelation")
            names = dict.fromkeys(tag.attributes.get("relType", "") for tag in tags)
            self.spelling = awn.SPELLING | {awn.relation_type(n): n for n in reversed(names)}

    def relation(self, kind: str, target: str, addition: Addition) -> str:
        name, target = self.spelling.get(kind, kind), self.document.synset_attributes(target)["id"]
        values = {key: name if key == "relType" else target for key in self.keys}
        if not self.is_awn:
            return self._tag("SynsetRelation", values | markup.provenance(addition))
        # AWN's dialect, Wordnet-LMF, has no Dublin Core; it keeps provenance in a Meta child.
        meta = {"author": addition.contributor, "date": addition.date, "source": addition.source}
        opening = f"<SynsetRelation{markup.attributes(values, self.quote)}>"
        return f"{opening}{self._tag('Meta', markup.filled(meta))}</SynsetRelation>"

    def _tag(self, name: str, values: dict[str, str]) -> str:
        return f"<{name}{markup.attributes(values, self.quote)}{self.close}"


def insert(document: Document, additions: Sequence[Addition]) -> Document:
    """Both ends of each addition must be in the document, and the relation must not.

    Where the document rules the relation out, the addition takes that element's place.
    """
    if not additions:
        return document
    style = _Style(document)
    relations: dict[str, list[str]] = defaultdict(list)
    links: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for addition in additions:
        for source, kind, target in both_ways(addition.edge):
            relations[source].append(style.relation(kind, target, addition))
            links[source].add((kind, document.written_id(target)))
    edits = []
    for source, tags in relations.items():
        synset = document.synset(source)
        edits.append(_place(style, synset, tags))
        edits += [
            style.remove(relation)
            for relation, link in document.relations_in(synset)
            if link in links[source] and relation.is_ruled_out
        ]
    return document.edited(edits if style.is_awn else edits + declare_dc(document))


def _place(style: _Style, synset: Element, tags: list[str]) -> Edit:
    lines = [(0, tag) for tag in tags]
    if wrappers := synset.named("SynsetRelations"):
        return style.append(wrappers[-1], wrappers[-1].children, lines)
    if relations := synset.named("SynsetRelation"):
        return style.append(synset, relations, lines)
    if style.wrapped:
        lines = [(0, "<SynsetRelations>"), *((1, tag) for tag in tags), (0, "</SynsetRelations>")]
    return style.append(synset, synset.named(*_BEFORE_RELATIONS), lines)

"""Relations put into the maintainer's own bytes, written the way that file writes them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lexreview.formats import awn, markup
from lexreview.formats.document import Document, Edit, Element
from lexreview.formats.lmf_writer import both_ways
from lexreview.formats.records import Addition

_Line = tuple[int, str]
"""(depth below the insertion point, text)."""

# What comes before a Synset's relations, in either dialect.
_BEFORE_RELATIONS = ("Meta", "Definition", "ILIDefinition")
# A comment at the end of a line is about that line, so new lines go after it.
_REST_OF_LINE = re.compile(r"(?:[ \t]*<!--(?:(?!-->)[^\r\n])*-->)*[ \t]*(?=[\r\n])")
_LOOK_BACK = 200


class _Style:
    """How the file writes a relation, from its first one."""

    def __init__(self, document: Document) -> None:
        self.document, text = document, document.text
        self.is_awn = document.dialect == "awn"
        self.newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        self.step = self._step()
        self.keys = ["relType", "targets" if self.is_awn else "target"]
        self.quote, self.close, self.wrapped = '"', "/>", self.is_awn
        if example := document.first("SynsetRelation"):
            keys = [key for key in example.attributes if key in ("relType", "target", "targets")]
            self.keys = keys if len(keys) == 2 else self.keys
            self.quote = example.written_attributes[-1:] or '"'
            self.close = " />" if text.endswith(" />", 0, example.tag_end) else "/>"
            self.wrapped = self.is_awn and document.first("SynsetRelations") is not None
        self.spelling: dict[str, str] = {}
        if self.is_awn:
            names = dict.fromkeys(re.findall(r"""relType\s*=\s*["']([\w -]+)""", text))
            self.spelling = awn.SPELLING | {awn.relation_type(n): n for n in reversed(names)}

    def indent(self, element: Element) -> str | None:
        """None where the element does not start its line."""
        before = self.document.text[max(0, element.start - _LOOK_BACK) : element.start]
        bare = before.rstrip(" \t")
        return before[len(bare) :] if bare.endswith(("\n", "\r")) else None

    def _step(self) -> str:
        for name in ("LexicalEntry", "Synset"):
            if (parent := self.document.first(name)) and parent.children:
                outer, inner = self.indent(parent), self.indent(parent.children[0])
                if outer is not None and inner is not None:
                    return inner.removeprefix(outer)
        return "  "

    def relation(self, kind: str, target: str, addition: Addition) -> str:
        name, target = self.spelling.get(kind, kind), self.document.written_id(target)
        values = {key: name if key == "relType" else target for key in self.keys}
        if not self.is_awn:
            return self._tag("SynsetRelation", values | markup.provenance(addition))
        # AWN's dialect, Wordnet-LMF, has no Dublin Core; it keeps provenance in a Meta child.
        meta = {"author": addition.contributor, "date": addition.date, "source": addition.source}
        opening = f"<SynsetRelation{markup.attributes(values, self.quote)}>"
        return f"{opening}{self._tag('Meta', markup.filled(meta))}</SynsetRelation>"

    def _tag(self, name: str, values: dict[str, str]) -> str:
        return f"<{name}{markup.attributes(values, self.quote)}{self.close}"

    def laid_out(self, lines: Sequence[_Line], indent: str | None) -> str:
        if indent is None:
            return "".join(line for _, line in lines)
        return "".join(self.newline + indent + self.step * depth + line for depth, line in lines)


def insert(document: Document, additions: Sequence[Addition]) -> Document:
    """Both ends of each addition must be in the document, and the relation must not."""
    if not additions:
        return document
    style = _Style(document)
    relations: dict[str, list[str]] = defaultdict(list)
    for addition in additions:
        for source, kind, target in both_ways(addition.edge):
            relations[source].append(style.relation(kind, target, addition))
    edits = [_place(style, document.synset(source), tags) for source, tags in relations.items()]
    if not style.is_awn and "xmlns:dc" not in document.root.attributes:
        namespace = markup.DC_1_0 if document.is_version_1_0 else markup.DC
        at = document.root.attributes_end
        edits.append((at, at, markup.attributes({"xmlns:dc": namespace}, style.quote)))
    return document.edited(sorted(edits))


def _place(style: _Style, synset: Element, tags: list[str]) -> Edit:
    lines = [(0, tag) for tag in tags]
    if wrappers := synset.named("SynsetRelations"):
        return _append(style, wrappers[-1], wrappers[-1].children, lines)
    if relations := synset.named("SynsetRelation"):
        return _append(style, synset, relations, lines)
    if style.wrapped:
        lines = [(0, "<SynsetRelations>"), *((1, tag) for tag in tags), (0, "</SynsetRelations>")]
    return _append(style, synset, synset.named(*_BEFORE_RELATIONS), lines)


def _append(style: _Style, parent: Element, before: list[Element], lines: list[_Line]) -> Edit:
    """Put `lines` into `parent`, after the children `before`."""
    outer = style.indent(parent)
    if parent.children:
        inner = style.indent(before[-1] if before else parent.children[0])
    else:
        inner = None if outer is None else outer + style.step
    new = style.laid_out(lines, inner)
    to_end_tag = style.laid_out([(0, "")], outer)
    if parent.is_self_closing:
        return parent.attributes_end, parent.end, f">{new}{to_end_tag}</{parent.name}>"
    at = before[-1].end if before else parent.tag_end
    if inner is not None and (rest := _REST_OF_LINE.match(style.document.text, at)):
        at = rest.end()
    elif not parent.children:
        new += to_end_tag
    return at, at, new

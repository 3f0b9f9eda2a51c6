"""Edits to a maintainer's XML that follow its line ends, indentation and quotes."""

import re
from collections.abc import Mapping, Sequence

from lexreview.formats.editing.document import ATTRIBUTE, Document, Edit, Element
from lexreview.formats.encoding import markup

Line = tuple[int, str]
"""(depth below the insertion point, text)."""

# A comment at the end of a line is about that line, so new lines go after it.
_REST_OF_LINE = re.compile(rb"(?:[ \t]*<!--(?:(?!-->)[^\r\n])*-->)*[ \t]*(?=[\r\n])")
_LOOK_BACK = 200


class Layout:
    def __init__(self, document: Document) -> None:
        self.document = document
        found = re.search(rb"\r\n?|\n", document.utf8)
        self.newline = found[0].decode() if found else "\n"
        self.step = self._step()

    def indent(self, element: Element) -> str | None:
        """None where the element does not start its line."""
        before = self.document.utf8[max(0, element.start - _LOOK_BACK) : element.start]
        bare = before.rstrip(b" \t")
        return before[len(bare) :].decode() if bare.endswith((b"\n", b"\r")) else None

    def _step(self) -> str:
        for name in ("LexicalEntry", "Synset"):
            if (parent := self.document.first(name)) and parent.children:
                outer, inner = self.indent(parent), self.indent(parent.children[0])
                if outer is not None and inner is not None:
                    return inner.removeprefix(outer)
        return "  "

    def _laid_out(self, lines: Sequence[Line], indent: str | None) -> str:
        if indent is None:
            return "".join(line for _, line in lines)
        return "".join(self.newline + indent + self.step * depth + line for depth, line in lines)

    def append(self, parent: Element, before: Sequence[Element], lines: Sequence[Line]) -> Edit:
        """Put `lines` into `parent`, after the children `before`."""
        outer = self.indent(parent)
        if parent.children:
            inner = self.indent(before[-1] if before else parent.children[0])
        else:
            inner = None if outer is None else outer + self.step
        new = self._laid_out(lines, inner)
        to_end_tag = self._laid_out([(0, "")], outer)
        if parent.is_self_closing:
            return parent.attributes_end, parent.end, f">{new}{to_end_tag}</{parent.name}>"
        at = before[-1].end if before else parent.tag_end
        if inner is not None and (rest := _REST_OF_LINE.match(self.document.utf8, at)):
            at = rest.end()
        elif not parent.children:
            new += to_end_tag
        return at, at, new

    def remove(self, element: Element) -> Edit:
        """With the line end before it, where it starts its line."""
        indent = self.indent(element)
        lead = b"" if indent is None else (self.newline + indent).encode()
        is_led = self.document.utf8.endswith(lead, 0, element.start)
        return element.start - len(lead) * is_led, element.end, ""


def quote_of(element: Element) -> str:
    return element.written_attributes[-1:] or '"'


def add_attributes(element: Element, values: Mapping[str, str]) -> Edit:
    at = element.attributes_end
    return at, at, markup.attributes(values, quote_of(element))


def set_attribute(element: Element, name: str, value: str, new_name: str = "") -> Edit:
    written = element.written_attributes
    for found in ATTRIBUTE.finditer(written):
        if found[1] == name:
            start, end = (element.attributes_end - len(written[i:].encode()) for i in found.span())
            return start, end, markup.attributes({new_name or name: value}, found[2][0]).lstrip()
    return add_attributes(element, {name: value})

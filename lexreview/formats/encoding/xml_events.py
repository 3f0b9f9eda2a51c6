"""A streaming XML parse that expands no entity, fetches nothing and knows its line."""

import re
from collections.abc import Callable, Mapping
from typing import NoReturn
from xml.parsers import expat

from lexreview.formats.records import FormatError

MAX_DEPTH = 64
MAX_TAG_BYTES = 16 * 1024 * 1024
_CHUNK = 1024 * 1024
_CUT_SHORT = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
    )
}
# Under a DOCTYPE, expat drops an undefined entity from an attribute without a word.
_UNDEFINED_ENTITY = re.compile(r"&(?!amp;|lt;|gt;|quot;|apos;|#)[\w.-]{1,40};")
LITERAL = r"""!--.*?-->|!\[CDATA\[.*?\]\]>|\?.*?\?>|![A-Z](?:[^"'<>]++|"[^"]*+"|'[^']*+')*+"""
"""After a `<`, the stretches of a well-formed document in which `<` and `&` are plain text."""

Attributes = dict[str, str]


class Events:
    """Calls `handlers[name](attributes)` at each start tag."""

    def __init__(self, root: str, handlers: Mapping[str, Callable[[Attributes], None]]) -> None:
        self.root, self.handlers = root, handlers
        self.open: list[str] = []
        self.doctype: str | None = None
        self.doctype_line = 1
        self._texts: list[str] = []
        self._text_depth = 0
        self._take_text: Callable[[str], None] = self._texts.append
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.specified_attributes = True  # Not a DTD's defaults, which an export would not see.
        parser.StartElementHandler = self._start_root
        parser.EndElementHandler = self._end
        parser.StartDoctypeDeclHandler = self._start_doctype
        parser.EntityDeclHandler = lambda name, *_: self.refuse(
            f"the entity {name!r} is declared, and entities are not allowed"
        )

    def refuse(self, cause: str) -> NoReturn:
        raise FormatError(f"line {self.parser.CurrentLineNumber}: {cause}")

    def read_text(self, take: Callable[[str], None]) -> None:
        """Pass the text of the element that has just started to `take`, when it ends."""
        self._texts, self._take_text, self._text_depth = [], take, len(self.open)
        self.parser.CharacterDataHandler = self._texts.append

    def parse(self, text: str, progress: Callable[[float], None]) -> None:
        fed = 0
        try:
            for start in range(0, len(text), _CHUNK):
                chunk = text[start : start + _CHUNK]
                self.parser.Parse(chunk, False)
                fed += len(chunk.encode())
                if fed - self.parser.CurrentByteIndex > MAX_TAG_BYTES:
                    self.refuse(f"a tag or comment is over the limit of {MAX_TAG_BYTES >> 20} MB")
                progress(start / len(text))
            self.parser.Parse("", True)
        except expat.ExpatError as error:
            raise FormatError(f"line {error.lineno}: {self._cause(error)}") from None
        # These refer back to the reader, and would keep all that it holds alive.
        self.handlers, self._take_text = {}, self._texts.append
        _refuse_undefined_entities(text)

    def _cause(self, error: expat.ExpatError) -> str:
        if error.code in _CUT_SHORT and self.open:
            return f"the file is cut short, inside <{self.open[-1]}>"
        return f"the XML is broken at column {error.offset + 1}: {expat.ErrorString(error.code)}"

    def _start_doctype(self, _name: str, system_id: str | None, *_: object) -> None:
        self.doctype, self.doctype_line = system_id, self.parser.CurrentLineNumber

    def _start_root(self, name: str, attributes: Attributes) -> None:
        if name != self.root:
            self.refuse(f"not a wordnet: it opens with <{name}>, not <{self.root}>")
        self.parser.StartElementHandler = self._start
        self._start(name, attributes)

    def _start(self, name: str, attributes: Attributes) -> None:
        self.open.append(name)
        if len(self.open) > MAX_DEPTH:
            self.refuse(f"elements are nested deeper than the limit of {MAX_DEPTH}")
        if handler := self.handlers.get(name):
            try:
                handler(attributes)
            except KeyError as missing:
                self.refuse(f"<{name}> has no {missing} attribute")

    def _end(self, _name: str) -> None:
        if len(self.open) == self._text_depth:
            self.parser.CharacterDataHandler, self._text_depth = None, 0
            self._take_text("".join(self._texts))
        self.open.pop()


def _refuse_undefined_entities(text: str) -> None:
    if not _UNDEFINED_ENTITY.search(text):
        return
    for found in re.finditer(f"<(?:{LITERAL})|({_UNDEFINED_ENTITY.pattern})", text, re.S):
        if found[1]:
            line = text.count("\n", 0, found.start()) + 1
            raise FormatError(f"line {line}: XML has no entity {found[1]}")

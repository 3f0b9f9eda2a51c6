"""What a lexicon says of itself in a file: its version, and the lexicons that it requires."""

import hashlib
from dataclasses import replace

from lexreview.formats.editing.document import ANY_NAME, Document, Element
from lexreview.formats.editing.layout import Layout, quote_of, set_attribute
from lexreview.formats.editing.lmf_versions import at_least, dependency_key, version_of
from lexreview.formats.encoding.markup import attributes
from lexreview.formats.vocabulary.versions import exported_version

Specifier = tuple[str, str]
"""A lexicon's id and version."""


def specifier_of(dependency: Element) -> Specifier:
    values = dependency.attributes
    return values.get("ref", values.get("id", "")).strip(), values.get("version", "")


def _opening(document: Document, lexicon: Element) -> Element:
    """The lexicon with its first children: its dependencies, and one more."""
    children = []
    for tag in document.tags(ANY_NAME, lexicon):
        children.append(document.element_at(tag.start))
        if tag.name not in ("Extends", "Requires"):
            break
    return replace(lexicon, children=children)


def required_by(document: Document, lexicon_id: str) -> list[Specifier]:
    opening = _opening(document, document.lexicon(lexicon_id))
    return [specifier_of(each) for each in opening.named("Requires")]


def requiring(document: Document, lexicon_id: str, required: Specifier) -> Document:
    """With a Requires, which takes the place of one for another version of that lexicon."""
    if required in required_by(document, lexicon_id):
        return document
    document = at_least(document, "1.1")
    lexicon = _opening(document, document.lexicon(lexicon_id))
    values = {dependency_key(version_of(document)): required[0], "version": required[1]}
    tag = f"<Requires{attributes(values, quote_of(lexicon))}/>"
    earlier = lexicon.named("Requires")
    if same := [each for each in earlier if specifier_of(each)[0] == required[0]]:
        return document.edited([(same[0].start, same[0].end, tag)])
    return document.edited([Layout(document).append(lexicon, earlier, [(0, tag)])])


def with_own_version(document: Document, lexicon_id: str, version: str) -> Document:
    """`version` is that of its source. Lexicons in the same file that depend on it follow."""
    lexicon = document.lexicon(lexicon_id)
    own = exported_version(version, hashlib.sha256(document.data).hexdigest())
    dependents = [
        dependency
        for other in document.lexicons
        for dependency in _opening(document, other).named("Requires", "Extends")
        if specifier_of(dependency) == (lexicon.id, version)
    ]
    return document.edited(set_attribute(each, "version", own) for each in (lexicon, *dependents))

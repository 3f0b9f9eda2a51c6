"""Which version of WN-LMF a file is in, and moving it to a later one. Each holds the earlier."""

import re

from lexreview.formats.editing.document import TYPES_SINCE_1_1, Document, Edit, having
from lexreview.formats.editing.layout import add_attributes, set_attribute
from lexreview.formats.encoding.markup import DC, DC_1_0

ELEMENTS_SINCE_1_1 = (
    "Requires|Extends|Pronunciation|LexiconExtension"
    "|External(?:LexicalEntry|Lemma|Form|Sense|Synset)"
)
_SENSE_TYPES_SINCE_1_4 = (
    "(?:has_)?(?:metaphor|metonym)|agent|material|event|instrument|location|by_means_of|undergoer"
    "|property|result|state|uses|destination|body_part|vehicle"
)
_SINCE = {
    "1.4": [
        f"Sense{having('n')}",
        f"LexicalEntry{having('index')}",
        f"(?:Requires|Extends){having('ref')}",
        "SenseRelation" + having("relType", f"""["'](?:{_SENSE_TYPES_SINCE_1_4})["']"""),
    ],
    "1.3": [rf"\w+{having('xml:space')}"],
    "1.1": [
        rf"(?:{ELEMENTS_SINCE_1_1}|SyntacticBehaviour)\b",
        f"(?:Synset|Sense){having('(?:members|lexfile|subcat)')}",
        f"Form{having('id')}",
        r"\w+Relation" + having("relType", rf"""["'](?:{TYPES_SINCE_1_1}|\w+_aspect_)"""),
    ],
}


def least_version(xml: bytes) -> str:
    """One that has all that this stretch of XML uses."""
    patterns = ((version, f"<(?:{'|'.join(tags)})".encode()) for version, tags in _SINCE.items())
    return next((version for version, pattern in patterns if re.search(pattern, xml)), "1.0")


def version_of(document: Document) -> str:
    """By its DOCTYPE, or else by its namespace and content."""
    if document.named_version:
        return document.named_version[1].decode()
    return "1.0" if document.is_version_1_0 else max("1.1", least_version(document.utf8))


def dependency_key(version: str) -> str:
    """The attribute in which Requires and Extends name a lexicon."""
    return "ref" if version >= "1.4" else "id"


def at_least(document: Document, version: str) -> Document:
    if version_of(document) >= version:
        return document
    edits = []
    if named := document.named_version:
        edits.append((*named.span(1), version))
    if document.root.attributes.get("xmlns:dc") == DC_1_0:
        edits.append(set_attribute(document.root, "xmlns:dc", DC))
    if dependency_key(version) == "ref":
        dependencies = document.tags(f"(?:Requires|Extends){having('id')}")
        edits += [set_attribute(tag, "id", tag.id, new_name="ref") for tag in dependencies]
    return document.edited(edits)


def declare_dc(document: Document) -> list[Edit]:
    if "xmlns:dc" in document.root.attributes:
        return []
    return [add_attributes(document.root, {"xmlns:dc": DC_1_0 if document.is_version_1_0 else DC})]

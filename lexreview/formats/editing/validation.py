"""What may go into a file, and a check of the file that came out."""

import io
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from wn.validate import validate

from lexreview.formats.editing.document import Document
from lexreview.formats.reading.lmf_reader import read_lmf
from lexreview.formats.records import Addition, FormatError
from ntnmodel.relations import rules
from ntnmodel.relations.definitions import loop_types
from ntnmodel.relations.types import Edge, canonical

_CONTENT_MODELS = {
    "lmf": re.compile("(Definition )*(ILIDefinition )?(SynsetRelation )*(Example )*"),
    "awn": re.compile(
        "(Meta )?(Definition )*(SynsetRelations |(SynsetRelation )*)(MonolingualExternalRefs? )*"
    ),
}
_BAD_REFERENCES = ("dangling_target", "missing_inverse", "unknown_relation", "repeated_relation")


@dataclass
class Selection:
    added: list[Addition] = field(default_factory=list)
    left_out: list[tuple[Addition, str]] = field(default_factory=list)
    """Each with a code: `not_in_file`, `type`, `part_of_speech` or `cycle`."""


@dataclass(frozen=True)
class Check:
    code: str
    faults: list[str]
    """Those that the source did not have."""


def select(document: Document, wanted: Sequence[Addition], in_place: bool = True) -> Selection:
    """Pass over what the file has, and leave out what would give it a new fault.

    An extension (not `in_place`) is WN-LMF 1.4 whatever its base is, and is not subject to
    `wn.validate`.
    """
    may_loop = any(loop_types(addition.edge[1]) for addition in wanted)
    graph = document.hierarchy.copy() if may_loop else rules.Graph()
    selection = Selection()
    for addition in wanted:
        source, _, target = edge = addition.edge
        if source not in document or target not in document:
            selection.left_out.append((addition, "not_in_file"))
        elif document.has(edge):
            continue
        elif rules.closed_cycle(graph, document.written_edge(edge)):
            selection.left_out.append((addition, "cycle"))
        elif in_place and (obstacle := _obstacle(document, edge)):
            selection.left_out.append((addition, obstacle))
        else:
            graph.add(document.written_edge(edge))
            selection.added.append(addition)
    return selection


def _obstacle(document: Document, edge: Edge) -> str:
    source, kind, target = edge
    if not document.allows(kind):
        return "type"
    # Stricter than review's rule: to `wn.validate`, a satellite is no adjective.
    parts = {document.synset_attributes(end).get("partOfSpeech") for end in (source, target)}
    return "part_of_speech" if kind == "hypernym" and len(parts) > 1 else ""


def check_whole(source: Document, result: Document, added: Sequence[Addition]) -> list[Check]:
    """Read the output back."""
    if broken := _syntax_errors(result):
        return [Check("well_formed", broken)]
    touched = list({end: None for addition in added for end in addition.edge[::2] if end in result})
    lost = [" ".join(addition.edge) for addition in added if not result.has(addition.edge)]
    new = [edge for edge in result.changed_hierarchy(source) if edge not in source.hierarchy]
    return [
        Check("well_formed", []),
        Check("complete", lost),
        Check("dtd", sorted(_dtd_errors(result, touched) - _dtd_errors(source, touched))),
        Check("wn_validate", sorted(_wn_findings(result, touched) - _wn_findings(source, touched))),
        _check_cycles(source.hierarchy if new else rules.Graph(), new),
    ]


def check_extension(
    output: bytes, added: Sequence[Addition], base: Document, written_id: Callable[[str], str]
) -> list[Check]:
    """Read the output back with the importer, which reports what `wn.validate` would."""
    try:
        [extension] = read_lmf(output, None, lambda share: None)
    except FormatError as error:
        return [Check("well_formed", [str(error)])]

    def as_written(source: str, kind: str, target: str) -> Edge:
        return canonical(written_id(source), kind, written_id(target))

    written = set(extension.relations)
    lost = [" ".join(each.edge) for each in added if as_written(*each.edge) not in written]
    in_base = set(map(written_id, base.synset_ids))
    faults = [found.message for found in extension.findings if found.code in _BAD_REFERENCES]
    faults += [
        f"the base has no {each.id}" for each in extension.external if each.id not in in_base
    ]
    before = rules.Graph(as_written(*edge) for edge in base.hierarchy)
    return [
        Check("well_formed", []),
        Check("complete", lost),
        Check("references", faults),
        _check_cycles(before, [edge for edge in extension.relations if edge not in before]),
    ]


def _check_cycles(before: rules.Graph, new: Sequence[Edge]) -> Check:
    graph = before.copy()
    for edge in new:
        graph.add(edge)
    paths = (rules.closed_cycle(graph, edge) for edge in dict.fromkeys(new))
    return Check("cycles", [" → ".join(path) for path in paths if path])


def _syntax_errors(document: Document) -> list[str]:
    try:
        expat.ParserCreate("utf-8").ParseFile(io.BytesIO(document.utf8))
    except expat.ExpatError as error:
        return [str(error)]
    return []


def _dtd_errors(document: Document, synset_ids: Sequence[str]) -> Counter[str]:
    errors: Counter[str] = Counter()
    for synset_id in synset_ids:
        children = "".join(f"{child.name} " for child in document.synset(synset_id).children)
        if not _CONTENT_MODELS[document.dialect].fullmatch(children):
            errors[f"{synset_id}: children out of order"] += 1
        for kind, target in document.links(synset_id):
            if not document.allows(kind):
                errors[f"{synset_id}: this version has no type {kind}"] += 1
            if target not in document:
                errors[f"{synset_id}: no such target {target}"] += 1
    return errors


def _wn_findings(document: Document, synset_ids: Sequence[str]) -> Counter[str]:
    ids = {document.written_id(synset_id): synset_id for synset_id in synset_ids}
    lexicon: Any = {"id": "", "synsets": [_wn_synset(document, name, ids) for name in ids]}
    report = validate(lexicon, ("E401", "W402", "W403", "W404", "W501", "W502"), None)
    return Counter(
        f"{code} {synset_id}: {check['message']}"
        for code, check in report.items()
        for synset_id in check["items"]
    )


def _wn_synset(document: Document, name: str, ids: Mapping[str, str]) -> dict[str, Any]:
    links = document.links(ids[name])
    return {
        "id": name,
        "partOfSpeech": document.synset_attributes(ids[name]).get("partOfSpeech"),
        "relations": [{"relType": kind, "target": to} for kind, to in links if to in ids],
    }

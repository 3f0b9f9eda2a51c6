"""What may go into a file, and a check of the file that came out."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from wn.validate import validate

from lexreview.formats.document import Document
from lexreview.formats.lmf_reader import read_lmf
from lexreview.formats.records import Addition
from ntnmodel import rules
from ntnmodel.relations import Edge

_CONTENT_MODELS = {
    "lmf": re.compile("(Definition )*(ILIDefinition )?(SynsetRelation )*(Example )*"),
    "awn": re.compile(
        "(Meta )?(Definition )*(SynsetRelations |(SynsetRelation )*)(MonolingualExternalRefs? )*"
    ),
}


@dataclass
class Selection:
    graph: rules.Graph
    """The file's relations, with those added."""
    added: list[Addition] = field(default_factory=list)
    left_out: list[tuple[Addition, str]] = field(default_factory=list)
    """Each with a code: `not_in_file`, `type`, `part_of_speech` or `cycle`."""


@dataclass(frozen=True)
class Check:
    code: str
    faults: list[str]
    """Those that the source did not have."""


def select(
    document: Document, wanted: Iterable[Addition], stated: Iterable[Edge], in_place: bool = True
) -> Selection:
    """Pass over what the file has, and leave out what would give it a new fault.

    `stated` are the file's own relations. An extension (not `in_place`) is WN-LMF 1.4 whatever
    its base is, and is not subject to `wn.validate`.
    """
    graph = rules.Graph(stated)
    selection = Selection(graph)
    for addition in wanted:
        source, _, target = edge = addition.edge
        if source not in document or target not in document:
            selection.left_out.append((addition, "not_in_file"))
        elif document.has(edge):
            continue
        elif rules.closed_cycle(graph, edge):
            selection.left_out.append((addition, "cycle"))
        elif in_place and (obstacle := _obstacle(document, edge)):
            selection.left_out.append((addition, obstacle))
        else:
            graph.add(edge)
            selection.added.append(addition)
    return selection


def _obstacle(document: Document, edge: Edge) -> str:
    source, kind, target = edge
    if not document.allows(kind):
        return "type"
    # Stricter than review's rule: to `wn.validate`, a satellite is no adjective.
    parts = {document.synset(end).attributes.get("partOfSpeech") for end in (source, target)}
    return "part_of_speech" if kind == "hypernym" and len(parts) > 1 else ""


def check_whole(source: Document, result: Document, added: Sequence[Addition]) -> list[Check]:
    """Read the output back. Only the synsets that were touched can have a new fault."""
    touched = list({end: None for addition in added for end in addition.edge[::2]})
    if touched and (broken := _well_formed(result, touched)):
        return [Check("well_formed", broken)]
    return [
        Check("well_formed", []),
        Check("complete", [" ".join(a.edge) for a in added if not result.has(a.edge)]),
        Check("dtd", sorted(_dtd_errors(result, touched) - _dtd_errors(source, touched))),
        Check("wn_validate", sorted(_wn_findings(result, touched) - _wn_findings(source, touched))),
    ]


def check_cycles(selection: Selection) -> Check:
    paths = (rules.closed_cycle(selection.graph, addition.edge) for addition in selection.added)
    return Check("cycles", [" → ".join(path) for path in paths if path])


def check_extension(output: bytes, added: Sequence[Addition]) -> list[Check]:
    """Read the output back with the importer, which reports what `wn.validate` would."""
    [extension] = read_lmf(output, None, lambda share: None)
    lost = len(added) - len(extension.relations)
    return [
        Check("well_formed", []),
        Check("complete", [f"{lost} relations are missing"] if lost else []),
        Check("references", [finding.message for finding in extension.findings]),
    ]


def _well_formed(document: Document, synset_ids: Sequence[str]) -> list[str]:
    """Parse the root's tag and these synsets. The rest was parsed at import, and is unchanged."""
    root, text = document.root, document.text
    try:
        parts = (text[synset.start : synset.end] for synset in map(document.synset, synset_ids))
        excerpt = f"{text[root.start : root.tag_end]}{''.join(parts)}</{root.name}>"
        expat.ParserCreate().Parse(excerpt, True)
    except (expat.ExpatError, ValueError) as error:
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
        "partOfSpeech": document.synset(ids[name]).attributes.get("partOfSpeech"),
        "relations": [{"relType": kind, "target": to} for kind, to in links if to in ids],
    }

"""Added relations as a WN-LMF 1.4 extension."""

import hashlib
from collections.abc import Callable, Sequence

from lexreview.formats.encoding import markup
from lexreview.formats.encoding.markup import attributes
from lexreview.formats.records import Addition, Lexicon
from lexreview.formats.writing.lmf_writer import both_ways, lexicon_attributes, lmf_document


def write_extension(
    base: Lexicon, additions: Sequence[Addition], written_id: Callable[[str], str] = str
) -> bytes:
    """`base` need hold no synsets. `written_id` gives a synset's id in the base's WN-LMF."""
    links: dict[str, list[str]] = {}
    for addition in additions:
        # A target must be declared even where its relation has no inverse.
        links.setdefault(written_id(addition.edge[2]), [])
        for source, kind, target in both_ways(addition.edge):
            values = {"relType": kind, "target": written_id(target), **markup.provenance(addition)}
            line = f"      <SynsetRelation{attributes(values)}/>"
            links.setdefault(written_id(source), []).append(line)
    body = []
    for synset_id, lines in sorted(links.items()):
        tag = f"    <ExternalSynset{attributes({'id': synset_id})}"
        body += [f"{tag}>", *lines, "    </ExternalSynset>"] if lines else [f"{tag}/>"]

    identity = lexicon_attributes(base)
    base_id = base.id if base.format == "lmf" else identity["id"]
    # `wn` skips a version that it already has, so other content must mean another version.
    content = hashlib.sha256("".join(body).encode()).hexdigest()[:8]
    identity |= {
        "id": f"{identity['id']}-lexreview",
        "label": f"{base.label}: accepted relations",
        "version": f"{base.version}+{content}",
    }
    return lmf_document(
        [
            f"  <LexiconExtension{attributes(identity)}>",
            f"    <Extends{attributes({'ref': base_id, 'version': base.version})}/>",
            *body,
            "  </LexiconExtension>",
        ]
    )

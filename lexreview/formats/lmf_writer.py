"""A whole lexicon as WN-LMF 1.4."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from lexreview.formats import markup
from lexreview.formats.markup import attributes, escape, filled, xml_name
from lexreview.formats.records import GAP_NOTE, FormatError, Lexicon, SynsetRecord
from ntnmodel.relations import Edge, inverse

_PROLOGUE = (
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">',
    f'<LexicalResource xmlns:dc="{markup.DC}">',
)
_CARRIED_OVER = ("url", "citation", "dc:publisher", "dc:creator", "dc:rights")
_PARTS_OF_SPEECH = frozenset("nvarstcpxu")
_TAGS = {"root": '<Tag category="form">root</Tag>', "plural": '<Tag category="number">plural</Tag>'}

_Forms = tuple[tuple[str, str], ...]
_Entry = tuple[str, str, _Forms]
"""A lemma, its part of speech, and its (`root` or `plural`, form) pairs."""


def both_ways(edge: Edge) -> list[Edge]:
    back = inverse(edge)
    return [edge, back] if back else [edge]


def lmf_document(lines: Iterable[str]) -> bytes:
    return "\n".join((*_PROLOGUE, *lines, "</LexicalResource>", "")).encode()


def lexicon_attributes(lexicon: Lexicon) -> dict[str, str]:
    known = {"dc:publisher": lexicon.metadata.get("owner", ""), **lexicon.metadata}
    return {
        "id": xml_name(lexicon.id),
        "label": lexicon.label,
        "language": lexicon.language,
        "email": known.get("email", ""),
        "license": known.get("license", ""),
        "version": lexicon.version,
        **filled({name: known.get(name, "") for name in _CARRIED_OVER}),
    }


def write_lmf(lexicon: Lexicon) -> bytes:
    """For a wordnet that came in another format. Ids are mapped to XML names."""
    names: dict[str, str] = {}
    for synset in lexicon.synsets:
        if (other := names.setdefault(xml_name(synset.id), synset.id)) != synset.id:
            raise FormatError(f"the ids {other} and {synset.id} would be one id in WN-LMF")
    identity = lexicon_attributes(lexicon)
    senses, members = _senses(lexicon, identity["id"])
    links = _links(lexicon)
    lines = [f"  <Lexicon{attributes(identity)}>"]
    for number, (entry, held) in enumerate(senses.items(), 1):
        lines += _entry(f"{identity['id']}-w{number}", entry, held)
    for synset in lexicon.synsets:
        lines += _synset(synset, {"members": " ".join(members[synset.id])}, links[synset.id])
    for gap in lexicon.gaps:
        lines += _synset(gap, {"lexicalized": "false", "note": GAP_NOTE}, [])
    return lmf_document([*lines, "  </Lexicon>"])


def _senses(lexicon: Lexicon, prefix: str) -> tuple[dict[_Entry, list[str]], dict[str, list[str]]]:
    """The Sense lines of each entry, and the sense ids of each synset."""
    senses: dict[_Entry, list[str]] = defaultdict(list)
    members: dict[str, list[str]] = defaultdict(list)
    count = 0
    for synset in lexicon.synsets:
        forms, name = _forms_by_lemma(synset, lexicon), xml_name(synset.id)
        for lemma in synset.lemmas:
            count += 1
            members[synset.id].append(f"{prefix}-s{count}")
            senses[lemma, _pos(synset), forms.get(lemma, ())].append(
                f'      <Sense id="{prefix}-s{count}" synset="{name}"/>'
            )
    return senses, members


def _forms_by_lemma(synset: SynsetRecord, lexicon: Lexicon) -> dict[str, _Forms]:
    forms: dict[str, _Forms] = {}
    for kind, texts in (("root", synset.roots), ("plural", synset.plurals)):
        for form in texts:
            owners = [lemma for lemma in synset.lemmas if (lemma, form) in lexicon.form_owners]
            for lemma in owners or _likeliest_owner(form, synset.lemmas):
                forms[lemma] = (*forms.get(lemma, ()), (kind, form))
    return forms


def _likeliest_owner(form: str, lemmas: Sequence[str]) -> list[str]:
    """A tab file gives forms to a synset, while WN-LMF wants them on a lemma."""
    letters = {letter for letter in form if not unicodedata.combining(letter)}
    return sorted(lemmas, key=lambda lemma: (-len(letters.intersection(lemma)), len(lemma)))[:1]


def _pos(synset: SynsetRecord) -> str:
    return synset.pos if synset.pos in _PARTS_OF_SPEECH else "u"


def _entry(entry_id: str, entry: _Entry, senses: list[str]) -> Iterator[str]:
    lemma, pos, forms = entry
    yield f'    <LexicalEntry id="{entry_id}">'
    yield f'      <Lemma{attributes({"writtenForm": lemma})} partOfSpeech="{pos}"/>'
    for kind, form in forms:
        yield f"      <Form{attributes({'writtenForm': form})}>{_TAGS[kind]}</Form>"
    yield from senses
    yield "    </LexicalEntry>"


def _links(lexicon: Lexicon) -> dict[str, list[str]]:
    links: dict[str, list[str]] = defaultdict(list)
    for edge in lexicon.relations:
        for source, kind, target in both_ways(edge):
            links[source].append(f'<SynsetRelation relType="{kind}" target="{xml_name(target)}"/>')
    for source, kind, target in lexicon.unknown_relations:
        values = {"relType": "other", "target": xml_name(target), "dc:type": kind}
        links[source].append(f"<SynsetRelation{attributes(values)}/>")
    return links


def _synset(synset: SynsetRecord, more: dict[str, str], links: list[str]) -> list[str]:
    values = {"ili": synset.ili, **filled({**more, "lexfile": synset.lexfile})}
    tag = f'    <Synset id="{xml_name(synset.id)}" partOfSpeech="{_pos(synset)}"'
    tag += attributes(values)
    children = [
        *(f"<Definition>{escape(text)}</Definition>" for text in synset.definitions),
        *links,
        *(f"<Example>{escape(text)}</Example>" for text in synset.examples),
    ]
    if not children:
        return [f"{tag}/>"]
    return [f"{tag}>", *(f"      {child}" for child in children), "    </Synset>"]

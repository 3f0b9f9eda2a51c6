"""WN-LMF 1.4: a whole lexicon, or added relations as an extension."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from lexreview.formats.encoding.markup import (
    DC,
    DECLARATION,
    DOCTYPE,
    attributes,
    escape,
    filled,
    provenance,
    xml_name,
)
from lexreview.formats.records import (
    GAP_NOTE,
    Addition,
    FormatError,
    Forms,
    Lexicon,
    Pronunciation,
    SenseRecord,
    SynsetRecord,
)
from lexreview.formats.vocabulary.licences import licence_address
from lexreview.formats.vocabulary.sense_links import inverse_link
from ntnmodel.relations.types import Edge, inverse

_CARRIED_OVER = ("url", "citation", "dc:publisher", "dc:creator", "dc:rights")
_PARTS_OF_SPEECH = frozenset("nvarstcpxu")
_TAGS = {"root": '<Tag category="form">root</Tag>', "plural": '<Tag category="number">plural</Tag>'}

_Entry = tuple[str, str, Forms, tuple[Pronunciation, ...]]
"""A lemma, its part of speech, its forms and its pronunciations."""
_Word = tuple[str, str]
"""A synset's id and one of its lemmas."""


def both_ways(edge: Edge) -> list[Edge]:
    back = inverse(edge)
    return [edge, back] if back else [edge]


def _document(lines: Iterable[str]) -> bytes:
    root = f'<LexicalResource xmlns:dc="{DC}">'
    whole = DECLARATION, DOCTYPE.format("1.4"), root, *lines, "</LexicalResource>", ""
    return "\n".join(whole).encode()


def _lexicon_attributes(lexicon: Lexicon) -> dict[str, str]:
    view = {"dc:publisher": lexicon.metadata.get("owner", ""), **lexicon.metadata}
    licence = view.get("license", "")
    return {
        "id": xml_name(lexicon.id),
        "label": lexicon.label,
        "language": lexicon.language,
        "email": view.get("email", ""),
        "license": licence if lexicon.format == "lmf" else licence_address(licence),
        "version": lexicon.version,
        **filled({name: view.get(name, "") for name in _CARRIED_OVER}),
    }


def write_lmf(lexicon: Lexicon) -> bytes:
    """For a wordnet that came in another format. Ids are mapped to XML names."""
    synsets = [*lexicon.synsets, *lexicon.gaps]
    names: dict[str, str] = {}
    for synset in synsets:
        if (other := names.setdefault(xml_name(synset.id), synset.id)) != synset.id:
            raise FormatError(f"the ids {other} and {synset.id} would be one id in WN-LMF")
    identity = _lexicon_attributes(lexicon)
    entries, members = _entries(lexicon, synsets, identity["id"])
    links = _links(lexicon)
    lines = [f"  <Lexicon{attributes(identity)}>"]
    for key, version in lexicon.requires:
        lines.append(f"    <Requires{attributes({'ref': key, 'version': version})}/>")
    for number, (entry, senses) in enumerate(entries.items(), 1):
        lines += _entry(f"{identity['id']}-w{number}", entry, senses)
    for synset in synsets:
        lines += _synset(synset, members[synset.id], links[synset.id])
    return _document([*lines, "  </Lexicon>"])


def write_extension(
    base: Lexicon, additions: Sequence[Addition], written_id: Callable[[str], str] = str
) -> bytes:
    """`base` need hold no synsets. `written_id` gives a synset's id in the base's WN-LMF."""
    links: dict[str, list[str]] = defaultdict(list)
    for addition in additions:
        # A target must be declared even where its relation has no inverse.
        links.setdefault(written_id(addition.edge[2]), [])
        for source, kind, target in both_ways(addition.edge):
            values = {"relType": kind, "target": written_id(target), **provenance(addition)}
            links[written_id(source)].append(f"<SynsetRelation{attributes(values)}/>")
    body = []
    for synset_id, lines in sorted(links.items()):
        body += _element("    ", "ExternalSynset", attributes({"id": synset_id}), lines)

    identity = _lexicon_attributes(base)
    base_id = base.id if base.format == "lmf" else identity["id"]
    # `wn` skips a version that it already has, so other content must mean another version.
    content = hashlib.sha256("".join(body).encode()).hexdigest()[:8]
    identity |= {
        "id": f"{identity['id']}-lexreview",
        "label": f"{base.label}: accepted relations",
        "version": f"{base.version}+{content}",
    }
    opening = f"  <LexiconExtension{attributes(identity)}>"
    extends = f"    <Extends{attributes({'ref': base_id, 'version': base.version})}/>"
    return _document([opening, extends, *body, "  </LexiconExtension>"])


def _entries(
    lexicon: Lexicon, synsets: list[SynsetRecord], prefix: str
) -> tuple[dict[_Entry, list[str]], dict[str, list[str]]]:
    """The Sense lines of each entry, and the sense ids of each synset."""
    senses = [(synset, sense) for synset in synsets for sense in synset.all_senses()]
    ids: dict[_Word, str] = {}
    for number, (synset, sense) in enumerate(senses, 1):
        ids.setdefault((synset.id, sense.lemma), f"{prefix}-s{number}")
    links = _sense_links(lexicon, ids)
    entries: dict[_Entry, list[str]] = defaultdict(list)
    members: dict[str, list[str]] = defaultdict(list)
    for number, (synset, sense) in enumerate(senses, 1):
        sense_id = f"{prefix}-s{number}"
        members[synset.id].append(sense_id)
        entry = sense.lemma, _pos(synset), sense.forms, sense.pronunciations
        entries[entry] += _sense(sense_id, sense, synset, links.get(sense_id, []))
    return entries, members


def _sense_links(lexicon: Lexicon, ids: Mapping[_Word, str]) -> dict[str, list[str]]:
    links: dict[str, list[str]] = defaultdict(list)
    for stored in lexicon.sense_relations:
        for link in filter(None, (stored, inverse_link(stored))):
            word = link.target, link.target_lemma
            target = ids[word] if link.target_lemma else xml_name(link.target)
            line = _relation("SenseRelation", link.type, target, link.subtype)
            links[ids[link.source, link.source_lemma]].append(line)
    return links


def _links(lexicon: Lexicon) -> dict[str, list[str]]:
    links: dict[str, list[str]] = defaultdict(list)
    for edge in lexicon.stated_relations():
        for source, kind, target in both_ways(edge):
            for subtype in lexicon.subtypes.get(edge, ("",)):
                links[source].append(_relation("SynsetRelation", kind, xml_name(target), subtype))
    for source, kind, target in lexicon.unknown_relations:
        links[source].append(_relation("SynsetRelation", "other", xml_name(target), kind))
    return links


def _relation(name: str, kind: str, target: str, subtype: str) -> str:
    more = attributes({"dc:type": subtype}) if subtype else ""
    return f'<{name} relType="{kind}" target="{target}"{more}/>'


def _pos(synset: SynsetRecord) -> str:
    return synset.pos if synset.pos in _PARTS_OF_SPEECH else "u"


def _element(indent: str, name: str, written_attributes: str, children: list[str]) -> list[str]:
    tag = f"{indent}<{name}{written_attributes}"
    if not children:
        return [f"{tag}/>"]
    return [f"{tag}>", *(f"{indent}  {child}" for child in children), f"{indent}</{name}>"]


def _entry(entry_id: str, entry: _Entry, senses: list[str]) -> Iterator[str]:
    lemma, pos, forms, pronunciations = entry
    yield f'    <LexicalEntry id="{entry_id}">'
    values = f'{attributes({"writtenForm": lemma})} partOfSpeech="{pos}"'
    yield from _element("      ", "Lemma", values, list(map(_pronunciation, pronunciations)))
    for kind, form in forms:
        yield f"      <Form{attributes({'writtenForm': form})}>{_TAGS.get(kind, '')}</Form>"
    yield from senses
    yield "    </LexicalEntry>"


def _pronunciation(each: Pronunciation) -> str:
    values = filled({"variety": each.variety, "notation": each.notation, "audio": each.audio})
    return f"<Pronunciation{attributes(values)}>{escape(each.text)}</Pronunciation>"


def _sense(sense_id: str, sense: SenseRecord, synset: SynsetRecord, links: list[str]) -> list[str]:
    values = f' id="{sense_id}" synset="{xml_name(synset.id)}"'
    if sense.identifier:
        values += attributes({"dc:identifier": sense.identifier})
    if not sense.is_lexicalized or synset.is_gap:
        values += ' lexicalized="false"'
    counts = (f"<Count>{count}</Count>" for count in sense.counts)
    return _element("      ", "Sense", values, [*links, *counts])


def _synset(synset: SynsetRecord, members: list[str], links: list[str]) -> list[str]:
    more = {"lexicalized": "false", "note": GAP_NOTE} if synset.is_gap else {}
    more |= filled({"members": " ".join(members), "lexfile": synset.lexfile})
    values = f' id="{xml_name(synset.id)}" partOfSpeech="{_pos(synset)}"'
    children = [
        *_texts("Definition", synset.definitions, synset),
        *links,
        *_texts("Example", synset.examples, synset),
    ]
    return _element("    ", "Synset", values + attributes({"ili": synset.ili, **more}), children)


def _texts(name: str, own: list[str], synset: SynsetRecord) -> Iterator[str]:
    for text in own:
        yield f"<{name}>{escape(text)}</{name}>"
    for kind, language, text in synset.foreign_texts:
        if kind == name.lower():
            yield f"<{name}{attributes({'language': language})}>{escape(text)}</{name}>"

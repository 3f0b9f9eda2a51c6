"""A lexicon extension laid on top of its base."""

from collections.abc import Iterable, Mapping

from lexreview.formats.encoding.markup import xml_name
from lexreview.formats.reading import checks, gaps
from lexreview.formats.records import FormatError, Lexicon, SynsetRecord, princeton_key
from lexreview.formats.vocabulary.sense_links import canonical_link, settle_sense_relations
from ntnmodel.relations.types import Edge, canonical


def restore_ids(lexicon: Lexicon, view: Iterable[str]) -> None:
    """Give back their first ids to synsets whose ids an export mapped to XML names."""
    present = {synset.id for synset in _all_synsets(lexicon)}
    first = {xml_name(synset_id): synset_id for synset_id in set(view) - present}
    rename_synsets(lexicon, {name: first[name] for name in present & first.keys()})


def rename_synsets(lexicon: Lexicon, names: Mapping[str, str]) -> None:
    if not names:
        return

    def name(key: str) -> str:
        return names.get(key, key)

    def renamed(edge: Edge) -> Edge:
        return canonical(name(edge[0]), edge[1], name(edge[2]))

    for synset in _all_synsets(lexicon):
        synset.id = name(synset.id)
    lexicon.relations = list(map(renamed, lexicon.relations))
    lexicon.gap_relations = list(map(renamed, lexicon.gap_relations))
    lexicon.unknown_relations = list(map(renamed, lexicon.unknown_relations))
    lexicon.over_gaps = set(map(renamed, lexicon.over_gaps))
    lexicon.subtypes = {renamed(edge): each for edge, each in lexicon.subtypes.items()}
    lexicon.sense_relations = [
        canonical_link(link._replace(source=name(link.source), target=name(link.target)))
        for link in lexicon.sense_relations
    ]
    lexicon.external_sense_relations = [
        (sense, kind, name(target), subtype, line)
        for sense, kind, target, subtype, line in lexicon.external_sense_relations
    ]


def _all_synsets(lexicon: Lexicon) -> list[SynsetRecord]:
    return [*lexicon.synsets, *lexicon.gaps, *lexicon.external]


def apply_extension(base: Lexicon, extension: Lexicon) -> None:
    """Add the extension's synsets, words and relations to `base`, and its findings too."""
    gaps.bring_gaps_back(base)
    gaps.bring_gaps_back(extension)
    synsets = {synset.id: synset for synset in base.synsets}
    restore_ids(extension, synsets)
    # An extension of a tab file may name a satellite as that file does.
    lacking = {synset.id for synset in extension.external} - synsets.keys()
    respelled = {key: princeton_key(key) for key in lacking if princeton_key(key) in synsets}
    rename_synsets(extension, respelled)
    for finding in extension.findings:
        base.report(finding.code, f"{extension.id}: {finding.message}", finding.line)
    _spell_senses(base, extension)
    for synset in extension.synsets:
        if synsets.setdefault(synset.id, synset) is not synset:
            raise FormatError(f"the synset id {synset.id} of {extension.id} is also in {base.id}")
    base.synsets = list(synsets.values())
    for addition in extension.external:
        if addition.id in synsets:
            _extend(synsets[addition.id], addition)
        else:
            base.report("dangling_target", f"{extension.id}: {base.id} has no {addition.id}")
    base.entries |= extension.entries

    usable = (edge for edge in extension.relations if edge[0] in synsets and edge[2] in synsets)
    base.relations = list(dict.fromkeys([*base.relations, *usable]))
    for edge, names in extension.subtypes.items():
        base.subtypes[edge] = list(dict.fromkeys([*base.subtypes.get(edge, ()), *names]))
    if extension.external_sense_relations:
        settle_sense_relations(base, extension.external_sense_relations, base.synsets)
    checks.check_extended(base, extension)
    gaps.set_gaps_aside(base)
    gaps.set_gaps_aside(extension)


def _spell_senses(base: Lexicon, extension: Lexicon) -> None:
    """A sense of an ExternalLexicalEntry has the lemma and forms of the base's entry."""
    if not (entries := {entry for entry, _ in extension.external_senses}):
        return
    for entry in sorted(entries - base.entries.keys()):
        base.report("dangling_sense", f"{extension.id}: {base.id} has no entry {entry}")
    forms = {sense.entry: sense.forms for synset in base.synsets for sense in synset.senses}
    for synset in _all_synsets(extension):
        for sense in synset.senses:
            if sense.entry in entries and not sense.lemma:
                sense.lemma = base.entries.get(sense.entry, "")
                sense.forms = (*forms.get(sense.entry, ()), *sense.forms)
        synset.set_senses([sense for sense in synset.senses if sense.lemma])


def _extend(synset: SynsetRecord, addition: SynsetRecord) -> None:
    senses = synset.all_senses()
    synset.set_senses(senses + [sense for sense in addition.senses if sense not in senses])
    synset.is_gap &= not addition.lemmas
    synset.foreign_texts = tuple(dict.fromkeys(synset.foreign_texts + addition.foreign_texts))
    for name in ("definitions", "examples"):
        texts = getattr(synset, name)
        texts += [text for text in getattr(addition, name) if text not in texts]

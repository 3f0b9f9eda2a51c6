"""A lexicon extension laid on top of its base."""

from collections.abc import Iterable

from lexreview.formats import checks
from lexreview.formats.markup import xml_name
from lexreview.formats.records import FormatError, Lexicon, SynsetRecord
from ntnmodel.relations import canonical


def restore_ids(lexicon: Lexicon, known: Iterable[str]) -> None:
    """Give back their first ids to synsets whose ids an export mapped to XML names."""
    synsets = [*lexicon.synsets, *lexicon.external]
    present = {synset.id for synset in synsets}
    first = {xml_name(synset_id): synset_id for synset_id in set(known) - present}
    if not present & first.keys():
        return
    for synset in synsets:
        synset.id = first.get(synset.id, synset.id)
    lexicon.relations = [
        canonical(first.get(source, source), kind, first.get(target, target))
        for source, kind, target in lexicon.relations
    ]


def apply_extension(base: Lexicon, extension: Lexicon) -> None:
    """Add the extension's synsets, words and relations to `base`, and its findings too."""
    synsets = {synset.id: synset for synset in base.synsets}
    restore_ids(extension, synsets)
    for synset in extension.synsets:
        if synsets.setdefault(synset.id, synset) is not synset:
            raise FormatError(f"the synset id {synset.id} of {extension.id} is also in {base.id}")
    base.synsets = list(synsets.values())

    for finding in extension.findings:
        base.report(finding.code, f"{extension.id}: {finding.message}", finding.line)
    for addition in extension.external:
        if addition.id in synsets:
            _extend(synsets[addition.id], addition)
        else:
            base.report("dangling_target", f"{extension.id}: {base.id} has no {addition.id}")
    for entry_id, synset_id in extension.external_senses:
        if synset_id in synsets and entry_id in base.entries:
            _extend(synsets[synset_id], SynsetRecord("", "", lemmas=[base.entries[entry_id]]))
        else:
            base.report("dangling_sense", f"{extension.id}: {base.id} has no entry {entry_id}")
    base.entries |= extension.entries

    usable = (edge for edge in extension.relations if edge[0] in synsets and edge[2] in synsets)
    base.relations = list(dict.fromkeys([*base.relations, *usable]))
    checks.check_new_cycles(base, extension.id)


def _extend(synset: SynsetRecord, addition: SynsetRecord) -> None:
    for name in ("lemmas", "roots", "plurals", "definitions", "examples"):
        texts = getattr(synset, name)
        texts += [text for text in getattr(addition, name) if text not in texts]

"""A lexicon's parts as the XML lists them, and how their references are followed."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lexreview.formats.reading import checks, gaps
from lexreview.formats.records import Forms, Lexicon, SenseRecord, SynsetRecord, WrittenSenseLink
from lexreview.formats.vocabulary.sense_links import settle_sense_relations
from ntnmodel.relations.types import canonical


@dataclass(slots=True)
class Entry:
    id: str
    external: bool = False
    lemma: str = ""
    pos: str = ""
    forms: Forms = ()
    is_ruled_out: bool = False


@dataclass
class Draft:
    lexicon: Lexicon
    line: int
    is_extension: bool = False
    senses: list[tuple[SenseRecord, Entry, str, int]] = field(default_factory=list)
    """(sense, entry, synset id, line)."""
    sense_relations: list[WrittenSenseLink] = field(default_factory=list)
    relations: list[checks.Written] = field(default_factory=list)
    others: list[tuple[checks.Written, str]] = field(default_factory=list)
    """The relations of the type `other`, each with its `dc:type`."""
    members: dict[str, str] = field(default_factory=dict)
    princeton: dict[str, str] = field(default_factory=dict)
    noted_gaps: set[str] = field(default_factory=set)


def follow_references(draft: Draft) -> None:
    lexicon = draft.lexicon
    synsets = {synset.id: synset for synset in (*lexicon.external, *lexicon.synsets)}
    _place_senses(draft, synsets)
    if draft.is_extension:
        lexicon.external_sense_relations = draft.sense_relations
    else:
        settle_sense_relations(lexicon, draft.sense_relations, lexicon.synsets)
    checks.settle_relations(lexicon, [*draft.relations, *_others(draft)], synsets)
    gaps.set_gaps_aside(lexicon)
    checks.check_synsets(lexicon)


def _place_senses(draft: Draft, synsets: dict[str, SynsetRecord]) -> None:
    lexicon = draft.lexicon
    held: dict[str, list[SenseRecord]] = {}
    for sense, entry, synset_id, line in draft.senses:
        if (synset := synsets.get(synset_id)) is None:
            message = f"the sense {sense.id} of {entry.lemma} names {synset_id}, which is not here"
            lexicon.report("dangling_sense", message, line)
            continue
        sense.lemma, sense.forms, synset.pos = entry.lemma, entry.forms, synset.pos or entry.pos
        held.setdefault(synset_id, []).append(sense)
        if entry.external:
            lexicon.external_senses.append((entry.id, synset_id))
    for synset_id, senses in held.items():
        if members := draft.members.get(synset_id):
            _sort(senses, members.split())
        # A maintainer who gives a word to a gap of our export need not also clear our mark.
        synsets[synset_id].is_gap &= synset_id not in draft.noted_gaps
        gaps.give_senses(synsets[synset_id], senses)


def _sort(senses: list[SenseRecord], members: list[str]) -> None:
    # `members` lists sense ids in OMW's files, and entry ids in Open English WordNet's.
    place = {member: index for index, member in enumerate(members)}
    senses.sort(key=lambda sense: place.get(sense.id, place.get(sense.entry, len(place))))


def _others(draft: Draft) -> Iterator[checks.Written]:
    """Two of different `dc:type` between the same synsets are one relation with two subtypes."""
    subtypes: dict[tuple[str, str], dict[str, None]] = {}
    for written, subtype in draft.others:
        seen = subtypes.setdefault((written[0], written[2]), {})
        if not seen or subtype in seen:
            yield written
        seen[subtype] = None
    for (source, target), seen in subtypes.items():
        if names := [name for name in seen if name]:
            draft.lexicon.subtypes[canonical(source, "other", target)] = names

"""The senses of a wordnet's current release, and the relations between them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import QuerySet

from lexreview.db.prepared import prepared
from lexreview.formats.records import SenseLink
from lexreview.formats.vocabulary.sense_links import inverse_link
from lexreview.wordnets.models import Sense, SenseRelation, Wordnet
from ntnmodel.relations.types import Edge, canonical


class SeenRelation(NamedTuple):
    """A sense relation as one of its two synsets sees it."""

    lemma: str
    """This synset's; empty where a sense aims at the whole of it."""
    type: str
    other: str
    """The id of the synset at the other end."""
    other_lemma: str
    """Empty where the relation aims at the whole of that synset."""
    subtype: str
    """The `dc:type` of an `other`."""
    is_incoming: bool
    """It has no name from this end, so it reads from the other end to this one."""


def senses_of(wordnet: Wordnet, keys: Iterable[str]) -> dict[str, list[Sense]]:
    """Each synset's senses, in the file's order."""
    senses = defaultdict(list)
    rows = Sense.objects.filter(release=wordnet.release_id, synset__among=set(keys))
    for sense in sorted(rows, key=lambda sense: sense.position):
        senses[sense.synset].append(sense)
    return senses


def sense_relations_of(wordnet: Wordnet, synset_key: str) -> list[SeenRelation]:
    return sense_relations_by_synset(wordnet, [synset_key])[synset_key]


def sense_relations_by_synset(
    wordnet: Wordnet, keys: Iterable[str]
) -> dict[str, list[SeenRelation]]:
    seen: dict[str, list[SeenRelation]] = {key: [] for key in keys}
    for link in map(SenseLink._make, _leaving(wordnet.release_id, set(seen))):
        seen[link.source].append(SeenRelation(*link[1:], False))
    for link in map(SenseLink._make, _arriving(wordnet.release_id, set(seen))):
        seen[link.target].append(_from_target(link))
    return {key: sorted(relations) for key, relations in seen.items()}


def stated_between_senses(wordnet: Wordnet, keys: Iterable[str]) -> set[Edge]:
    """As canonical synset edges, what the file states from words of these synsets."""
    rows = map(SenseLink._make, _leaving(wordnet.release_id, keys))
    # One `other` says nothing of another.
    return {canonical(row.source, row.type, row.target) for row in rows if row.type != "other"}


def _from_target(link: SenseLink) -> SeenRelation:
    if back := inverse_link(link):
        return SeenRelation(*back[1:], False)
    return SeenRelation(
        link.target_lemma, link.type, link.source, link.source_lemma, link.subtype, True
    )


@prepared
def _leaving(release: int | None, keys: Iterable[str]) -> QuerySet[SenseRelation, Any]:
    rows = SenseRelation.objects.filter(release=release, source__among=keys)
    return rows.values_list(*SenseLink._fields)


@prepared
def _arriving(release: int | None, keys: Iterable[str]) -> QuerySet[SenseRelation, Any]:
    rows = SenseRelation.objects.filter(release=release, target__among=keys)
    return rows.values_list(*SenseLink._fields)

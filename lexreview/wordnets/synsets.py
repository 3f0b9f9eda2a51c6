"""Looking synsets up in a wordnet's current release."""

from collections.abc import Iterable

from django.db.models import QuerySet

from lexreview.db.prepared import prepared
from lexreview.formats.records import princeton_key
from lexreview.wordnets.models import Relation, Synset, Wordnet
from ntnmodel.relations.types import Edge


def synsets_of(wordnet: Wordnet) -> QuerySet[Synset]:
    return Synset.objects.filter(release=wordnet.release_id)


def fetch_synsets(wordnet: Wordnet, keys: Iterable[str]) -> dict[str, Synset]:
    return {synset.key: synset for synset in _with_keys(wordnet.release_id, set(keys))}


def own_ids(wordnet: Wordnet, written: Iterable[str]) -> dict[str, str]:
    """The wordnet's id for each that a person wrote. OMW has `-a` where Princeton has `-s`."""
    ids = {key: key for key in written}
    respelled = {key: princeton_key(key) for key in ids if key.endswith("-s")}
    present = parts_of_speech(wordnet, [*respelled, *respelled.values()]) if respelled else {}
    return ids | {s: a for s, a in respelled.items() if a in present and s not in present}


def fetch_concepts(wordnet: Wordnet, concepts: Iterable[str]) -> dict[str, Synset]:
    wanted = set(concepts) - {""}
    found = _with_concepts(wordnet.release_id, wanted) if wanted else []
    return {synset.concept: synset for synset in found}


def subtypes_of(wordnet: Wordnet, edges: Iterable[Edge]) -> dict[Edge, list[str]]:
    """The `dc:type`s that the file gives to those of the relations that are of the type `other`."""
    if not (others := {edge for edge in edges if edge[1] == "other"}):
        return {}
    rows = Relation.objects.filter(release=wordnet.release_id, subtypes__isnull=False)
    rows = rows.filter(source__among={edge[0] for edge in others})
    found = {(row.source, row.type, row.target): row.subtypes or [] for row in rows}
    return {edge: found[edge] for edge in others & found.keys()}


def parts_of_speech(wordnet: Wordnet, keys: Iterable[str]) -> dict[str, str]:
    return dict(_parts_of_speech(wordnet.release_id, set(keys)))


@prepared
def _parts_of_speech(release: int | None, keys: Iterable[str]) -> QuerySet[Synset, tuple[str, str]]:
    return Synset.objects.filter(release=release, key__among=keys).values_list("key", "pos")


@prepared
def _with_keys(release: int | None, keys: Iterable[str]) -> QuerySet[Synset]:
    return Synset.objects.filter(release=release, key__among=keys)


@prepared
def _with_concepts(release: int | None, concepts: Iterable[str]) -> QuerySet[Synset]:
    return Synset.objects.filter(release=release, concept__among=concepts)

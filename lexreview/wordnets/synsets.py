"""Looking synsets up in a wordnet's current release."""

from collections.abc import Iterable

from django.db.models import QuerySet

from lexreview.prepared import prepared
from lexreview.wordnets.models import Synset, Wordnet


def synsets_of(wordnet: Wordnet) -> QuerySet[Synset]:
    return Synset.objects.filter(release=wordnet.release_id)


def fetch_synsets(wordnet: Wordnet, keys: Iterable[str]) -> dict[str, Synset]:
    return {synset.key: synset for synset in _with_keys(wordnet.release_id, set(keys))}


def fetch_concepts(wordnet: Wordnet, concepts: Iterable[str]) -> dict[str, Synset]:
    wanted = set(concepts) - {""}
    found = _with_concepts(wordnet.release_id, wanted) if wanted else []
    return {synset.concept: synset for synset in found}


def parts_of_speech(wordnet: Wordnet, keys: Iterable[str]) -> dict[str, str]:
    return dict(synsets_of(wordnet).filter(key__among=set(keys)).values_list("key", "pos"))


@prepared
def _with_keys(release: int | None, keys: Iterable[str]) -> QuerySet[Synset]:
    return Synset.objects.filter(release=release, key__among=keys)


@prepared
def _with_concepts(release: int | None, concepts: Iterable[str]) -> QuerySet[Synset]:
    return Synset.objects.filter(release=release, concept__among=concepts)

"""Looking synsets up in a wordnet's current release."""

from collections.abc import Iterable

from django.db.models import QuerySet

from lexreview.wordnets.models import Synset, Wordnet


def synsets_of(wordnet: Wordnet) -> QuerySet[Synset]:
    return Synset.objects.filter(release=wordnet.release_id)


def fetch_synsets(wordnet: Wordnet, keys: Iterable[str]) -> dict[str, Synset]:
    return {synset.key: synset for synset in synsets_of(wordnet).filter(key__among=set(keys))}


def parts_of_speech(wordnet: Wordnet, keys: Iterable[str]) -> dict[str, str]:
    return dict(synsets_of(wordnet).filter(key__among=set(keys)).values_list("key", "pos"))

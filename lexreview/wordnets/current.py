"""The wordnets as they are now."""

from django.db.models import QuerySet

from lexreview.db.prepared import prepared
from lexreview.wordnets.models import Wordnet


@prepared
def _rows() -> QuerySet[Wordnet]:
    return Wordnet.objects.order_by("language", "pk")


def all_wordnets() -> dict[int, Wordnet]:
    """By id, each with its reference, and whether or not an import has been published."""
    wordnets = {wordnet.pk: wordnet for wordnet in _rows()}
    for wordnet in wordnets.values():
        if wordnet.reference_id:
            wordnet.reference = wordnets[wordnet.reference_id]
    return wordnets


def live_wordnets() -> dict[str, Wordnet]:
    """By key, in the order of their language codes."""
    return {wordnet.key: wordnet for wordnet in all_wordnets().values() if wordnet.release_id}

"""The lock per wordnet, under which verdicts, holds, imports and batches take effect."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from lexreview.review.models import Batch
from lexreview.wordnets.models import Wordnet


@contextmanager
def locked(wordnet: Wordnet) -> Iterator[Wordnet]:
    """A transaction that holds the lock, and the wordnet as it is now. Take several by id order.

    SQLite ignores FOR UPDATE; its IMMEDIATE transactions lock the whole database.
    """
    with transaction.atomic():
        rows = Wordnet.objects.select_for_update(no_key=True, of=["self"])
        yield rows.select_related("reference").get(pk=wordnet.pk)


def as_it_is_now(wordnet: Wordnet) -> Wordnet:
    """Without the lock, for work that changes nothing that others can see."""
    return Wordnet.objects.select_related("reference").get(pk=wordnet.pk)


def live_batch(wordnet: Wordnet) -> Batch | None:
    """The batch published last for the current release: an older release's ids may mislead."""
    batches = Batch.objects.filter(wordnet=wordnet, release=wordnet.release_id)
    return batches.exclude(published_at=None).order_by("-published_at", "-pk").first()

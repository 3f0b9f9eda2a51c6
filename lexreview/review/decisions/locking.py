"""The lock per wordnet, under which verdicts, holds, imports and batches take effect."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from lexreview.db.prepared import prepared
from lexreview.review.models import Batch
from lexreview.wordnets.current import all_wordnets
from lexreview.wordnets.models import Wordnet


@contextmanager
def locked(wordnet: Wordnet) -> Iterator[Wordnet]:
    """A transaction that holds the lock, and the wordnet as it is now. Take several by id order.

    SQLite ignores FOR UPDATE; its IMMEDIATE transactions lock the whole database.
    """
    with transaction.atomic():
        _lock(wordnet.pk)
        yield as_it_is_now(wordnet)


@prepared
def _lock(pk: int) -> QuerySet[Wordnet, tuple[int]]:
    return Wordnet.objects.select_for_update(no_key=True).filter(pk=pk).values_list("pk")


def as_it_is_now(wordnet: Wordnet) -> Wordnet:
    """Without the lock, for work that changes nothing that others can see."""
    return all_wordnets()[wordnet.pk]


@prepared
def published_batches(wordnet: Wordnet) -> QuerySet[Batch]:
    """The latest first."""
    batches = Batch.objects.filter(wordnet=wordnet).exclude(turn=None)
    return batches.order_by("-turn")


def live_batch(wordnet: Wordnet) -> Batch | None:
    """The batch published last for the current release: an older release's ids may mislead."""
    return next((b for b in published_batches(wordnet) if b.release_id == wordnet.release_id), None)


def make_live(batch: Batch) -> None:
    """The caller holds the lock."""
    latest = next(iter(published_batches(batch.wordnet)), Batch(turn=0))
    batch.turn, batch.published_at = (latest.turn or 0) + 1, timezone.now()
    batch.save(update_fields=["turn", "published_at"])

"""Importing releases, and what a new one means for the verdicts already given."""

from collections.abc import Sequence
from contextlib import ExitStack

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.formats.records import Lexicon
from lexreview.jobs.context import JobContext
from lexreview.review.decisions import recompute_decisions
from lexreview.review.locking import locked
from lexreview.wordnets.importing import publish_release, stage_release
from lexreview.wordnets.models import Release, Wordnet


def import_lexicons(
    user: User | None,
    lexicons: Sequence[Lexicon],
    context: JobContext,
    original: str = "",
) -> list[Release]:
    """Import the lexicons of one file together, and return the releases that are new.

    `original` names the file's unpacked bytes in Django's storage.
    """
    require_admin(user)
    current = set(Wordnet.objects.values_list("key", "release__checksum"))
    releases = [
        stage_release(user, lexicon, original, context.progress)
        for lexicon in lexicons
        if (lexicon.id, lexicon.digest) not in current
    ]
    with ExitStack() as locks:
        # All of them: a reference's new release changes what the others inherit.
        wordnets = {w.pk: locks.enter_context(locked(w)) for w in Wordnet.objects.order_by("pk")}
        context.confirm()
        for release in releases:
            publish_release(user, wordnets[release.wordnet_id], release)
        imported = {release.wordnet_id for release in releases}
        for wordnet in Wordnet.objects.reviewed().select_related("reference"):
            if imported & {wordnet.pk, wordnet.reference_id}:
                recompute_decisions(wordnet)
    return releases

"""Putting cards off for a while, for one person alone."""

import uuid
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.utils import timezone

from lexreview.accounts.models import User
from lexreview.review.decisions.locking import locked
from lexreview.review.models import Skip
from lexreview.review.verdicts.actions import note_action, was_carried_out
from lexreview.review.verdicts.entries import check_note
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Wordnet

SKIP_TIME = timedelta(hours=12)


def skip_candidates(
    user: User,
    wordnet: Wordnet,
    keys: Sequence[str],
    action: uuid.UUID | None = None,
    note: str = "",
) -> None:
    """An action of its own, which can be undone. The note is kept with the first key."""
    require_role(user, wordnet)
    check_note(note)
    action, content = action or uuid.uuid4(), [wordnet.key, "skip", sorted(keys), note]
    with locked(wordnet):
        if keys and not was_carried_out(user, action, content):
            note_action(user, wordnet, action, content)
            put_off(user, wordnet, keys, action, note)


def put_off(
    user: User, wordnet: Wordnet, keys: Iterable[str], action: uuid.UUID, note: str = ""
) -> None:
    """As a part of `action`."""
    own, until = {"wordnet": wordnet, "user": user}, timezone.now() + SKIP_TIME
    Skip.objects.filter(**own, note="", expires_at__lte=timezone.now()).delete()
    Skip.objects.bulk_create(
        Skip(**own, key=key, action=action, note="" if place else note, expires_at=until)
        for place, key in enumerate(dict.fromkeys(keys))
    )


def clear_skips(user: User, wordnet: Wordnet) -> None:
    """Their notes stay, for when the cards return."""
    wordnet.skips.filter(user=user).update(expires_at=timezone.now() - SKIP_TIME)

"""Saying that a synset rightly has no parent, or is no candidate's target."""

import uuid

from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.review import statuses
from lexreview.review.choices import MarkKind
from lexreview.review.entries import require_synset
from lexreview.review.known import known_relations
from lexreview.review.locking import live_batch, locked
from lexreview.review.models import Mark
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Role, Wordnet
from lexreview.wordnets.synsets import fetch_synsets


def mark_synset(
    user: User, wordnet: Wordnet, kind: MarkKind, synset: str, action: uuid.UUID | None = None
) -> Mark:
    require_role(user, wordnet)
    with locked(wordnet) as current:
        require_synset(current, fetch_synsets(current, [synset]), synset)
        if kind == MarkKind.PARENTLESS and known_relations(current).graph.parents(synset):
            raise Refusal(_("This synset already has a parent."))
        mark, _created = current.marks.get_or_create(
            kind=kind,
            synset=synset,
            withdrawn_at=None,
            defaults={"user": user, "action": action or uuid.uuid4()},
        )
        _apply(current, mark)
    return mark


def withdraw_mark(user: User, mark: Mark) -> None:
    is_own = mark.user_id == user.pk
    require_role(user, mark.wordnet, Role.LEXICOGRAPHER if is_own else Role.ADJUDICATOR)
    with locked(mark.wordnet) as current:
        current.marks.filter(pk=mark.pk, withdrawn_at=None).update(withdrawn_at=timezone.now())
        _apply(current, mark)


def _apply(wordnet: Wordnet, mark: Mark) -> None:
    wordnet.revision += 1
    wordnet.save(update_fields=["revision"])
    if batch := live_batch(wordnet):
        lines = statuses.lines_at(batch, [mark.synset])
        statuses.refresh_statuses(batch, known_relations(wordnet), lines)

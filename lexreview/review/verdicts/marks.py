"""Saying that a synset rightly has no parent, or is no candidate's target."""

import uuid
from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.review.choices import MarkKind, MarkState
from lexreview.review.decisions import statuses
from lexreview.review.decisions.locking import live_batch, locked
from lexreview.review.decisions.standing_marks import standing_marks, statements
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Mark
from lexreview.review.verdicts.actions import note_action, was_carried_out
from lexreview.review.verdicts.entries import check_note, require_synset
from lexreview.review.verdicts.recording import require_reviewable
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Role, Wordnet
from lexreview.wordnets.synsets import fetch_synsets


def mark_synset(
    user: User,
    wordnet: Wordnet,
    kind: MarkKind,
    synset: str,
    action: uuid.UUID | None = None,
    *,
    note: str = "",
    card: str = "",
    seen_release: int | None = None,
) -> Mark:
    """The person's own mark. It closes candidates once the wordnet's quorum has given it."""
    require_role(user, wordnet)
    check_note(note)
    action, content = action or uuid.uuid4(), [wordnet.key, kind, synset, note]
    with locked(wordnet) as current:
        earlier = current.marks.filter(user=user, action=action).first()
        if was_carried_out(user, action, content) and earlier:
            return earlier
        require_reviewable(current, seen_release or wordnet.release_id)
        require_synset(current, fetch_synsets(current, [synset]), synset)
        if kind == MarkKind.PARENTLESS and view_of(current).graph.parents(synset):
            raise Refusal(_("This synset already has a parent."))
        said = {"user": user, "kind": kind, "synset": synset}
        if not (mark := standing_marks(current).filter(**said).first()):
            note_action(user, current, action, content, card)
            mark = current.marks.create(**said, first_id=synset, note=note, action=action)
            _apply(current, mark)
    return mark


def withdraw_mark(user: User, mark: Mark) -> None:
    is_own = mark.user_id == user.pk
    require_role(user, mark.wordnet, Role.LEXICOGRAPHER if is_own else Role.ADJUDICATOR)
    with locked(mark.wordnet) as current:
        current.marks.filter(pk=mark.pk, withdrawn_at=None).update(withdrawn_at=timezone.now())
        mark.refresh_from_db()
        _apply(current, mark)


def _apply(wordnet: Wordnet, mark: Mark) -> None:
    wordnet.revision += 1
    wordnet.save(update_fields=["revision"])
    if batch := live_batch(wordnet):
        lines = statuses.at_synsets(batch, [mark.synset])
        statuses.refresh_statuses(wordnet, batch, view_of(wordnet), lines)


def visible_marks(user: User, wordnet: Wordnet) -> QuerySet[Mark]:
    """Those not withdrawn. As with verdicts, others' are hidden while they need a second."""
    marks = wordnet.marks.filter(withdrawn_at=None)
    waiting = [said for said, state in statements(wordnet).items() if state == MarkState.PENDING]
    for kind in MarkKind if waiting else ():
        synsets = [synset for said, synset in waiting if said == kind]
        hidden = standing_marks(wordnet).filter(kind=kind, synset__among=synsets)
        marks = marks.exclude(pk__in=hidden.exclude(user=user))
    return marks


def states_of(wordnet: Wordnet, marks: Iterable[Mark]) -> list[MarkState]:
    """Of marks that are not withdrawn."""
    marks = list(marks)
    states = statements(wordnet, {mark.synset for mark in marks})
    return [MarkState.HELD if mark.lost else states[mark.kind, mark.synset] for mark in marks]

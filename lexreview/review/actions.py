"""An action is what one key press did: some verdicts, or a mark. It is undone as one."""

import uuid

from django.db import transaction
from django.db.models import QuerySet

from lexreview.accounts.models import User
from lexreview.prepared import prepared
from lexreview.review.marks import withdraw_mark
from lexreview.review.models import Mark, Verdict
from lexreview.review.verdicts import undo_verdicts, verdicts_of_action
from lexreview.wordnets.models import Wordnet


def last_action(user: User, wordnet: Wordnet) -> Verdict | Mark | None:
    """The person's latest verdict or mark in the wordnet that still stands."""
    latest: list[Verdict | Mark] = [*_last_mark(user, wordnet), *_last_verdict(user, wordnet)]
    return max(latest, key=lambda done: done.created_at, default=None)


@prepared
def _last_verdict(user: User, wordnet: Wordnet) -> QuerySet[Verdict]:
    return Verdict.objects.standing().filter(user=user, wordnet=wordnet).order_by("-pk")[:1]


@prepared
def _last_mark(user: User, wordnet: Wordnet) -> QuerySet[Mark]:
    return Mark.objects.filter(user=user, wordnet=wordnet, withdrawn_at=None).order_by("-pk")[:1]


def size_of_action(user: User, action: uuid.UUID) -> int:
    """How many verdicts it gave."""
    return len(_verdict_ids(user, action))


@prepared
def _verdict_ids(user: User, action: uuid.UUID) -> QuerySet[Verdict, tuple[int]]:
    return verdicts_of_action(user, action).values_list("pk")


@transaction.atomic
def undo_action(user: User, wordnet: Wordnet, action: uuid.UUID) -> list[Verdict | Mark]:
    """Undo what still stands of the person's own action, and return that."""
    verdicts = undo_verdicts(user, wordnet, verdicts_of_action(user, action))
    marks = list(wordnet.marks.filter(user=user, action=action, withdrawn_at=None))
    for mark in marks:
        withdraw_mark(user, mark)
    return [*verdicts, *marks]

"""What still stands of an action."""

import uuid
from dataclasses import dataclass

from django.db.models import QuerySet

from lexreview.accounts.models import User
from lexreview.prepared import prepared
from lexreview.review.actions import verdicts_of_action
from lexreview.review.models import Action, Mark, Skip, Verdict
from lexreview.wordnets.models import Wordnet


@dataclass(frozen=True)
class Remains:
    part: Verdict | Mark | Skip
    """The one that tells best what was done."""
    others: int = 0
    """Further verdicts."""


def is_saved(user: User, action: uuid.UUID) -> bool:
    """Whether it was ever carried out, even if it has been undone."""
    return bool(_saved(user, action))


@prepared
def _saved(user: User, key: uuid.UUID) -> QuerySet[Action, tuple[int]]:
    return Action.objects.filter(user=user, key=key).values_list("pk")


def remains_of(user: User, wordnet: Wordnet, action: uuid.UUID) -> Remains | None:
    standing = verdicts_of_action(user, action).standing()
    if verdict := standing.last():
        return Remains(verdict, standing.count() - 1)
    own = {"user": user, "action": action}
    mark = wordnet.marks.filter(**own, withdrawn_at=None).first()
    part = mark or wordnet.skips.filter(**own).first()
    return Remains(part) if part else None

"""An action is what one key press, bulk verdict or sheet did: verdicts, a mark or skips."""

import uuid
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from lexreview.accounts.models import User
from lexreview.accounts.repeats import is_repeat, was_done
from lexreview.db.prepared import prepared
from lexreview.review.models import Action, Mark, Skip, Verdict, VerdictQuerySet
from lexreview.wordnets.models import Wordnet


def was_carried_out(user: User, action: uuid.UUID, content: object) -> bool:
    """Raises Conflict if it was, with other content."""
    if not is_saved(user, action):
        return False
    was_done(user, action, content)
    return True


def is_saved(user: User, action: uuid.UUID) -> bool:
    """Whether it was ever carried out, even if it has been undone."""
    return bool(_with_key(user, action))


@prepared
def _with_key(user: User, key: uuid.UUID) -> QuerySet[Action]:
    return Action.objects.filter(user=user, key=key)


def note_action(
    user: User, wordnet: Wordnet, action: uuid.UUID, content: object, card: str = ""
) -> None:
    """In the transaction that carries it out."""
    is_repeat(user, action, content)
    Action.objects.create(user=user, wordnet=wordnet, key=action, card=card)


def last_action(user: User, wordnet: Wordnet) -> Action | None:
    """The person's latest in the wordnet of which something still stands."""
    return next(iter(_last_standing(user, wordnet, timezone.now())), None)


@prepared
def _last_standing(user: User, wordnet: Wordnet, now: datetime) -> QuerySet[Action]:
    own = {"action": OuterRef("key"), "user": OuterRef("user")}
    stands = (
        Exists(Verdict.objects.standing().filter(**own))
        | Exists(Mark.objects.filter(**own, withdrawn_at=None))
        | Exists(Skip.objects.filter(**own, expires_at__gt=now))
    )
    return Action.objects.filter(stands, user=user, wordnet=wordnet).order_by("-pk")[:1]


def verdicts_of_action(user: User, action: uuid.UUID) -> VerdictQuerySet:
    return Verdict.objects.given().filter(action=action, user=user).order_by("pk")


def count_standing(user: User, action: uuid.UUID) -> int:
    return len(_standing_ids(user, action))


@prepared
def _standing_ids(user: User, action: uuid.UUID) -> QuerySet[Verdict, tuple[int]]:
    return verdicts_of_action(user, action).standing().values_list("pk")


@prepared
def _last_verdict(user: User, action: uuid.UUID) -> QuerySet[Verdict]:
    return verdicts_of_action(user, action).standing().reverse()[:1]


def remains_of(user: User, wordnet: Wordnet, action: uuid.UUID) -> Verdict | Mark | Skip | None:
    """Of what still stands of an action, the part that tells best what was done."""
    own = {"user": user, "action": action}
    return (
        next(iter(_last_verdict(user, action)), None)
        or wordnet.marks.filter(**own, withdrawn_at=None).first()
        or wordnet.skips.filter(**own).first()
    )

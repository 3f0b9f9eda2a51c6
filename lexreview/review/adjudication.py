"""The adjudicator's queue, and reopening decisions. A ruling is a verdict with `is_final`."""

from django.db import transaction
from django.db.models import QuerySet

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.review.choices import WITH_ADJUDICATOR
from lexreview.review.models import Decision, Verdict, VerdictQuerySet
from lexreview.review.verdicts import undo_verdicts
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Role, Wordnet


def awaiting_ruling(wordnet: Wordnet) -> QuerySet[Decision]:
    """Disagreements, unsure verdicts and held decisions, oldest first."""
    waiting = Decision.objects.filter(wordnet=wordnet, outcome__in=WITH_ADJUDICATOR)
    return waiting.order_by("decided_at", "pk")


def reopen_decision(adjudicator: User, decision: Decision) -> None:
    """Retract every verdict on a candidate, which puts it back in the queue."""
    verdicts = Verdict.objects.filter(key=decision.key)
    _reopen(adjudicator, decision.wordnet, verdicts, " ".join(decision.edge))


def reopen_work_of(adjudicator: User, wordnet: Wordnet, person: User) -> int:
    """Retract all of one person's verdicts in a wordnet, and count them. Others' stay."""
    return _reopen(adjudicator, wordnet, Verdict.objects.filter(user=person), person.username)


@transaction.atomic
def _reopen(adjudicator: User, wordnet: Wordnet, verdicts: VerdictQuerySet, subject: str) -> int:
    require_role(adjudicator, wordnet, Role.ADJUDICATOR)
    if retracted := len(undo_verdicts(adjudicator, wordnet, verdicts)):
        audit(adjudicator, "reopened", subject, f"verdicts retracted in {wordnet}: {retracted}")
    return retracted

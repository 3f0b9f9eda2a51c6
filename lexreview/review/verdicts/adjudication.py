"""The adjudicator's queue, and reopening decisions. A ruling is a verdict with `is_final`."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.errors import Conflict, Refusal
from lexreview.review.choices import WITH_ADJUDICATOR, Cause
from lexreview.review.decisions.locking import locked
from lexreview.review.decisions.lookups import decisions_behind, decisions_of, verdicts_on
from lexreview.review.decisions.visibility import require_unchanged
from lexreview.review.models import Decision, Verdict, VerdictQuerySet
from lexreview.review.verdicts.entries import Entry
from lexreview.review.verdicts.recording import record_verdict
from lexreview.review.verdicts.undoing import retract
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Role, Wordnet


def awaiting_ruling(wordnet: Wordnet) -> QuerySet[Decision]:
    """Disagreements, unsure verdicts and held decisions, oldest first."""
    return decisions_of(wordnet).filter(outcome__in=WITH_ADJUDICATOR).order_by("revision", "pk")


def rule_on(
    adjudicator: User, decision: Decision, answer: str, reason: str, note: str, **options: Any
) -> Verdict:
    """The options are those of `record_verdict`."""
    # Its ids name nothing now, or other concepts, on which the ruling would land.
    if decision.cause == Cause.GONE or decision.is_displaced:
        raise Refusal(_("A synset of this decision is gone. Its verdicts can only be retracted."))
    entry = Entry(decision.change, answer, reason, note)
    options |= {"is_final": True, "seen_release": decision.release_id}
    return record_verdict(adjudicator, decision.wordnet, entry, **options)


def reopen_decision(adjudicator: User, decision: Decision, seen_verdict: int | None = None) -> None:
    """Retract every verdict on a candidate, which puts it back in the queue."""
    require_role(adjudicator, decision.wordnet, Role.ADJUDICATOR)
    with locked(decision.wordnet) as current:
        [now] = decisions_behind(current.release_id, [decision.verdict_key])
        if seen_verdict is not None:
            require_unchanged(adjudicator, now, verdicts_on([now])[now.key], seen_verdict)
        verdicts = Verdict.objects.filter(key=now.verdict_key)
        _reopen(adjudicator, current, verdicts, str(now.change))


def reopen_work_of(
    adjudicator: User, wordnet: Wordnet, person: User, seen_verdict: int | None = None
) -> int:
    """Retract all of one person's verdicts in a wordnet, and count them. Others' stay."""
    require_role(adjudicator, wordnet, Role.ADJUDICATOR)
    verdicts = Verdict.objects.filter(wordnet=wordnet, user=person)
    if seen_verdict is not None and verdicts.standing().filter(pk__gt=seen_verdict).exists():
        message = _("Since this page was shown, %(name)s has given more verdicts.")
        raise Conflict(message % {"name": person.username})
    return _reopen(adjudicator, wordnet, verdicts, person.username)


def _reopen(adjudicator: User, wordnet: Wordnet, verdicts: VerdictQuerySet, subject: str) -> int:
    standing = verdicts.standing().count()
    # With those that they replaced, which would otherwise stand again.
    if retract(adjudicator, wordnet, verdicts.not_undone()):
        audit(adjudicator, "reopened", subject, f"verdicts retracted in {wordnet}: {standing}")
    return standing

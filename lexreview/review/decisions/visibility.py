"""Second opinions are blind: what a person may see, and what they saw."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.errors import Conflict
from lexreview.review.choices import IN_QUEUE, Outcome
from lexreview.review.decisions.tally import standing_among
from lexreview.review.models import Decision, Verdict, VerdictQuerySet
from lexreview.wordnets.access import role_in
from lexreview.wordnets.models import Role, Wordnet


def visible_verdicts(user: User, wordnet: Wordnet) -> VerdictQuerySet:
    """One's own; and, for an adjudicator, others' once their candidate has left the queue."""
    verdicts = Verdict.objects.filter(wordnet=wordnet)
    if role_in(user, wordnet) != Role.ADJUDICATOR:
        return verdicts.filter(user=user)
    return verdicts.filter(is_unblinded(user))


def is_unblinded(adjudicator: User) -> Q:
    waiting = Decision.objects.filter(outcome=Outcome.PENDING)
    here = waiting.filter(release=OuterRef("wordnet__release"), verdict_key=OuterRef("key"))
    return Q(user=adjudicator) | Q(~Exists(here))


def could_know_others(user: int, rows: Sequence[Verdict]) -> bool:
    """Whether the decision on these placed rows shows what others said, or ever showed them."""
    own = {row.pk for row in rows if row.user_id == user and not row.retracts_id}
    if any(not row.is_blind and own & {row.pk, row.retracts_id} for row in rows):
        return True
    others = [verdict for verdict in standing_among(rows) if verdict.user_id != user]
    return bool(others) and rows[0].decision.outcome not in IN_QUEUE


def require_unchanged(
    user: User, decision: Decision, rows: Sequence[Verdict], seen: int, by_anyone: bool = True
) -> None:
    """Raise if a verdict was given or undone after the one `seen`: by anyone, or of their own."""
    own = {row.pk for row in rows if row.user_id == user.pk}
    later = [r for r in rows if r.pk > seen and (by_anyone or own & {r.pk, r.retracts_id})]
    if not later:
        return
    last = later[-1]
    if last.user_id != user.pk and decision.outcome in IN_QUEUE:
        raise Conflict(_("Since this page was shown, the candidate has gone back to the queue."))
    message = (
        _("Since this page was shown, %(name)s has ruled on it: %(answer)s.")
        if last.is_final
        else _("Since this page was shown, its verdicts have changed. %(name)s: %(answer)s.")
    )
    raise Conflict(message % {"name": last.user.username, "answer": last.get_answer_display()})

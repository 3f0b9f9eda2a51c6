"""Second opinions are blind: which verdicts a person may see."""

from django.db.models import Exists, OuterRef, Q

from lexreview.accounts.models import User
from lexreview.review.choices import Outcome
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
    waiting = Decision.objects.filter(key=OuterRef("key"), outcome=Outcome.PENDING)
    return Q(user=adjudicator) | Q(~Exists(waiting))

"""What a person has answered, and is not asked again while it waits for others."""

from django.db.models import Exists, OuterRef, Q

from lexreview.accounts.models import User
from lexreview.review.candidates.filters import (
    has_pending,
    pending_decisions,
)
from lexreview.review.changes.change import PARENT
from lexreview.review.choices import Answer, MarkKind, Origin
from lexreview.review.decisions.standing_marks import standing_marks
from lexreview.review.models import (
    Decision,
    Verdict,
)
from lexreview.wordnets.models import Wordnet


def unanswered_by(user: User, wordnet: Wordnet) -> Q:
    """Leaves out the open candidates that `user` has answered, though they need more answers."""
    return _unjudged_by(user, wordnet) & _unmarked_by(user, wordnet)


def _unjudged_by(user: User, wordnet: Wordnet) -> Q:
    """Neither judged, nor a rival of one that they have accepted."""
    if not has_pending(wordnet):
        return Q()  # Every verdict has decided its candidate.
    near = Decision.objects.filter(release=wordnet.release_id, source=OuterRef("source"))
    own = Verdict.objects.standing().filter(key=OuterRef("verdict_key"), user=user)
    own = own.filter(pk__gt=OuterRef("void_until")).filter(pk__gt=OuterRef("lost_after"))
    chose_one = near.filter(Exists(own.filter(answer=Answer.ACCEPT)), contest=OuterRef("contest"))
    pending = pending_decisions(wordnet.release_id).filter(key=OuterRef("key"))
    # A rival that someone else chose is still asked, or the disagreement would never come out.
    is_rival = Q(~Exists(pending), ~Q(contest=""), origin=Origin.MODEL)
    return Q(~Exists(pending.filter(Exists(own))), ~(is_rival & Exists(chose_one)))


def _unmarked_by(user: User, wordnet: Wordnet) -> Q:
    if wordnet.quorum == 1:
        return Q()  # Every mark has closed its candidates.
    own = standing_marks(wordnet).filter(user=user)
    has_no_parent = Exists(own.filter(kind=MarkKind.PARENTLESS, synset=OuterRef("source")))
    is_blocked = Exists(own.filter(kind=MarkKind.BLOCKED, synset=OuterRef("target")))
    # As with a rival, a candidate that someone else has answered is still asked.
    is_judged = Exists(pending_decisions(wordnet.release_id).filter(key=OuterRef("key")))
    return ~((Q(has_no_parent, contest=PARENT) | is_blocked) & ~is_judged)

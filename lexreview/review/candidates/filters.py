"""Narrowing a wordnet's open candidates: by filters, and to those a person has yet to answer."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from lexreview.accounts.models import User
from lexreview.db.prepared import prepared
from lexreview.review.changes.change import PARENT
from lexreview.review.choices import Answer, MarkKind, Origin, Outcome, Status
from lexreview.review.decisions.locking import live_batch
from lexreview.review.decisions.standing_marks import standing_marks
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Batch, Candidate, Decision, Verdict
from lexreview.wordnets.models import Wordnet


@dataclass(frozen=True)
class Filters:
    relation: str = ""
    """A WN-LMF type, or `parent` for hypernym and instance together."""
    origin: str = ""
    pos: str = ""
    min_confidence: float | None = None
    """None stands for the run's floor."""
    max_confidence: float | None = None
    branch: str = ""
    """A synset: only candidates at or below it, or that would put a synset there."""
    skipped: str = ""
    """A concept: only bridges over it."""
    synset: str = ""
    """Only candidates from this synset."""


EVERYTHING = Filters(min_confidence=0)


def open_candidates(wordnet: Wordnet, filters: Filters = EVERYTHING) -> QuerySet[Candidate]:
    """The live batch's open candidates, best first."""
    batch = None if wordnet.is_reference else live_batch(wordnet)
    return filter_batch(wordnet, batch, filters) if batch else Candidate.objects.none()


def pending_decisions(release: int | None) -> QuerySet[Decision]:
    return Decision.objects.filter(release=release, outcome=Outcome.PENDING)


def has_pending(wordnet: Wordnet) -> bool:
    return bool(_first_pending(wordnet.release_id))


@prepared
def _first_pending(release: int | None) -> QuerySet[Decision, tuple[int]]:
    return pending_decisions(release).values_list("pk")[:1]


def filter_batch(wordnet: Wordnet, batch: Batch, filters: Filters) -> QuerySet[Candidate]:
    exact = {
        "origin": filters.origin,
        "skipped": filters.skipped,
        "source": filters.synset,
    }
    found = batch.candidates.filter(status=Status.OPEN, **{k: v for k, v in exact.items() if v})
    if filters.pos:
        found = found.filter(pos__in=["a", "s"] if filters.pos == "a" else [filters.pos])
    if filters.relation == PARENT:
        found = found.filter(contest=PARENT)
    elif filters.relation:
        found = found.filter(relation=filters.relation)
    if filters.min_confidence is None:
        is_wanted = Q(confidence__gte=batch.floor) | Q(confidence=None)
        if has_pending(wordnet):  # Whatever its confidence, a second opinion is asked.
            is_wanted |= Q(key__in=pending_decisions(wordnet.release_id).values("key"))
        found = found.filter(is_wanted)
    elif filters.min_confidence > 0:
        found = found.filter(confidence__gte=filters.min_confidence)
    if filters.max_confidence is not None:
        found = found.filter(confidence__lte=filters.max_confidence)
    if filters.branch:
        branch = {filters.branch, *view_of(wordnet).graph.descendants(filters.branch)}
        found = found.filter(Q(source__among=branch) | Q(contest=PARENT, target__among=branch))
    return found.order_by("rank", "pk")


def own_queue(user: User, wordnet: Wordnet, filters: Filters) -> QuerySet[Candidate]:
    return open_candidates(wordnet, filters).filter(unanswered_by(user, wordnet))


def unanswered_by(user: User, wordnet: Wordnet) -> Q:
    """Leaves out the open candidates that `user` has answered, though they need more answers."""
    return _unjudged_by(user, wordnet) & _unmarked_by(user, wordnet)


def counting_verdicts_of(user: User) -> QuerySet[Verdict]:
    """A subquery for decisions: the person's verdicts that stand, and that it counts."""
    own = Verdict.objects.standing().filter(key=OuterRef("verdict_key"), user=user)
    return own.filter(pk__gt=OuterRef("void_until")).filter(pk__gt=OuterRef("lost_after"))


def _unjudged_by(user: User, wordnet: Wordnet) -> Q:
    """Neither judged, nor a rival of one that they have accepted."""
    if not has_pending(wordnet):
        return Q()  # Every verdict has decided its candidate.
    near = Decision.objects.filter(release=wordnet.release_id, source=OuterRef("source"))
    own = counting_verdicts_of(user)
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

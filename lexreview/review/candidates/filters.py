"""Narrowing a wordnet's open candidates."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from lexreview.db.prepared import prepared
from lexreview.review.changes.change import PARENT
from lexreview.review.choices import Outcome, Status
from lexreview.review.decisions.locking import live_batch
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Batch, Candidate, Decision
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

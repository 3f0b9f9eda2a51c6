"""What is stored about candidates, fetched by their keys."""

from collections.abc import Iterable

from django.db.models import QuerySet

from lexreview.prepared import prepared
from lexreview.review.models import Batch, Candidate, Decision, Verdict


@prepared
def candidates_with(batch: Batch, keys: Iterable[str]) -> QuerySet[Candidate]:
    return Candidate.objects.filter(batch=batch, key__among=keys)


@prepared
def decisions_on(keys: Iterable[str]) -> QuerySet[Decision]:
    return Decision.objects.filter(key__among=keys).order_by("pk")


@prepared
def standing_verdicts_on(keys: Iterable[str]) -> QuerySet[Verdict]:
    return Verdict.objects.standing().filter(key__among=keys).order_by("pk")

"""How far review has come: for a wordnet, and for one person."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from statistics import median

from django.db.models import Count, Q
from django.utils import timezone

from lexreview.accounts.models import User
from lexreview.review.candidates.filters import Filters, filter_batch
from lexreview.review.choices import WITH_ADJUDICATOR, Origin, Outcome, Status
from lexreview.review.decisions.locking import live_batch
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.models import Verdict
from lexreview.wordnets.models import Wordnet

_RECENT_VERDICTS = 200


class QueueState:
    """`by_origin` and `size` count the default queue's candidates."""

    def __init__(self, wordnet: Wordnet) -> None:
        self.wordnet, self.batch = wordnet, live_batch(wordnet)
        origins, still_open = {}, 0
        if self.batch:
            queue = filter_batch(wordnet, self.batch, Filters())
            origins = dict(queue.order_by().values_list("origin").annotate(Count("pk")))
            still_open = self.batch.candidates.filter(status=Status.OPEN).count()
        self.by_origin = {origin: origins[origin] for origin in Origin if origin in origins}
        self.size = sum(origins.values())
        self.under_floor = still_open - self.size

        outcomes = Counter(dict(decisions_of(wordnet).values_list("outcome").annotate(Count("pk"))))
        self.accepted, self.rejected = outcomes[Outcome.ACCEPTED], outcomes[Outcome.REJECTED]
        self.decided = self.accepted + self.rejected
        self.with_adjudicator = sum(outcomes[outcome] for outcome in WITH_ADJUDICATOR)
        self.share_done = self.decided / (self.decided + self.with_adjudicator + self.size or 1)
        self.acceptance_rate = self.accepted / self.decided if self.decided else None


@dataclass(frozen=True)
class Pace:
    today: int
    this_week: int
    in_all: int
    median_seconds: float | None


def pace_of(user: User) -> Pace:
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    own = Verdict.objects.standing().filter(user=user)
    counts = own.aggregate(
        today=Count("pk", filter=Q(created_at__gte=midnight)),
        this_week=Count("pk", filter=Q(created_at__gte=midnight - timedelta(days=6))),
        in_all=Count("pk"),
    )
    timed = own.exclude(seconds=None).order_by("-pk").values_list("seconds", flat=True)
    seconds = [each for each in timed[:_RECENT_VERDICTS] if each is not None]
    return Pace(**counts, median_seconds=median(seconds) if seconds else None)

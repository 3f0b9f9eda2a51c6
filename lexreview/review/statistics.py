"""Figures about verdicts, over those that a person may see."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median
from typing import NamedTuple, TypeVar

from django.db.models import Q, QuerySet

from lexreview.accounts.models import User
from lexreview.review.choices import Answer
from lexreview.review.models import Verdict, VerdictQuerySet
from lexreview.review.visibility import visible_verdicts
from lexreview.wordnets.models import Wordnet

Group = TypeVar("Group", bound=Hashable)


class Given(NamedTuple):
    """A standing verdict, as light as the figures allow."""

    user_id: int
    answer: str
    origin: str
    confidence: float | None
    run_number: int | None
    seconds: float | None
    is_sampled: bool
    created_at: datetime


def given_verdicts(user: User, wordnets: Iterable[Wordnet], since: datetime | None) -> list[Given]:
    found: list[Given] = []
    for wordnet in wordnets:
        standing = _visible(user, wordnet, since).standing()
        found += map(Given._make, standing.values_list(*Given._fields))
    return found


def _visible(user: User, wordnet: Wordnet, since: datetime | None) -> VerdictQuerySet:
    verdicts = visible_verdicts(user, wordnet)
    return verdicts.filter(created_at__gte=since) if since else verdicts


@dataclass(frozen=True)
class Tally:
    answers: Counter[str]
    median_seconds: float | None

    @property
    def total(self) -> int:
        return self.answers.total()

    @property
    def judged(self) -> int:
        return self.total - self.answers[Answer.UNSURE]

    @property
    def acceptance(self) -> float | None:
        """Among those that were accepted or rejected."""
        return self.answers[Answer.ACCEPT] / self.judged if self.judged else None


def tally(verdicts: Sequence[Given]) -> Tally:
    seconds = [verdict.seconds for verdict in verdicts if verdict.seconds is not None]
    return Tally(Counter(v.answer for v in verdicts), median(seconds) if seconds else None)


def tally_by(
    verdicts: Iterable[Given], group_of: Callable[[Given], Group | None]
) -> dict[Group, Tally]:
    """Verdicts whose group is None are left out."""
    groups = defaultdict(list)
    for verdict in verdicts:
        if (group := group_of(verdict)) is not None:
            groups[group].append(verdict)
    return {group: tally(members) for group, members in groups.items()}


@dataclass(frozen=True)
class Agreement:
    candidates: int
    unanimous: float
    alpha: float | None
    """None where everyone always gave one and the same answer, for which it is undefined."""


def _opinions(user: User, wordnet: Wordnet, since: datetime | None) -> QuerySet[Verdict]:
    """Not rulings, which are not independent; but what an adjudicator said before one counts."""
    verdicts = _visible(user, wordnet, since)
    rulings = Verdict.objects.standing().filter(wordnet=wordnet, is_final=True)
    counts = Q(retraction=None) | Q(retraction__action__in=rulings.values("action"))
    return verdicts.filter(counts, retracts=None, is_final=False)


def agreement(user: User, wordnets: Iterable[Wordnet], since: datetime | None) -> Agreement | None:
    """Krippendorff's nominal alpha over accept, reject and unsure."""
    opinions = defaultdict(list)
    for wordnet in wordnets:
        for opinion in _opinions(user, wordnet, since).values_list("user", "key", "answer"):
            opinions[opinion[1]].append(opinion)
    shared = [given for given in opinions.values() if len(given) > 1]
    if not shared:
        return None
    answers = [{answer for _, _, answer in given} for given in shared]
    unanimous = sum(len(given) == 1 for given in answers) / len(shared)
    if len(set().union(*answers)) == 1:
        return Agreement(len(shared), unanimous, None)

    from nltk.metrics.agreement import AnnotationTask  # It takes seconds to load.

    alpha = AnnotationTask([opinion for given in shared for opinion in given]).alpha()
    return Agreement(len(shared), unanimous, alpha)

"""Figures about verdicts, over those that a person may see."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from statistics import median
from typing import Any, NamedTuple, TypeVar

from django.db.models import Count, Field, Func, QuerySet

from lexreview.accounts.models import User
from lexreview.review.choices import Answer
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.decisions.visibility import visible_verdicts
from lexreview.review.models import Verdict, VerdictQuerySet, is_replaced, is_retracted
from lexreview.wordnets.models import Wordnet

Group = TypeVar("Group", bound=Hashable)


class _Epoch(Func):
    template = "floor(extract(epoch FROM %(expressions)s))::bigint"
    output_field = Field()

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        template = "CAST(strftime('%%%%s', substr(%(expressions)s, 1, 19)) AS integer)"
        return self.as_sql(compiler, connection, template=template)


class Given(NamedTuple):
    """A standing verdict, as light as the figures allow."""

    user_id: int
    answer: str
    origin: str
    confidence: float | None
    run_number: int | None
    seconds: float | None
    is_sampled: bool
    moment: int
    """Seconds since 1970, which are read many times as fast as a datetime."""


def given_verdicts(user: User, wordnets: Iterable[Wordnet], since: datetime | None) -> list[Given]:
    found: list[Given] = []
    for wordnet in wordnets:
        standing = _visible(user, wordnet, since).standing().annotate(moment=_Epoch("created_at"))
        found += map(Given._make, standing.values_list(*Given._fields))
    return found


def _visible(user: User, wordnet: Wordnet, since: datetime | None) -> VerdictQuerySet:
    verdicts = visible_verdicts(user, wordnet)
    return verdicts.filter(created_at__gte=since) if since else verdicts


@dataclass(frozen=True)
class Tally:
    verdicts: Sequence[Given]

    @cached_property
    def answers(self) -> Counter[str]:
        return Counter(map(attrgetter("answer"), self.verdicts))

    @cached_property
    def median_seconds(self) -> float | None:
        seconds = [verdict.seconds for verdict in self.verdicts if verdict.seconds is not None]
        return median(seconds) if seconds else None

    @property
    def total(self) -> int:
        return len(self.verdicts)

    @property
    def judged(self) -> int:
        return self.total - self.answers[Answer.UNSURE]

    @property
    def acceptance(self) -> float | None:
        """Among those that were accepted or rejected."""
        return self.answers[Answer.ACCEPT] / self.judged if self.judged else None


def tally_by(
    verdicts: Iterable[Given], group_of: Callable[[Given], Group | None]
) -> dict[Group, Tally]:
    """Verdicts whose group is None are left out."""
    groups = defaultdict(list)
    for verdict in verdicts:
        if (group := group_of(verdict)) is not None:
            groups[group].append(verdict)
    return {group: Tally(members) for group, members in groups.items()}


@dataclass(frozen=True)
class Agreement:
    candidates: int
    unanimous: float
    alpha: float | None
    """None where everyone always gave one and the same answer, for which it is undefined."""


def _blind_answers(user: User, wordnet: Wordnet, since: datetime | None) -> QuerySet[Verdict]:
    """Oldest first. One that was changed or ruled on afterwards was still given blind."""
    repeated = Verdict.objects.values("key").annotate(times=Count("*")).filter(times__gt=1)
    given = _visible(user, wordnet, since).given().filter(key__in=repeated.values("key"))
    return given.filter(~is_retracted() | is_replaced(), is_blind=True).order_by("pk")


def agreement(user: User, wordnets: Iterable[Wordnet], since: datetime | None) -> Agreement | None:
    """Krippendorff's nominal alpha over each person's last blind accept, reject or unsure."""
    answers: dict[object, dict[int, str]] = defaultdict(dict)
    for wordnet in wordnets:
        doubted = decisions_of(wordnet).exclude(void_until=0, lost_after=0)
        turns = {each.verdict_key: (each.void_until, each.lost_after) for each in doubted}
        rows = _blind_answers(user, wordnet, since).values_list("pk", "key", "user", "answer")
        for pk, key, person, answer in rows:
            # Answers on either side of a lost synset are about different concepts.
            answers[key, *(pk > turn for turn in turns.get(key, ()))][person] = answer
    shared = [list(given.values()) for given in answers.values() if len(given) > 1]
    if not shared:
        return None
    unanimous = sum(len(set(given)) == 1 for given in shared) / len(shared)
    return Agreement(len(shared), unanimous, nominal_alpha(shared))


def nominal_alpha(units: Sequence[Sequence[str]]) -> float | None:
    """One minus the disagreement within units over that between any two of their answers."""
    expected = _disagreement([answer for unit in units for answer in unit])
    return 1 - sum(map(_disagreement, units)) / expected if expected else None


def _disagreement(answers: Sequence[str]) -> float:
    """The ordered pairs that differ, per partner that an answer has."""
    alike = sum(answers.count(answer) ** 2 for answer in set(answers))
    return (len(answers) ** 2 - alike) / (len(answers) - 1)

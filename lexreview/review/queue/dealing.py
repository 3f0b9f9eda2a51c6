"""Dealing cards: best first, a small share at random, and never one that others hold."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.db.prepared import prepared
from lexreview.review.candidates.filters import EVERYTHING, Filters, filter_batch, unanswered_by
from lexreview.review.choices import Status
from lexreview.review.decisions.locking import live_batch, locked
from lexreview.review.decisions.lookups import candidates_with, decisions_on, verdicts_on
from lexreview.review.decisions.tally import standing_among, verdicts_needed
from lexreview.review.decisions.views import view_of
from lexreview.review.models import HOLD_TIME, Batch, Candidate, Hold, Skip
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Wordnet

RANDOM_SHARE = 0.05
MOST_RIVALS = 9
_PAGE = 4
_RANKS_TRIED = 100


@dataclass(frozen=True)
class Card:
    wordnet: Wordnet
    """As it was when the card was dealt."""
    rivals: list[Candidate]
    """Best first. More than one only in a contest, as between the parents of one synset."""
    lead: Candidate
    """The one that brought the card up."""
    is_sampled: bool
    """The lead was drawn at random. Its rivals were not."""
    more_rivals: int = 0
    """Those that the card has no room for."""
    note: str = ""
    noted: str = ""
    """The key of the rival that `note` was typed for, when the card was last seen."""
    notice: str = ""
    """What the person should know of how they came to this card."""


@dataclass(frozen=True)
class EmptyQueue:
    """Why there is no card: the counts of open candidates that were passed over."""

    wordnet: Wordnet
    held_by_others: int = 0
    skipped: int = 0
    outside_filters: int = 0
    has_batch: bool = True
    notice: str = ""


Dealt = Card | EmptyQueue


def next_card(user: User, wordnet: Wordnet, filters: Filters, prefer: str = "") -> Dealt:
    """Hold a card for `user`: that of the candidate `prefer`, the one they hold, or the next."""
    require_role(user, wordnet)
    if filters.branch:
        view_of(wordnet)  # Nobody should wait while a graph is loaded.
    with locked(wordnet) as current:
        batch = None if current.is_reference else live_batch(current)
        if batch is None:
            return EmptyQueue(current, has_batch=False)
        dealer = _Dealer(user, current, batch)
        card = dealer.deal(filters, prefer)
        notice = dealer.why_not(prefer) if prefer and not (card and card.lead.key == prefer) else ""
        if card is None:
            current.holds.filter(user=user).delete()
            return replace(dealer.explain(filters), notice=notice)
        _hold(user, card)
        return replace(_with_kept_note(user, card), notice=notice)


def _with_kept_note(user: User, card: Card) -> Card:
    """What was typed when the card was last skipped."""
    latest = dict(_skip_notes(user, card.wordnet, [rival.key for rival in card.rivals]))
    noted = next((key for key, note in latest.items() if note), "")
    return replace(card, note=latest[noted], noted=noted) if noted else card


@prepared
def _skip_notes(
    user: User, wordnet: Wordnet, keys: Iterable[str]
) -> QuerySet[Skip, tuple[str, str]]:
    skips = Skip.objects.filter(user=user, wordnet=wordnet, key__among=keys)
    return skips.order_by("pk").values_list("key", "note")


def _hold(user: User, card: Card) -> None:
    values = {
        "card": card.lead.change.card,
        "key": card.lead.key,
        "is_sampled": card.is_sampled,
        "expires_at": timezone.now() + HOLD_TIME,
    }
    if not Hold.objects.filter(wordnet=card.wordnet, user=user).update(**values):
        Hold.objects.create(wordnet=card.wordnet, user=user, **values)


@prepared
def _holds(wordnet: Wordnet, now: datetime) -> QuerySet[Hold]:
    return Hold.objects.filter(wordnet=wordnet, expires_at__gt=now)


@prepared
def _skips(user: User, wordnet: Wordnet, now: datetime) -> QuerySet[Skip, tuple[str]]:
    return Skip.objects.filter(user=user, wordnet=wordnet, expires_at__gt=now).values_list("key")


@prepared
def _contestants(batch: Batch, source: str, contest: str) -> QuerySet[Candidate]:
    # Neither sorted nor sifted by status here: SQLite would walk the whole queue's index.
    return Candidate.objects.filter(batch=batch, source=source, contest=contest)


class _Dealer:
    def __init__(self, user: User, wordnet: Wordnet, batch: Batch) -> None:
        self.user, self.wordnet, self.batch = user, wordnet, batch
        holds = _holds(wordnet, timezone.now())
        self.own: Hold | None = next((hold for hold in holds if hold.user_id == user.pk), None)
        self.held = Counter(hold.card for hold in holds if hold is not self.own)
        self.is_unanswered = unanswered_by(user, wordnet)
        self.skipped = [key for (key,) in _skips(user, wordnet, timezone.now())]

    def deal(self, filters: Filters, prefer: str) -> Card | None:
        if prefer and (lead := next(filter(self._is_free, self._asked_by_key(prefer)), None)):
            was_drawn = self.own is not None and self.own.key == prefer and self.own.is_sampled
            return self._card(lead, was_drawn)
        queue = self._matching(filters)
        queue = queue.exclude(key__among=self.skipped) if self.skipped else queue
        own = self.own if self.own and self._asked_by_key(self.own.key) else None
        if own and (lead := self._first_free(queue.filter(key=own.key))):
            return self._card(lead, own.is_sampled)
        is_drawn = filters == Filters() and random.random() < RANDOM_SHARE
        if is_drawn and (lead := self._draw(queue)):
            return self._card(lead, is_sampled=True)
        lead = self._first_free(queue)
        return self._card(lead, is_sampled=False) if lead else None

    def why_not(self, key: str) -> str:
        if self._asked_by_key(key):
            return _("A colleague has that card open, so it is not shown.")
        if any(each.status == Status.OPEN for each in candidates_with(self.batch, [key])):
            return _("You have answered that card, and it waits for a colleague's answer.")
        return _("That candidate is no longer open, so its card is not shown.")

    def explain(self, filters: Filters) -> EmptyQueue:
        matching = self._matching(filters)
        total, skipped = matching.count(), matching.filter(key__among=self.skipped).count()
        outside = self._matching(EVERYTHING).count() - total
        return EmptyQueue(self.wordnet, total - skipped, skipped, outside)

    def _draw(self, queue: QuerySet[Candidate]) -> Candidate | None:
        """A fair draw that never counts the queue: try random ranks, and pick among the hits."""
        last = self.batch.candidates.filter(status=Status.OPEN).order_by("-rank").first()
        ranks = range(last.rank + 1 if last else 0)
        tried = queue.filter(rank__in=random.sample(ranks, min(len(ranks), _RANKS_TRIED)))
        hits = list(filter(self._is_free, tried))
        return random.choice(hits) if hits else None

    def _matching(self, filters: Filters) -> QuerySet[Candidate]:
        matching = filter_batch(self.wordnet, self.batch, filters)
        return matching.filter(self.is_unanswered) if self.is_unanswered else matching

    def _asked(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Those that are open, and that this person has yet to answer."""
        still_open = [candidate for candidate in candidates if candidate.status == Status.OPEN]
        if not (still_open and self.is_unanswered):
            return still_open
        ids = [candidate.pk for candidate in still_open]
        return list(Candidate.objects.filter(self.is_unanswered, pk__in=ids))

    def _asked_by_key(self, key: str) -> list[Candidate]:
        return self._asked(candidates_with(self.batch, [key]))

    def _first_free(self, candidates: QuerySet[Candidate]) -> Candidate | None:
        start, size = 0, _PAGE + len(self.held)
        while page := list(candidates[start : start + size]):
            if free := next(filter(self._is_free, page), None):
                return free
            if len(page) < size:
                break
            start, size = start + size, 2 * size
        return None

    def _is_free(self, candidate: Candidate) -> bool:
        holders = self.held[candidate.change.card]
        if not holders:
            return True
        if self.wordnet.quorum <= holders:
            return False
        rows = verdicts_on(decisions_on(self.wordnet.release_id, [candidate.key]))[candidate.key]
        needed = verdicts_needed(self.wordnet, (rows[0] if rows else candidate).source)
        return needed > holders + len(standing_among(rows))

    def _card(self, lead: Candidate, is_sampled: bool) -> Card:
        if not lead.contest:
            return Card(self.wordnet, [lead], lead, is_sampled)
        contestants = _contestants(self.batch, lead.source, lead.contest)
        others = self._asked(each for each in contestants if each != lead)
        best = sorted(others, key=lambda rival: rival.rank)[: MOST_RIVALS - 1]
        rivals = sorted([lead, *best], key=lambda rival: rival.rank)
        return Card(self.wordnet, rivals, lead, is_sampled, len(others) - len(best))

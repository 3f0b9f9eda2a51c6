"""One answer for many candidates, given and undone as one."""

import uuid
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.errors import Conflict
from lexreview.review.actions import was_carried_out
from lexreview.review.choices import Answer, Origin
from lexreview.review.entries import Entry
from lexreview.review.filters import Filters, open_candidates
from lexreview.review.locking import live_batch
from lexreview.review.models import Candidate
from lexreview.review.queue import unanswered_by
from lexreview.review.verdicts import Receipt, record_verdicts
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Wordnet
from ntnmodel.relations import PARENT_TYPES


@dataclass(frozen=True)
class Selection:
    """What a person chose from a list of one batch's candidates."""

    batch: int
    filters: Filters
    keys: list[str] | None
    """Those ticked, or None for all that match."""
    counted: Collection[int] | None = None
    """The ids of all that matched when the list was shown."""


@dataclass(frozen=True)
class Judged:
    receipt: Receipt
    no_longer_open: int


def own_queue(user: User, wordnet: Wordnet, filters: Filters) -> QuerySet[Candidate]:
    return open_candidates(wordnet, filters).filter(unanswered_by(user, wordnet))


def judge_selection(
    user: User, wordnet: Wordnet, selection: Selection, answer: str, reason: str, action: uuid.UUID
) -> Judged | None:
    """None if this action has already been carried out."""
    require_role(user, wordnet)
    keys = None if selection.keys is None else sorted(set(selection.keys))
    content = [selection.batch, vars(selection.filters), keys]
    if was_carried_out(user, action, _said(wordnet, answer, reason, content)):
        return None
    batch = live_batch(wordnet)
    if batch is None or batch.pk != selection.batch:
        raise Conflict(_("New candidates were published since that list was shown. Look again."))
    candidates = own_queue(user, wordnet, selection.filters)
    if keys is not None:
        candidates = candidates.filter(key__among=keys)
    counted = selection.counted if keys is None else None
    rows = [row for row in _rows(candidates) if counted is None or row[0] in counted]
    receipt = _record(user, wordnet, rows, answer, reason, action, content)
    return Judged(receipt, len(keys or counted or rows) - len(rows))


def record_bulk_verdict(
    user: User,
    wordnet: Wordnet,
    candidates: QuerySet[Candidate],
    answer: str,
    reason: str = "",
    action: uuid.UUID | None = None,
    content: object = None,
) -> Receipt:
    """Best first. As on a card, accepting a synset's parent leaves the model's rivals moot.

    content: what was selected. `candidates` will not do, since a repeat finds them decided.
    """
    return _record(user, wordnet, _rows(candidates), answer, reason, action, content)


_Row = tuple[int, str, str, str, str]


def _rows(candidates: QuerySet[Candidate]) -> list[_Row]:
    best_first = candidates.order_by("rank", "pk")
    return list(best_first.values_list("pk", "source", "type", "target", "origin"))


def _record(
    user: User,
    wordnet: Wordnet,
    rows: list[_Row],
    answer: str,
    reason: str,
    action: uuid.UUID | None,
    content: object,
) -> Receipt:
    entries, given_parent = [], set()
    for _pk, source, kind, target, origin in rows:
        if answer == Answer.ACCEPT and kind in PARENT_TYPES:
            if origin == Origin.MODEL and source in given_parent:
                continue
            given_parent.add(source)
        entries.append(Entry((source, kind, target), answer, reason))
    said = _said(wordnet, answer, reason, content)
    receipt = record_verdicts(user, wordnet, entries, action=action, partly=True, content=said)
    receipt.lesser_rivals = len(rows) - len(entries)
    return receipt


def _said(wordnet: Wordnet, answer: str, reason: str, content: object) -> object:
    return [wordnet.key, answer, reason, content]

"""One answer for many candidates, given and undone as one."""

import uuid
from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.errors import Conflict
from lexreview.review.candidates.filters import Filters, own_queue
from lexreview.review.changes.change import Change
from lexreview.review.changes.kinds import stored_change
from lexreview.review.choices import Answer, Origin
from lexreview.review.decisions.locking import live_batch
from lexreview.review.models import CHANGE_COLUMNS
from lexreview.review.verdicts.actions import was_carried_out
from lexreview.review.verdicts.entries import Entry
from lexreview.review.verdicts.recording import Receipt, record_verdicts
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Wordnet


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
    lesser_rivals: int
    """Passed over in accepting, for a better rival."""


def judge_selection(
    user: User, wordnet: Wordnet, selection: Selection, answer: str, reason: str, action: uuid.UUID
) -> Judged | None:
    """None if this action has already been carried out."""
    require_role(user, wordnet)
    keys = None if selection.keys is None else sorted(set(selection.keys))
    content = [wordnet.key, answer, reason, selection.batch, vars(selection.filters), keys]
    if was_carried_out(user, action, content):
        return None
    batch = live_batch(wordnet)
    if batch is None or batch.pk != selection.batch:
        raise Conflict(_("New candidates were published since that list was shown. Look again."))
    candidates = own_queue(user, wordnet, selection.filters)
    if keys is not None:
        candidates = candidates.filter(key__among=keys)
    counted = selection.counted if keys is None else None
    rows = candidates.values_list("pk", "origin", *CHANGE_COLUMNS)
    chosen = [
        (row[1], stored_change(*row[2:])) for row in rows if counted is None or row[0] in counted
    ]
    changes = _best_rivals(chosen) if answer == Answer.ACCEPT else [change for _, change in chosen]
    entries = [Entry(change, answer, reason) for change in changes]
    receipt = record_verdicts(user, wordnet, entries, action=action, partly=True, content=content)
    return Judged(receipt, len(keys or counted or chosen) - len(chosen), len(chosen) - len(changes))


def _best_rivals(best_first: list[tuple[str, Change]]) -> list[Change]:
    """As on a card, accepting one of a contest leaves the model's others moot."""
    changes, won = [], set()
    for origin, change in best_first:
        if origin != Origin.MODEL or change.card not in won:
            changes.append(change)
            won.add(change.card)
    return changes

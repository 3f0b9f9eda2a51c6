"""Writing a batch of candidates, unseen, and publishing it."""

import json
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from copy import copy
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.db.bulk import CHUNK, chunks, delete_rows, insert_rows
from lexreview.errors import Refusal
from lexreview.review.changes.add_relation import AddRelation
from lexreview.review.changes.change import Change
from lexreview.review.choices import Outcome
from lexreview.review.decisions import statuses
from lexreview.review.decisions.deciding import settle, unsettle
from lexreview.review.decisions.locking import as_it_is_now, live_batch, locked, make_live
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.decisions.requeueing import add_missing
from lexreview.review.decisions.views import view_of
from lexreview.review.models import CHANGE_COLUMNS, Batch, Candidate, Decision
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import parts_of_speech
from ntnmodel.records import Evidence, Proposal

_COLUMNS = (
    *("kind", "source", "type", "target", "details", "contest", "key", "origin", "status"),
    *("rank", "confidence", "evidence", "pos", "skipped", "batch_id", "wordnet_id", "run_number"),
)


class Suggestion(NamedTuple):
    """A candidate before it is stored."""

    change: Change
    origin: str
    confidence: float | None
    evidence: Evidence

    @classmethod
    def of(cls, proposal: Proposal) -> "Suggestion":
        change = AddRelation.of(proposal.edge)
        return cls(change, proposal.origin, proposal.confidence, proposal.evidence)


class Overtaken(Refusal):
    """A wordnet was imported anew after these candidates were made from it."""


def stage_batch(
    wordnet: Wordnet,
    suggestions: Iterable[Suggestion],
    *,
    run_number: int | None = None,
    floor: float | None = None,
) -> Batch:
    """Write candidates for `wordnet.release`, best first. A batch with no floor is unscored."""
    now = copy(as_it_is_now(wordnet))
    if now.release_id != wordnet.release_id:  # One that is staged, or was overtaken.
        now.release_id, now.graph_token = wordnet.release_id, uuid.uuid4()
    batch = Batch.objects.create(
        wordnet=wordnet,
        release_id=wordnet.current_release_id,
        run_number=run_number,
        is_scored=floor is not None,
        floor=floor or 0,
        revision=now.revision,
    )
    ranked = sorted(suggestions, key=lambda each: -(each.confidence or 0))
    queued = [statuses.Queued(s.change.key(wordnet), s.change, s.origin) for s in ranked]
    computed = statuses.compute_statuses(now, view_of(now), queued)
    pos = parts_of_speech(wordnet, (each.change.source for each in ranked))
    columns_of = attrgetter(*CHANGE_COLUMNS, "contest")

    def rows() -> Iterator[tuple[object, ...]]:
        for rank, (each, line, status) in enumerate(zip(ranked, queued, computed, strict=True), 1):
            skipped = next(iter(each.evidence.get("skipped", ())), "")
            yield (
                *(*columns_of(each.change), line.key, each.origin, status.value),
                *(rank, each.confidence, json.dumps(each.evidence), pos[each.change.source]),
                *(skipped, batch.pk, wordnet.pk, run_number),
            )

    insert_rows(Candidate, _COLUMNS, rows())
    for pending in chunks(decisions_of(now).filter(outcome=Outcome.PENDING), CHUNK):
        _take_in(now, batch, pending)
    return batch


def publish_batch(user: User | None, *batches: Batch) -> None:
    """Make the batches live together, taking in the verdicts given since they were written."""
    require_admin(user)
    with ExitStack() as locks:
        for batch in sorted(batches, key=lambda batch: batch.wordnet_id):
            wordnet = locks.enter_context(locked(batch.wordnet))
            if wordnet.release_id != batch.release_id:
                message = _("%(wordnet)s was imported anew since these candidates were made.")
                raise Overtaken(message % {"wordnet": wordnet.key})
            _catch_up(wordnet, batch)
            make_live(batch)


def _catch_up(wordnet: Wordnet, batch: Batch) -> None:
    if wordnet.revision == batch.revision:
        return
    since = decisions_of(wordnet).filter(revision__gt=batch.revision)
    changed = list(since[: statuses.MOST_CHANGES + 1])
    if len(changed) > statuses.MOST_CHANGES:
        unsettle(wordnet)
        transaction.on_commit(partial(settle, wordnet), robust=True)
        return
    _take_in(wordnet, batch, [each for each in changed if each.outcome == Outcome.PENDING])
    view, changes = view_of(wordnet), [decision.change for decision in changed]
    # With those since withdrawn put back, it reaches all that any of them ever reached.
    widest = view.trial()
    for change in changes:
        change.apply(widest)
    marked = list(wordnet.marks.values_list("synset", flat=True))
    stale = statuses.affected_by(batch, changes, [widest]) + statuses.at_synsets(batch, marked)
    statuses.refresh_statuses(wordnet, batch, view, stale)


def _take_in(wordnet: Wordnet, batch: Batch, pending: Sequence[Decision]) -> None:
    """A candidate that awaits a second opinion is asked whatever the run proposes."""
    add_missing(wordnet, batch, pending)
    lines = statuses.with_keys(batch, [decision.key for decision in pending])
    statuses.refresh_statuses(wordnet, batch, view_of(wordnet), lines)


def delete_batches(batches: QuerySet[Batch]) -> None:
    """Delete those of `batches` that are not live."""
    for batch in batches.select_related("wordnet"):
        if batch != live_batch(batch.wordnet):
            delete_rows(batch.candidates.all())
            batch.delete()

"""Handing a wordnet's work over to its next release, so that it stays with its concepts.

Decisions and the queue are copied for the new release, unseen. The transaction that makes it
current then only takes in what was done meanwhile.
"""

import uuid
from copy import copy

from lexreview.db.bulk import chunks, delete_rows
from lexreview.imports.handover.moving_decisions import DecisionCopier
from lexreview.imports.handover.moving_marks import move_flags, move_marks, move_saved_filters
from lexreview.imports.handover.report import Row, changes_since, standings
from lexreview.imports.handover.tracing import Tracer
from lexreview.review.candidates.batches import Suggestion, stage_batch
from lexreview.review.changes.kinds import stored_change
from lexreview.review.choices import Outcome
from lexreview.review.decisions.deciding import DECISIONS_AT_ONCE, settle, unsettle
from lexreview.review.decisions.locking import as_it_is_now, live_batch, locked, make_live
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.decisions.views import load_view, view_of
from lexreview.review.models import CHANGE_COLUMNS, Batch
from lexreview.wordnets.identity.succession import Succession
from lexreview.wordnets.models import Release, Wordnet


def finish_handover(wordnet: Wordnet, left: Release) -> list[Row]:
    """Settle the decisions, and say what became of those of `left`. Safe to repeat."""
    settle(wordnet)
    now = as_it_is_now(wordnet)
    return changes_since(now, standings(_as_if_at(now, left)))


def _as_if_at(wordnet: Wordnet, release: Release) -> Wordnet:
    """An unsaved copy, whose views are cached apart."""
    other = copy(wordnet)
    other.release, other.graph_token = release, uuid.uuid4()
    return other


class Handover:
    """`is_earlier`: the release is an older one, so what it lacks was removed by nobody."""

    def __init__(
        self, wordnet: Wordnet, release: Release, succession: Succession, is_earlier: bool
    ) -> None:
        self.before, self.after = wordnet, _as_if_at(wordnet, release)
        self.succession = succession
        self.tracer = Tracer(wordnet.current_release_id, release, succession)
        self.copier = DecisionCopier(self.before, self.after, self.tracer, is_earlier)
        self.batch: Batch | None = None

    def stage(self) -> None:
        """With no lock held."""
        delete_rows(decisions_of(self.after))  # Of an attempt cut short, or of its earlier turn.
        lost = [
            end
            for rows in (decisions_of(self.before), self.before.marks, self.before.flags)
            for ends in rows.filter(lost__isnull=False).values_list("lost", flat=True)
            for end in ends or ()
        ]
        self.tracer.look_for([end for end in lost if end])
        with locked(self.before):
            self.copier.touched()
        self.copier.copy(decisions_of(self.before))
        self._note_outgrown()
        self._stage_queue()
        with locked(self.before):
            touched = self.copier.touched()
        self.copier.copy(touched)

    def complete(self, current: Wordnet) -> None:
        """Under the lock, just before the release is made current."""
        self.copier.copy(self.copier.touched())
        move_marks(current, self.tracer)
        move_flags(current, self.tracer)
        move_saved_filters(current, self.tracer)
        current.holds.all().delete()
        if self.succession.moved:
            current.skips.all().delete()
        if self.batch:
            make_live(self.batch)
        unsettle(current)

    def _note_outgrown(self) -> None:
        """Accepted changes that follow from others only now."""
        accepted = decisions_of(self.after).filter(outcome=Outcome.ACCEPTED, is_outgrown=False)
        if not accepted.exists():
            return
        before, after = view_of(self.before), load_view(self.after)
        earlier = {new: old for old, new in self.succession.moved.items()}
        outgrown = []
        for key, *columns in accepted.values_list("key", *CHANGE_COLUMNS):
            change = stored_change(*columns)
            then = change.with_ids([earlier.get(synset, synset) for synset in change.synsets])
            if change.is_redundant(after, True) and not then.is_redundant(before, True):
                outgrown.append(key)
        for keys in chunks(outgrown, DECISIONS_AT_ONCE):
            decisions_of(self.after).filter(key__among=keys).update(is_outgrown=True)

    def _stage_queue(self) -> None:
        """Keep the queue going until the next run. A release that returns has its own."""
        batch = live_batch(self.before)
        if batch is None or live_batch(self.after):
            return
        rows = batch.candidates.order_by("rank", "pk")
        followed = []
        for origin, confidence, evidence, *columns in rows.values_list(
            "origin", "confidence", "evidence", *CHANGE_COLUMNS
        ):
            change = stored_change(*columns)
            ids = [self.succession.now(key) or "" for key in change.synsets]
            if all(ids):
                evidence = self.tracer.follow_evidence(evidence)
                followed.append(Suggestion(change.with_ids(ids), origin, confidence, evidence))
        floor = batch.floor if batch.is_scored else None
        self.batch = stage_batch(self.after, followed, run_number=batch.run_number, floor=floor)

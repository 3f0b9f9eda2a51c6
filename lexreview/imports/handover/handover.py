"""Handing a wordnet's work over to its next release, so that it stays with its concepts.

Decisions and the queue are copied for the new release, unseen. The transaction that makes it
current then only takes in what was done meanwhile.
"""

import uuid
from collections import defaultdict
from copy import copy
from functools import cached_property

from django.db import transaction
from django.db.models import Max, QuerySet

from lexreview.db.bulk import chunks, delete_rows, let_others_write
from lexreview.imports.handover.moving_marks import move_flags, move_marks, move_saved_filters
from lexreview.imports.handover.report import Row, changed_decisions
from lexreview.imports.handover.tracing import Place, Tracer
from lexreview.review.candidates.batches import Suggestion, stage_batch
from lexreview.review.changes.kinds import stored_change
from lexreview.review.changes.view import View
from lexreview.review.choices import Cause, Outcome
from lexreview.review.decisions.deciding import DECISIONS_AT_ONCE, settle, unsettle
from lexreview.review.decisions.locking import as_it_is_now, live_batch, locked, make_live
from lexreview.review.decisions.lookups import decisions_of, verdicts_on
from lexreview.review.decisions.tally import standing_among
from lexreview.review.decisions.views import load_view, view_of
from lexreview.review.models import (
    CHANGE_COLUMNS,
    Batch,
    Decision,
    Verdict,
    spare_key,
)
from lexreview.wordnets.graphs import base_graph
from lexreview.wordnets.identity.succession import Succession
from lexreview.wordnets.models import Release, Wordnet
from ntnmodel.records import Evidence


def stage_handover(
    wordnet: Wordnet, release: Release, succession: Succession, *, is_step_back: bool = False
) -> "Handover":
    """With no lock held. On a step back, what the earlier release lacks was removed by nobody."""
    handover = Handover(as_it_is_now(wordnet), release, succession, is_step_back)
    handover.stage()
    return handover


def finish_handover(wordnet: Wordnet, left: Release) -> list[Row]:
    """Settle the decisions, and say what became of those of `left`. Safe to repeat."""
    settle(wordnet)
    return changed_decisions(as_it_is_now(wordnet), left)


class Handover:
    def __init__(
        self, wordnet: Wordnet, release: Release, succession: Succession, is_step_back: bool
    ) -> None:
        assert wordnet.release
        self.before, self.after, self.left = wordnet, copy(wordnet), wordnet.release
        self.after.release, self.after.graph_token = release, uuid.uuid4()
        self.succession, self.is_step_back = succession, is_step_back
        self.tracer = Tracer(self.left, release, succession)
        self.taken_ids = set(succession.moved.values())
        self.last_verdict = 0
        self.batch: Batch | None = None

    @cached_property
    def files(self) -> list[View]:
        """The two releases, without any verdict."""
        bases = ((wordnet, base_graph(wordnet)) for wordnet in (self.before, self.after))
        return [View(wordnet, base, base.graph) for wordnet, base in bases]

    def stage(self) -> None:
        delete_rows(decisions_of(self.after))  # Of an attempt cut short, or of its earlier turn.
        lost = [
            end
            for rows in (decisions_of(self.before), self.before.marks, self.before.flags)
            for ends in rows.filter(lost__isnull=False).values_list("lost", flat=True)
            for end in ends or ()
        ]
        self.tracer.look_for([end for end in lost if end])
        with locked(self.before):
            self._touched()
        self._copy(decisions_of(self.before))
        self._note_outgrown()
        self._stage_queue()
        with locked(self.before):
            touched = self._touched()
        self._copy(touched)

    def complete(self, current: Wordnet) -> None:
        """Under the lock, just before the release is made current."""
        self._copy(self._touched())
        move_marks(current, self.tracer)
        move_flags(current, self.tracer)
        move_saved_filters(current, self.tracer)
        current.holds.all().delete()
        if self.succession.moved:
            current.skips.all().delete()
        if self.batch:
            make_live(self.batch)
        unsettle(current)

    def finish(self) -> list[Row]:
        return finish_handover(self.before, self.left)

    def _touched(self) -> QuerySet[Decision]:
        """Those with a verdict since the last call. The caller holds the lock."""
        since = Verdict.with_staged.filter(wordnet=self.before, pk__gt=self.last_verdict)
        self.last_verdict = Verdict.with_staged.aggregate(last=Max("pk"))["last"] or 0
        return decisions_of(self.before).filter(verdict_key__in=since.values("key"))

    def _copy(self, decisions: QuerySet[Decision]) -> None:
        ids = list(decisions.order_by("pk").values_list("pk", flat=True))
        for part in chunks(ids, DECISIONS_AT_ONCE):
            copies = self._followed(list(Decision.objects.filter(pk__in=part).order_by("pk")))
            with transaction.atomic():
                keys = [each.verdict_key for each in copies]
                decisions_of(self.after).filter(verdict_key__among=keys).delete()
                self._settle_claims(copies)
                Decision.objects.bulk_create(copies)
            let_others_write()

    def _followed(self, decisions: list[Decision]) -> list[Decision]:
        """Each becomes its unsaved copy for the new release."""
        verdicts = verdicts_on(decision for decision in decisions if decision.lost)
        for decision in decisions:
            if any(map(decision.counts, standing_among(verdicts[decision.key]))):
                # It was judged again, on what its ids had come to name.
                decision.void_until, decision.lost = decision.lost_after, None
        places = self.tracer.trace([Place(d.change.synsets, d.lost) for d in decisions])
        for decision, place in zip(decisions, places, strict=True):
            self._move(decision, place)
        return decisions

    def _move(self, decision: Decision, place: Place) -> None:
        was_in_file = not decision.lost and decision.change.is_in_file(self.files[0])
        change = decision.change.with_ids(place.ids)
        is_in_file = not place.lost and change.is_in_file(self.files[1])
        if was_in_file and not is_in_file and not self.is_step_back:
            decision.removed_after = self.last_verdict
        if not place.lost:
            decision.lost_after = 0
        elif not decision.lost:
            decision.lost_after = self.last_verdict
        is_turned = change.source != place.ids[0]
        decision.lost = place.lost[::-1] if place.lost and is_turned else place.lost
        if decision.lost and decision.outcome != Outcome.OPEN:
            _hold(decision)
        decision.pk, decision.release_id = None, self.after.current_release_id
        decision.set_change(self.after, change)
        decision.evidence = self._followed_evidence(decision.evidence)
        if decision.lost and not self._may_be_ruled_on(decision):
            _displace(decision)
        else:
            decision.is_displaced = False

    def _may_be_ruled_on(self, lost: Decision) -> bool:
        """Its ids may still name its concepts, unless they have gone to other synsets."""
        ends = zip(lost.change.synsets, lost.lost or (), strict=True)
        is_taken = any(was and key in self.taken_ids for key, was in ends)
        return not (is_taken or lost.is_displaced or lost.outcome == Outcome.OPEN)

    def _settle_claims(self, copies: list[Decision]) -> None:
        """Of the decisions that come to have the same ids, one keeps the key."""
        claims = defaultdict(list)
        earlier = decisions_of(self.after).filter(key__among=[each.key for each in copies])
        for decision in (*earlier, *copies):
            claims[decision.key].append(decision)
        for rivals in claims.values():
            rivals.sort(key=lambda d: (not d.lost, d.outcome != Outcome.OPEN, d.revision))
            for loser in rivals[:-1]:
                _displace(loser)
                if loser.pk:
                    loser.save()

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
                evidence = self._followed_evidence(evidence)
                followed.append(Suggestion(change.with_ids(ids), origin, confidence, evidence))
        floor = batch.floor if batch.is_scored else None
        self.batch = stage_batch(self.after, followed, run_number=batch.run_number, floor=floor)

    def _followed_evidence(self, evidence: Evidence) -> Evidence:
        if not (similar := evidence.get("neighbours")):
            return evidence
        return evidence | {"neighbours": list(filter(None, map(self.succession.now, similar)))}


def _displace(decision: Decision) -> None:
    decision.key, decision.is_displaced = spare_key(decision.verdict_key, 0), True
    if decision.outcome != Outcome.OPEN:
        _hold(decision)


def _hold(decision: Decision) -> None:
    """Until it is settled, which gives the exact cause."""
    decision.outcome, decision.reason, decision.cause = Outcome.HELD, "", Cause.OTHER_CONCEPT

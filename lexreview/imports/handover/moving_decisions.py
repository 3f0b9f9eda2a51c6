"""Decisions follow their synsets into a release as copies, or are held where they cannot."""

from collections import defaultdict
from functools import cached_property

from django.db import transaction
from django.db.models import Max, QuerySet

from lexreview.db.bulk import chunks, let_others_write
from lexreview.imports.handover.tracing import Place, Tracer
from lexreview.review.changes.view import View
from lexreview.review.choices import Cause, Outcome
from lexreview.review.decisions.deciding import DECISIONS_AT_ONCE
from lexreview.review.decisions.lookups import decisions_of, verdicts_on
from lexreview.review.decisions.tally import standing_among
from lexreview.review.models import Decision, Verdict, spare_key
from lexreview.wordnets.graphs import base_graph
from lexreview.wordnets.models import Wordnet


class DecisionCopier:
    def __init__(self, before: Wordnet, after: Wordnet, tracer: Tracer, is_earlier: bool) -> None:
        self.before, self.after, self.tracer, self.is_earlier = before, after, tracer, is_earlier
        self.taken_ids = set(tracer.succession.moved.values())
        self.last_verdict = 0

    @cached_property
    def files(self) -> list[View]:
        """The two releases, without any verdict."""
        bases = ((wordnet, base_graph(wordnet)) for wordnet in (self.before, self.after))
        return [View(wordnet, base, base.graph) for wordnet, base in bases]

    def touched(self) -> QuerySet[Decision]:
        """Those with a verdict since the last call. The caller holds the lock."""
        since = Verdict.with_staged.filter(wordnet=self.before, pk__gt=self.last_verdict)
        self.last_verdict = Verdict.with_staged.aggregate(last=Max("pk"))["last"] or 0
        return decisions_of(self.before).filter(verdict_key__in=since.values("key"))

    def copy(self, decisions: QuerySet[Decision]) -> None:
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
        if was_in_file and not is_in_file and not self.is_earlier:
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
        decision.evidence = self.tracer.follow_evidence(decision.evidence)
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


def _displace(decision: Decision) -> None:
    decision.key, decision.is_displaced = spare_key(decision.verdict_key, 0), True
    if decision.outcome != Outcome.OPEN:
        _hold(decision)


def _hold(decision: Decision) -> None:
    """Until it is settled, which gives the exact cause."""
    decision.outcome, decision.reason, decision.cause = Outcome.HELD, "", Cause.OTHER_CONCEPT

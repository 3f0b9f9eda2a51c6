"""Putting undecided candidates back in a batch, though its run did not propose them."""

from bisect import bisect_left
from collections.abc import Sequence

from lexreview.review.changes.change import synsets_in
from lexreview.review.choices import Origin, Outcome, Status
from lexreview.review.decisions import statuses
from lexreview.review.decisions.locking import live_batch, make_live
from lexreview.review.models import Batch, Candidate, Decision
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import parts_of_speech


def requeue(wordnet: Wordnet, decisions: Sequence[Decision]) -> None:
    """Into the live batch. The caller holds the lock, and refreshes their statuses."""
    wanted = [decision for decision in decisions if _is_worth_asking(decision)]
    if not wanted:
        return
    if not (batch := live_batch(wordnet)):
        batch = wordnet.batches.create(
            release_id=wordnet.current_release_id, revision=wordnet.revision
        )
        make_live(batch)
    add_missing(wordnet, batch, wanted)


def _is_worth_asking(decision: Decision) -> bool:
    """Not what its author took back, nor what was proposed for a synset that is lost."""
    if decision.outcome == Outcome.PENDING:
        return True
    return not (decision.origin == Origin.PERSON or decision.lost or decision.is_displaced)


def add_missing(wordnet: Wordnet, batch: Batch, decisions: Sequence[Decision]) -> None:
    keys = [decision.key for decision in decisions]
    present = {each.key for each in statuses.with_keys(batch, keys)}
    if not (missing := [decision for decision in decisions if decision.key not in present]):
        return
    pos = parts_of_speech(wordnet, synsets_in(decision.change for decision in missing))
    scored = batch.candidates.exclude(confidence=None).values_list("confidence", flat=True)
    doubts = sorted(-(confidence or 0) for confidence in scored)
    Candidate.objects.bulk_create(
        Candidate(
            **decision.shared_fields(),
            batch=batch,
            evidence=decision.evidence,
            contest=decision.contest,
            pos=pos[decision.source],
            skipped=next(iter(decision.evidence.get("skipped", ())), ""),
            rank=bisect_left(doubts, -(decision.confidence or 1)),
            status=Status.OPEN,
        )
        for decision in missing
        if all(key in pos for key in decision.change.synsets)
    )

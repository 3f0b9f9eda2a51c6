"""Writing a batch of candidates, unseen, and publishing it."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import ExitStack

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.bulk import delete_rows, insert_rows
from lexreview.errors import Refusal
from lexreview.review import statuses
from lexreview.review.choices import Origin, Outcome, Status
from lexreview.review.known import known_relations
from lexreview.review.locking import as_it_is_now, live_batch, locked
from lexreview.review.models import Batch, Candidate, Decision, candidate_key
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import parts_of_speech
from ntnmodel.records import Proposal

_COLUMNS = (
    *("key", "source", "type", "target", "origin", "status", "rank", "confidence", "evidence"),
    *("pos", "skipped", "batch_id", "wordnet_id", "run_number"),
)


class Overtaken(Refusal):
    """A wordnet was imported anew after these candidates were made from it."""


def stage_batch(
    wordnet: Wordnet,
    proposals: Iterable[Proposal],
    *,
    run_number: int | None = None,
    floor: float | None = None,
) -> Batch:
    """Write proposals for `wordnet.release`, best first. A batch with no floor is unscored."""
    now = as_it_is_now(wordnet)
    batch = Batch.objects.create(
        wordnet=wordnet,
        release_id=wordnet.current_release_id,
        run_number=run_number,
        is_scored=floor is not None,
        floor=floor or 0,
        revision=now.revision,
    )
    ranked = sorted(proposals, key=lambda proposal: -(proposal.confidence or 0))
    heads = [(candidate_key(wordnet, p.edge), *p.edge, p.origin) for p in ranked]
    computed = statuses.compute_statuses(batch, known_relations(now), heads)
    pos = parts_of_speech(wordnet, (proposal.edge[0] for proposal in ranked))
    rows = (
        (
            *(*head, status.value, rank, proposal.confidence, json.dumps(proposal.evidence)),
            pos[proposal.edge[0]],
            next(iter(proposal.evidence.get("skipped", ())), ""),
            *(batch.pk, wordnet.pk, run_number),
        )
        for rank, (proposal, head, status) in enumerate(
            zip(ranked, heads, computed, strict=True), 1
        )
    )
    insert_rows(Candidate, _COLUMNS, rows)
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
        published = Batch.objects.filter(pk__in=[batch.pk for batch in batches])
        published.update(published_at=timezone.now())


def _catch_up(wordnet: Wordnet, batch: Batch) -> None:
    decisions = Decision.objects.filter(wordnet=wordnet)
    known, pending = known_relations(wordnet), list(decisions.filter(outcome=Outcome.PENDING))
    _add_missing(wordnet, batch, pending)
    stale = statuses.lines_with_keys(batch, [decision.key for decision in pending])
    if wordnet.revision != batch.revision:
        edges = [decision.edge for decision in decisions.filter(revision__gt=batch.revision)]
        # With those since withdrawn put back, it reaches all that any of them ever reached.
        widest = known.trial().graph
        for edge in edges[: statuses.MOST_EDGES]:
            widest.add(edge)
        marked = list(wordnet.marks.values_list("synset", flat=True))
        stale += statuses.affected_lines(batch, edges, [widest]) + statuses.lines_at(batch, marked)
    statuses.refresh_statuses(batch, known, stale)


def requeue(wordnet: Wordnet, decisions: Sequence[Decision]) -> None:
    """Put undecided candidates back in the live batch, though its run did not propose them.

    The caller refreshes their statuses.
    """
    wanted = [d for d in decisions if (d.origin, d.outcome) != (Origin.PERSON, Outcome.OPEN)]
    if wanted:
        batch = live_batch(wordnet) or Batch.objects.create(
            wordnet=wordnet,
            release_id=wordnet.current_release_id,
            revision=wordnet.revision,
            published_at=timezone.now(),
        )
        _add_missing(wordnet, batch, wanted)


def _add_missing(wordnet: Wordnet, batch: Batch, decisions: Sequence[Decision]) -> None:
    keys = [decision.key for decision in decisions]
    present = {line[0] for line in statuses.lines_with_keys(batch, keys)}
    missing = [decision for decision in decisions if decision.key not in present]
    pos = parts_of_speech(wordnet, (end for d in missing for end in (d.source, d.target)))
    scored = batch.candidates.exclude(confidence=None).values_list("confidence", flat=True)
    doubts = sorted(-(confidence or 0) for confidence in scored) if missing else []
    Candidate.objects.bulk_create(
        [
            Candidate(
                **decision.proposal_fields(),
                batch=batch,
                evidence=decision.evidence,
                pos=pos[decision.source],
                skipped=next(iter(decision.evidence.get("skipped", ())), ""),
                rank=bisect_left(doubts, -(decision.confidence or 1)),
                status=Status.OPEN,
            )
            for decision in missing
            if decision.source in pos and decision.target in pos
        ]
    )


def delete_batches(batches: QuerySet[Batch]) -> None:
    """Delete those of `batches` that are not live."""
    for batch in batches.select_related("wordnet"):
        if batch != live_batch(batch.wordnet):
            delete_rows(batch.candidates.all())
            batch.delete()

"""Writing a batch of candidates, unseen, and publishing it."""

import json
import uuid
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from copy import copy
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.bulk import CHUNK, chunks, delete_rows, insert_rows
from lexreview.errors import Refusal
from lexreview.review import statuses
from lexreview.review.by_key import decisions_of
from lexreview.review.choices import Outcome
from lexreview.review.decisions import settle, unsettle
from lexreview.review.known import known_relations
from lexreview.review.locking import as_it_is_now, live_batch, locked, make_live
from lexreview.review.models import Batch, Candidate, Decision, candidate_key
from lexreview.review.requeueing import add_missing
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
    ranked = sorted(proposals, key=lambda proposal: -(proposal.confidence or 0))
    heads = [(candidate_key(wordnet, p.edge), *p.edge, p.origin) for p in ranked]
    computed = statuses.compute_statuses(now, known_relations(now), heads)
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
    changed = list(since[: statuses.MOST_EDGES + 1])
    if len(changed) > statuses.MOST_EDGES:
        unsettle(wordnet)
        transaction.on_commit(partial(settle, wordnet), robust=True)
        return
    _take_in(wordnet, batch, [each for each in changed if each.outcome == Outcome.PENDING])
    known, edges = known_relations(wordnet), [decision.edge for decision in changed]
    # With those since withdrawn put back, it reaches all that any of them ever reached.
    widest = known.trial().graph
    for edge in edges:
        widest.add(edge)
    marked = list(wordnet.marks.values_list("synset", flat=True))
    stale = statuses.affected_lines(batch, edges, [widest]) + statuses.lines_at(batch, marked)
    statuses.refresh_statuses(wordnet, batch, known, stale)


def _take_in(wordnet: Wordnet, batch: Batch, pending: Sequence[Decision]) -> None:
    """A candidate that awaits a second opinion is asked whatever the run proposes."""
    add_missing(wordnet, batch, pending)
    lines = statuses.lines_with_keys(batch, [decision.key for decision in pending])
    statuses.refresh_statuses(wordnet, batch, known_relations(wordnet), lines)


def delete_batches(batches: QuerySet[Batch]) -> None:
    """Delete those of `batches` that are not live."""
    for batch in batches.select_related("wordnet"):
        if batch != live_batch(batch.wordnet):
            delete_rows(batch.candidates.all())
            batch.delete()

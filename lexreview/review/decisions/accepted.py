"""All that is accepted at one moment, read without keeping reviewers waiting."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from lexreview.db.bulk import CHUNK, chunks
from lexreview.review.changes.change import Change
from lexreview.review.choices import Answer, Outcome
from lexreview.review.decisions.deciding import DECISIONS_AT_ONCE, settle
from lexreview.review.decisions.locking import as_it_is_now, locked
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Decision, Verdict
from lexreview.wordnets.graphs import graph_key
from lexreview.wordnets.models import Wordnet


@dataclass(slots=True)
class Accepted:
    change: Change
    origin: str
    run: int | None
    users: list[int]
    at: datetime
    was_outgrown: bool
    is_outgrown: bool = False
    """A release made it redundant, and it still is."""


def accepted_now(wordnet: Wordnet) -> tuple[Wordnet, list[Accepted]]:
    """The wordnet as it was at that moment, when no bulk work was half settled."""
    while True:
        settle(wordnet)
        before = as_it_is_now(wordnet)
        view_of(before)
        found = _accepted_among(decisions_of(before))
        with locked(wordnet) as current:
            changed = decisions_of(current).filter(revision__gt=before.revision)
            keys = list(changed.values_list("verdict_key", flat=True)[:DECISIONS_AT_ONCE])
            is_overtaken = graph_key(current) != graph_key(before) or current.backlog.exists()
            if is_overtaken or len(keys) == DECISIONS_AT_ONCE:
                continue
            for key in keys:
                found.pop(key, None)
            found |= _accepted_among(changed)
            view = view_of(current)
        for each in found.values():
            each.is_outgrown = each.change.is_outgrown(view, each.was_outgrown)
        return current, list(found.values())


def _accepted_among(decisions: QuerySet[Decision]) -> dict[str, Accepted]:
    accepted = decisions.filter(outcome=Outcome.ACCEPTED).defer("evidence").order_by("pk")
    accepts = Verdict.objects.standing().filter(answer=Answer.ACCEPT).order_by("pk")
    found = {}
    for part in chunks(accepted.iterator(CHUNK), CHUNK):
        given = defaultdict(list)
        rows = accepts.filter(key__among=[decision.verdict_key for decision in part])
        for row in rows.values_list("pk", "key", "user", "run_number", "created_at", named=True):
            given[row.key].append(row)
        for each in part:
            # None is left if it was undone just now, which the caller takes in.
            if counted := [row for row in given[each.verdict_key] if row.pk > each.counts_after]:
                run = next((row.run_number for row in counted if row.run_number), each.run_number)
                users, at = [row.user for row in counted], counted[-1].created_at
                found[each.verdict_key] = Accepted(
                    each.change, each.origin, run, users, at, each.is_outgrown
                )
    return found

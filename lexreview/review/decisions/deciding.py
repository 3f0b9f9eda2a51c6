"""The one function that turns verdicts into decisions, and the backlog for many at once."""

import uuid
from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone

from lexreview.accounts.models import User
from lexreview.db.bulk import let_others_write
from lexreview.review.changes.change import synsets_in
from lexreview.review.changes.view import Closeup, View
from lexreview.review.choices import IN_QUEUE, Answer, Cause, Outcome
from lexreview.review.decisions import statuses
from lexreview.review.decisions.locking import as_it_is_now, live_batch, locked
from lexreview.review.decisions.lookups import decisions_behind, decisions_of, verdicts_on
from lexreview.review.decisions.requeueing import requeue
from lexreview.review.decisions.tally import standing_among, tally
from lexreview.review.decisions.views import remember, view_of
from lexreview.review.models import Backlog, Decision, Verdict
from lexreview.wordnets.models import Wordnet

# Small, since reviewers wait while a step holds the lock.
DECISIONS_AT_ONCE = 250
STATUSES_AT_ONCE = 1000

Ruling = tuple[Outcome, str, str]
"""An outcome, the reason for a rejection, and the cause of a hold."""

_BROKE_A_RULE = (Cause.CYCLE, Cause.RULE)


def recompute_decisions(
    wordnet: Wordnet, decisions: Sequence[Decision], *, sweep_follows: bool = False
) -> None:
    """Bring a few decisions, the view and the queue up to date.

    Call it with the wordnet that `locked` yields, after anything that can change one of them.
    """
    before = view_of(wordnet)
    view = before.copy()
    wordnet.revision += 1
    changed = _decide(wordnet, view, decisions)
    if any(d.change.is_accepted(before) and not d.change.is_accepted(view) for d in changed):
        blocked = decisions_of(wordnet).filter(outcome=Outcome.HELD, cause__in=_BROKE_A_RULE)
        changed += _decide(wordnet, view, list(blocked))
    changes = (decision.change for decision in changed)
    moved = [change for change in changes if change.is_accepted(before) != change.is_accepted(view)]
    if moved:
        wordnet.graph_token = uuid.uuid4()
        remember(wordnet, view)
    wordnet.save(update_fields=["revision", "graph_token"])

    waiting = [decision for decision in decisions if decision.outcome == Outcome.PENDING]
    touched = {decision.key: decision for decision in (*changed, *waiting)}
    requeue(wordnet, [decision for decision in touched.values() if decision.outcome in IN_QUEUE])
    if batch := live_batch(wordnet):
        stale = statuses.with_keys(batch, touched)
        if moved and not sweep_follows:
            stale += statuses.affected_by(batch, moved, (before, view))
        statuses.refresh_statuses(wordnet, batch, view, stale)


def unsettle(wordnet: Wordnet, user: User | None = None, action: uuid.UUID | None = None) -> None:
    """Note, in the transaction that causes it, that decisions are out of date. Then `settle`."""
    Backlog.objects.create(wordnet=wordnet, user=user, action=action)


def settle(wordnet: Wordnet) -> None:
    """Work off the backlog in short transactions. Whoever calls next finishes what a kill left."""
    while wordnet.backlog.exists():
        view_of(as_it_is_now(wordnet))  # Nobody should wait while a graph is loaded.
        with locked(wordnet) as current:
            if backlog := current.backlog.order_by("pk").first():
                _take_step(current, backlog)
        let_others_write()


def _take_step(wordnet: Wordnet, backlog: Backlog) -> None:
    if backlog.last_verdict is not None:
        decisions, backlog.last_verdict = _next_decisions(wordnet, backlog)
        recompute_decisions(wordnet, decisions, sweep_follows=True)
    elif not _refresh_next_statuses(wordnet, backlog):
        backlog.delete()
        return
    backlog.save()


def _next_decisions(wordnet: Wordnet, backlog: Backlog) -> tuple[list[Decision], int | None]:
    """And how far that takes the backlog, or None at the end."""
    rows: QuerySet[Verdict] = Verdict.objects.filter(wordnet=wordnet)
    if backlog.action:
        rows = rows.filter(action=backlog.action, user=backlog.user_id)
    ahead = rows.filter(pk__gt=backlog.last_verdict or 0).order_by("pk").values_list("pk", "key")
    step = dict(ahead[:DECISIONS_AT_ONCE])
    reached = max(step) if len(step) == DECISIONS_AT_ONCE else None
    return decisions_behind(wordnet.release_id, step.values()), reached


def _refresh_next_statuses(wordnet: Wordnet, backlog: Backlog) -> bool:
    """Whether more may be left."""
    if not (batch := live_batch(wordnet)):
        return False
    lines = statuses.after_key(batch, backlog.last_candidate, STATUSES_AT_ONCE)
    statuses.refresh_statuses(wordnet, batch, view_of(wordnet), lines)
    backlog.last_candidate = lines[-1].key if lines else ""
    return len(lines) == STATUSES_AT_ONCE


def _decide(wordnet: Wordnet, view: View, decisions: Sequence[Decision]) -> list[Decision]:
    """Rule on each decision, updating `view`; save and return those that changed."""
    verdicts = verdicts_on(decisions)
    near = Closeup(view, synsets_in(decision.change for decision in decisions))
    # All go out first, so that one being withdrawn cannot block another. Of two that would
    # exclude each other, the one that was already accepted goes back in first and stays.
    for decision in decisions:
        if decision.outcome == Outcome.ACCEPTED:
            decision.change.withdraw(view)
    changed = defaultdict(list)
    for decision in sorted(decisions, key=lambda d: (d.outcome != Outcome.ACCEPTED, d.pk)):
        ruling = _rule(wordnet, near, decision, verdicts[decision.key])
        if ruling[0] == Outcome.ACCEPTED:
            decision.change.apply(view)
        if ruling != (decision.outcome, decision.reason, decision.cause):
            decision.outcome, decision.reason, decision.cause = ruling
            changed[ruling].append(decision)
    for (outcome, reason, cause), alike in changed.items():
        decisions_of(wordnet).filter(key__among=[decision.key for decision in alike]).update(
            outcome=outcome,
            reason=reason,
            cause=cause,
            revision=wordnet.revision,
            decided_at=None if outcome in IN_QUEUE else timezone.now(),
        )
    return [decision for alike in changed.values() for decision in alike]


def _rule(wordnet: Wordnet, near: Closeup, decision: Decision, rows: list[Verdict]) -> Ruling:
    change = decision.change
    if not standing_among(rows):
        return Outcome.OPEN, "", ""
    if decision.is_displaced or not all(key in near.pos for key in change.synsets):
        return Outcome.HELD, "", Cause.GONE
    current = list(filter(decision.counts, rows))
    if not standing_among(current):
        return Outcome.HELD, "", Cause.OTHER_CONCEPT
    if _awaits_word_on_removal(decision, current) and not change.is_in_file(near.view):
        return Outcome.HELD, "", Cause.REMOVED
    outcome, reason = tally(wordnet, current)
    obstacle = change.check(near) if outcome == Outcome.ACCEPTED else None
    if obstacle and not obstacle.is_moot:  # What has come to hold anyway stays accepted.
        return Outcome.HELD, "", obstacle.fault if obstacle.fault in Cause.values else Cause.RULE
    return outcome, reason, ""


def _awaits_word_on_removal(decision: Decision, rows: list[Verdict]) -> bool:
    """An accept from before the maintainer removed the relation needs a ruling to stand again."""
    standing, then = standing_among(rows), decision.removed_after
    was_accepted = any(row.pk <= then and row.answer == Answer.ACCEPT for row in rows)
    is_from_before = any(verdict.pk <= then or verdict.replaces_id for verdict in standing)
    is_ruled = any(verdict.pk > then and verdict.is_final for verdict in standing)
    return was_accepted and is_from_before and not is_ruled

"""The one function that turns verdicts into decisions, and the backlog for many at once."""

import uuid
from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone

from lexreview.accounts.models import User
from lexreview.bulk import let_others_write
from lexreview.review import statuses
from lexreview.review.by_key import decisions_behind, decisions_of, verdicts_on
from lexreview.review.choices import IN_QUEUE, Answer, Cause, Outcome
from lexreview.review.known import Known, known_relations, remember
from lexreview.review.locking import as_it_is_now, live_batch, locked
from lexreview.review.models import Backlog, Decision, Verdict
from lexreview.review.requeueing import requeue
from lexreview.review.tally import standing_among, tally
from lexreview.wordnets.models import Synset, Wordnet
from lexreview.wordnets.synsets import fetch_synsets
from ntnmodel import rules
from ntnmodel.relations import Edge

# Each step holds the lock for about a tenth of a second.
DECISIONS_AT_ONCE = 500
STATUSES_AT_ONCE = 2000

Ruling = tuple[Outcome, str, str]
"""An outcome, the reason for a rejection, and the cause of a hold."""

_BROKE_A_RULE = (Cause.CYCLE, Cause.RULE)


def recompute_decisions(wordnet: Wordnet, decisions: Sequence[Decision]) -> None:
    """Bring a few decisions, the known relations and the queue up to date.

    Call it with the wordnet that `locked` yields, after anything that can change one of them.
    """
    before = known_relations(wordnet)
    known, moved = _recompute(wordnet, decisions)
    if moved and (batch := live_batch(wordnet)):
        stale = statuses.affected_lines(batch, moved, (before.graph, known.graph))
        statuses.refresh_statuses(wordnet, batch, known, stale)


def unsettle(wordnet: Wordnet, user: User | None = None, action: uuid.UUID | None = None) -> None:
    """Note, in the transaction that causes it, that decisions are out of date. Then `settle`."""
    Backlog.objects.create(wordnet=wordnet, user=user, action=action)


def settle(wordnet: Wordnet) -> None:
    """Work off the backlog in short transactions. Whoever calls next finishes what a kill left."""
    while wordnet.backlog.exists():
        known_relations(as_it_is_now(wordnet))  # Nobody should wait while a graph is loaded.
        with locked(wordnet) as current:
            if backlog := current.backlog.order_by("pk").first():
                _take_step(current, backlog)
        let_others_write()


def _take_step(wordnet: Wordnet, backlog: Backlog) -> None:
    if backlog.last_verdict is not None:
        decisions, backlog.last_verdict = _next_decisions(wordnet, backlog)
        _recompute(wordnet, decisions)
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
    lines = statuses.lines_after(batch, backlog.last_candidate, STATUSES_AT_ONCE)
    statuses.refresh_statuses(wordnet, batch, known_relations(wordnet), lines)
    backlog.last_candidate = lines[-1][0] if lines else ""
    return len(lines) == STATUSES_AT_ONCE


def _recompute(wordnet: Wordnet, decisions: Sequence[Decision]) -> tuple[Known, list[Edge]]:
    """Return the known relations, and those that were accepted or withdrawn."""
    before = known_relations(wordnet)
    known = before.copy()
    wordnet.revision += 1
    changed = _decide(wordnet, known, decisions)
    if any(before.is_accepted(d.edge) and not known.is_accepted(d.edge) for d in changed):
        blocked = decisions_of(wordnet).filter(outcome=Outcome.HELD, cause__in=_BROKE_A_RULE)
        changed += _decide(wordnet, known, list(blocked))
    moved = [d.edge for d in changed if before.is_accepted(d.edge) != known.is_accepted(d.edge)]
    if moved:
        wordnet.graph_token = uuid.uuid4()
        remember(wordnet, known)
    wordnet.save(update_fields=["revision", "graph_token"])

    waiting = [decision for decision in decisions if decision.outcome == Outcome.PENDING]
    touched = {decision.key: decision for decision in (*changed, *waiting)}
    requeue(wordnet, [decision for decision in touched.values() if decision.outcome in IN_QUEUE])
    if batch := live_batch(wordnet):
        statuses.refresh_statuses(wordnet, batch, known, statuses.lines_with_keys(batch, touched))
    return known, moved


def _decide(wordnet: Wordnet, known: Known, decisions: Sequence[Decision]) -> list[Decision]:
    """Rule on each decision, updating `known`; save and return those that changed."""
    verdicts = verdicts_on(decisions)
    synsets = fetch_synsets(wordnet, (end for d in decisions for end in (d.source, d.target)))
    # All go out first, so that one being withdrawn cannot block another. Of two that would
    # form a cycle, the one that was already accepted goes back in first and stays.
    for decision in decisions:
        if decision.outcome == Outcome.ACCEPTED:
            known.set_accepted(decision.edge, False)
    changed = defaultdict(list)
    for decision in sorted(decisions, key=lambda d: (d.outcome != Outcome.ACCEPTED, d.pk)):
        ruling = _rule(wordnet, known, decision, verdicts[decision.key], synsets)
        if ruling[0] == Outcome.ACCEPTED:
            known.set_accepted(decision.edge, True)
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


def _rule(
    wordnet: Wordnet,
    known: Known,
    decision: Decision,
    rows: list[Verdict],
    synsets: dict[str, Synset],
) -> Ruling:
    if not standing_among(rows):
        return Outcome.OPEN, "", ""
    if decision.is_displaced or decision.source not in synsets or decision.target not in synsets:
        return Outcome.HELD, "", Cause.GONE
    current = list(filter(decision.counts, rows))
    if not standing_among(current):
        return Outcome.HELD, "", Cause.OTHER_CONCEPT
    if decision.edge not in known.base.in_file and _awaits_word_on_removal(decision, current):
        return Outcome.HELD, "", Cause.REMOVED
    outcome, reason = tally(wordnet, current)
    if outcome == Outcome.ACCEPTED:
        pos = synsets[decision.source].pos, synsets[decision.target].pos
        violation = rules.check(known.graph, decision.edge, *pos)
        # One that has since become known or implied is still true, and stays accepted.
        if violation and violation.fault not in (rules.Fault.KNOWN, rules.Fault.IMPLIED):
            is_named = violation.fault in Cause.values
            return Outcome.HELD, "", violation.fault.value if is_named else Cause.RULE
    return outcome, reason, ""


def _awaits_word_on_removal(decision: Decision, rows: list[Verdict]) -> bool:
    """An accept from before the maintainer removed the relation needs a ruling to stand again."""
    standing, then = standing_among(rows), decision.removed_after
    was_accepted = any(row.pk <= then and row.answer == Answer.ACCEPT for row in rows)
    is_from_before = any(verdict.pk <= then or verdict.replaces_id for verdict in standing)
    is_ruled = any(verdict.pk > then and verdict.is_final for verdict in standing)
    return was_accepted and is_from_before and not is_ruled

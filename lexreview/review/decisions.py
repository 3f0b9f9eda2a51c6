"""The one function that turns verdicts into decisions."""

import uuid
from collections import defaultdict
from collections.abc import Collection, Sequence

from django.utils import timezone

from lexreview.formats.memory import collector_paused
from lexreview.review import statuses
from lexreview.review.batches import requeue
from lexreview.review.by_key import decisions_on, standing_verdicts_on
from lexreview.review.choices import IN_QUEUE, Answer, Cause, Outcome
from lexreview.review.ends import is_same_concept
from lexreview.review.known import Known, known_relations, remember
from lexreview.review.locking import live_batch
from lexreview.review.models import Decision, Verdict
from lexreview.wordnets.models import Synset, Wordnet
from lexreview.wordnets.synsets import fetch_synsets
from ntnmodel import rules

Ruling = tuple[Outcome, str, str]
"""An outcome, the reason for a rejection, and the cause of a hold."""

_OUTCOMES = {
    Answer.ACCEPT.value: Outcome.ACCEPTED,
    Answer.REJECT.value: Outcome.REJECTED,
    Answer.UNSURE.value: Outcome.DISPUTED,
}


def verdicts_needed(wordnet: Wordnet, source: str) -> int:
    """The sample is drawn by source, so that all the rivals on a card need as many."""
    lot = uuid.uuid5(uuid.NAMESPACE_OID, source).int % 10_000 / 10_000
    return wordnet.quorum if lot < wordnet.quorum_share else 1


@collector_paused()
def recompute_decisions(wordnet: Wordnet, keys: Collection[str] | None = None) -> None:
    """Bring decisions (all, by default), the known relations and the queue up to date.

    Call it with the wordnet that `locked` yields, after anything that can change a decision.
    """
    before = known_relations(wordnet)
    known = before.copy()
    wordnet.revision += 1
    changed = _decide(wordnet, known, _decisions(wordnet) if keys is None else decisions_on(keys))
    if any(d.edge in before.graph and d.edge not in known.graph for d in changed):
        cyclic = _decisions(wordnet, outcome=Outcome.HELD, cause=Cause.CYCLE)
        changed += _decide(wordnet, known, cyclic)

    moved = [d.edge for d in changed if (d.edge in before.graph) != (d.edge in known.graph)]
    if moved:
        wordnet.graph_token = uuid.uuid4()
        remember(wordnet, known)
    wordnet.save(update_fields=["revision", "graph_token"])

    requeue(wordnet, [decision for decision in changed if decision.outcome in IN_QUEUE])
    if batch := live_batch(wordnet):
        if keys is None:
            stale = statuses.all_lines(batch)
        else:
            stale = statuses.lines_with_keys(batch, [decision.key for decision in changed])
            stale += statuses.affected_lines(batch, moved, (before.graph, known.graph))
        statuses.refresh_statuses(batch, known, stale)


def _decisions(wordnet: Wordnet, **alike: str) -> list[Decision]:
    return list(Decision.objects.filter(wordnet=wordnet, **alike).order_by("pk"))


def _decide(wordnet: Wordnet, known: Known, decisions: Sequence[Decision]) -> list[Decision]:
    """Rule on each decision, updating `known`; save and return those that changed."""
    verdicts = defaultdict(list)
    for verdict in standing_verdicts_on([decision.key for decision in decisions]):
        verdicts[verdict.key].append(verdict)
    synsets = fetch_synsets(wordnet, (end for d in decisions for end in (d.source, d.target)))

    # All go out first, so that one being withdrawn cannot block another. Of two that would
    # form a cycle, the one that was already accepted goes back in first and stays.
    for decision in decisions:
        known.set_accepted(decision.edge, False)
    changed = defaultdict(list)
    for decision in sorted(decisions, key=lambda d: d.outcome != Outcome.ACCEPTED):
        ruling = _rule(wordnet, known, decision, verdicts[decision.key], synsets)
        known.set_accepted(decision.edge, ruling[0] == Outcome.ACCEPTED)
        if ruling != (decision.outcome, decision.reason, decision.cause):
            decision.outcome, decision.reason, decision.cause = ruling
            changed[ruling].append(decision)

    for (outcome, reason, cause), alike in changed.items():
        Decision.objects.filter(key__among=[decision.key for decision in alike]).update(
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
    verdicts: list[Verdict],
    synsets: dict[str, Synset],
) -> Ruling:
    if not verdicts:
        return Outcome.OPEN, "", ""
    if decision.source not in synsets or decision.target not in synsets:
        return Outcome.HELD, "", Cause.GONE
    ends = synsets[decision.source], synsets[decision.target]
    current = [verdict for verdict in verdicts if all(map(is_same_concept, verdict.ends, ends))]
    if not current:
        return Outcome.HELD, "", Cause.OTHER_CONCEPT
    outcome, reason = _tally(current, verdicts_needed(wordnet, decision.source))
    if outcome == Outcome.ACCEPTED:
        violation = rules.check(known.graph, decision.edge, ends[0].pos, ends[1].pos)
        # One that has since become known or implied is still true, and stays accepted.
        if violation and violation.fault in Cause.values:
            return Outcome.HELD, "", violation.fault.value
    return outcome, reason, ""


def _tally(verdicts: list[Verdict], needed: int) -> tuple[Outcome, str]:
    rulings = [verdict for verdict in verdicts if verdict.is_final]
    if not rulings and len(verdicts) < needed:
        return Outcome.PENDING, ""
    counted = rulings[-1:] or verdicts
    if len({verdict.answer for verdict in counted}) > 1:
        return Outcome.DISPUTED, ""
    # Reasons teach different things, so one counts only if nobody gave another.
    reasons = {verdict.reason for verdict in counted} - {""}
    return _OUTCOMES[counted[0].answer], reasons.pop() if len(reasons) == 1 else ""

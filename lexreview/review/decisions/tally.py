"""What a candidate's verdicts add up to, before the graph rules have their say."""

import uuid
from collections.abc import Sequence

from lexreview.review.choices import Answer, Outcome, VerdictState
from lexreview.review.models import Verdict
from lexreview.wordnets.models import Wordnet

_OUTCOMES = {
    Answer.ACCEPT.value: Outcome.ACCEPTED,
    Answer.REJECT.value: Outcome.REJECTED,
    Answer.UNSURE.value: Outcome.DISPUTED,
}


def verdicts_needed(wordnet: Wordnet, source: str) -> int:
    """The sample is drawn by source, so that all the rivals on a card need as many.

    Once there is a verdict, `source` is the id that it saw, so that new ids draw no new sample.
    """
    if wordnet.quorum == 1 or wordnet.quorum_share == 1:
        return wordnet.quorum
    lot = uuid.uuid5(uuid.NAMESPACE_OID, source).int % 10_000 / 10_000
    return wordnet.quorum if lot < wordnet.quorum_share else 1


def standing_among(rows: Sequence[Verdict]) -> list[Verdict]:
    """Of placed verdicts and retractions."""
    return [v for v in rows if v.state == VerdictState.STANDING and v.answer != Answer.RETRACT]


def counting_among(rows: Sequence[Verdict]) -> list[Verdict]:
    """Those that stand, and were given on the concepts that their ids now name."""
    return [verdict for verdict in standing_among(rows) if verdict.decision.counts(verdict)]


def in_charge(own: Sequence[Verdict]) -> Verdict:
    """A person's ruling if they gave one, and otherwise their opinion."""
    return max(own, key=lambda verdict: (verdict.is_final, verdict.pk))


def tally(wordnet: Wordnet, rows: Sequence[Verdict]) -> tuple[Outcome, str]:
    """The outcome, and the reason for a rejection. At least one of `rows` stands."""
    standing = standing_among(rows)
    if rulings := [verdict for verdict in standing if verdict.is_final]:
        return _OUTCOMES[rulings[-1].answer], rulings[-1].reason
    if len({verdict.user_id for verdict in standing}) < verdicts_needed(wordnet, rows[0].source):
        return Outcome.PENDING, ""
    if len({verdict.answer for verdict in standing + _given_up_in_sight(rows)}) > 1:
        return Outcome.DISPUTED, ""
    # Reasons teach different things, so one counts only if nobody gave another.
    reasons = {verdict.reason for verdict in standing} - {""}
    return _OUTCOMES[standing[0].answer], reasons.pop() if len(reasons) == 1 else ""


def _given_up_in_sight(rows: Sequence[Verdict]) -> list[Verdict]:
    """Answers changed once the others' were known. They still count, so only a ruling settles."""
    undone = {row.retracts_id for row in rows}
    changed = {row.replaces_id for row in rows if not row.is_blind and row.pk not in undone}
    return [row for row in rows if row.pk in changed - undone]

"""What a release did to decisions, for its report."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _

from lexreview.db.bulk import CHUNK, chunks
from lexreview.review.changes.view import View
from lexreview.review.choices import Cause, Outcome
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Decision, Verdict
from lexreview.wordnets.models import Wordnet

IN_FILE, REJECTED_IN_FILE, REDUNDANT = "in_file", "rejected_in_file", "redundant"
RESTORED = "restored"
CHANGES = {
    Cause.GONE.value: _("Held: a synset is gone, or could not be followed"),
    Cause.OTHER_CONCEPT.value: _("Held: an id may now name another concept"),
    Cause.REMOVED.value: _("Held: the last release had it, and this one removes it"),
    Cause.CYCLE.value: _("Held: it would now close a cycle"),
    Cause.PART_OF_SPEECH.value: _("Held: it cannot join these parts of speech"),
    Cause.RULE.value: _("Held: it would now break a rule of its type"),
    REJECTED_IN_FILE: _("Rejected, but now in the file"),
    REDUNDANT: _("Accepted, but now redundant, and so not exported"),
    IN_FILE: _("Accepted, and now in the file"),
    RESTORED: _("No longer held"),
}

Row = dict[str, Any]
Standing = list[str]
"""A decision's outcome, and which of the `CHANGES` describes it, if any."""


def standings(wordnet: Wordnet) -> dict[str, Standing]:
    """As JSON, by verdict key."""
    decisions = decisions_of(wordnet).exclude(outcome=Outcome.OPEN).defer("evidence")
    if not decisions.exists():
        return {}
    view = view_of(wordnet)
    return {d.verdict_key: [d.outcome, _kind(view, d)] for d in decisions.iterator(CHUNK)}


def _kind(view: View, decision: Decision) -> str:
    if decision.outcome == Outcome.HELD:
        return decision.cause
    if decision.change.is_in_file(view):
        in_file = {Outcome.ACCEPTED.value: IN_FILE, Outcome.REJECTED.value: REJECTED_IN_FILE}
        return in_file.get(decision.outcome, "")
    if decision.outcome != Outcome.ACCEPTED:
        return ""
    return REDUNDANT if decision.change.is_outgrown(view, decision.is_outgrown) else ""


def changes_since(wordnet: Wordnet, before: Mapping[str, Standing]) -> list[Row]:
    kinds = {
        key: kind or RESTORED
        for key, (_outcome, kind) in standings(wordnet).items()
        if key in before and kind != before[key][1] and (kind or before[key][0] == Outcome.HELD)
    }
    rows = []
    for keys in chunks(kinds, CHUNK):
        verdicts = Verdict.objects.filter(key__among=keys).order_by("pk")
        seen = dict(verdicts.values_list("key", "ends"))
        rows += [
            {
                "kind": kinds[decision.verdict_key],
                "wordnet": wordnet.key,
                "language": wordnet.language,
                "edge": (decision.source, decision.relation, decision.target),
                "lemmas": [end["lemmas"] for end in seen[decision.verdict_key]],
                "was": before[decision.verdict_key][0],
            }
            for decision in decisions_of(wordnet).filter(verdict_key__among=keys).order_by("pk")
        ]
    return rows

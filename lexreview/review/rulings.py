"""An adjudicator's ruling on a decision."""

from typing import Any

from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.review.choices import Cause
from lexreview.review.entries import Entry
from lexreview.review.models import Decision, Verdict
from lexreview.review.verdicts import record_verdict


def rule_on(
    adjudicator: User, decision: Decision, answer: str, reason: str, note: str, **options: Any
) -> Verdict:
    """The options are those of `record_verdict`."""
    # Its ids name nothing now, or other concepts, on which the ruling would land.
    if decision.cause == Cause.GONE or decision.is_displaced:
        raise Refusal(_("A synset of this decision is gone. Its verdicts can only be retracted."))
    entry = Entry(decision.edge, answer, reason, note)
    options |= {"is_final": True, "seen_release": decision.release_id}
    return record_verdict(adjudicator, decision.wordnet, entry, **options)

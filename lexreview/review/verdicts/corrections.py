"""A correction is two verdicts given as one: the proposal rejected, the right change accepted."""

from dataclasses import replace

from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.review.changes.change import Change
from lexreview.review.choices import Answer
from lexreview.review.decisions.views import view_of
from lexreview.review.verdicts.entries import Entry
from lexreview.wordnets.models import Wordnet


def correction(wordnet: Wordnet, seen: Entry, right: Change) -> list[Entry]:
    """The entries that put `right` in place of the change in `seen`."""
    if right == seen.change:
        raise Refusal(_("That is the relation that was proposed. Accept it instead."))
    reason = seen.change.reason_for(right, view_of(wordnet))
    return [
        replace(seen, answer=Answer.REJECT, reason=reason),
        Entry(right, Answer.ACCEPT, "", seen.note),
    ]

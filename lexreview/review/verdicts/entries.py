"""A verdict as someone gives it, and the checks that it must pass to be recorded."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.review.changes.change import Change
from lexreview.review.choices import ANSWERS, Answer, Reason
from lexreview.review.models import HOLD_TIME
from lexreview.wordnets.models import Synset, Wordnet

LONGEST_NOTE = 4000


@dataclass(frozen=True)
class Entry:
    change: Change
    """One that nobody proposed is added, with the origin `person`."""
    answer: str
    reason: str | None = None
    note: str | None = None
    """Where it changes a verdict, None keeps that one's reason or note."""
    seconds: float | None = None
    is_sampled: bool = False


def check_note(note: str) -> None:
    if len(note) > LONGEST_NOTE:
        raise Refusal(_("A note can have at most %(count)d characters.") % {"count": LONGEST_NOTE})
    if "\0" in note:
        raise Refusal(_("A note cannot hold a null character."))


def require_synset(wordnet: Wordnet, synsets: dict[str, Synset], key: str) -> Synset:
    if key not in synsets:
        raise Refusal(_("%(wordnet)s has no synset %(key)s.") % {"wordnet": wordnet, "key": key})
    return synsets[key]


def reading_time(seconds: float | None) -> float | None:
    """A card left open for longer than its hold was not being read."""
    return seconds if seconds is not None and seconds < HOLD_TIME.total_seconds() else None


def check_words(entry: Entry) -> None:
    entry.change.check_cells()
    if entry.answer not in ANSWERS:
        message = _("A verdict is accept, reject or unsure, not %(answer)s.")
        raise Refusal(message % {"answer": entry.answer})
    if entry.reason and (entry.answer != Answer.REJECT or entry.reason not in Reason.values):
        message = _("Only a rejection has a reason, which is one of: %(reasons)s.")
        raise Refusal(message % {"reasons": ", ".join(Reason.values)})
    check_note(entry.note or "")

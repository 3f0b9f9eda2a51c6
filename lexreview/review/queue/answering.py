"""What a key on a card does, and which card follows. Each card shown has its own action id."""

import uuid
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.accounts.repeats import is_repeat, was_done
from lexreview.errors import Conflict, Refusal
from lexreview.review.candidates.filters import Filters
from lexreview.review.changes.add_relation import AddRelation
from lexreview.review.changes.change import Change
from lexreview.review.choices import Answer, MarkKind
from lexreview.review.decisions.locking import locked
from lexreview.review.decisions.views import view_of
from lexreview.review.queue.dealing import Card, Dealt, next_card
from lexreview.review.queue.skipping import put_off, skip_candidates
from lexreview.review.verdicts.actions import is_saved, remains_of
from lexreview.review.verdicts.entries import Entry
from lexreview.review.verdicts.marks import mark_synset
from lexreview.review.verdicts.recording import record_verdicts
from lexreview.review.verdicts.undoing import undo_action
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Wordnet

_TAKEN_BACK = "taken back"


@dataclass(frozen=True)
class ShownCard:
    """A card as it was when the key was pressed."""

    action: uuid.UUID
    release: int
    chosen: Change
    rivals: list[Change]
    drawn: Change | None = None
    """The one that was drawn at random, if any."""
    note: str = ""
    seconds: float | None = None

    @property
    def others(self) -> list[Change]:
        return [rival for rival in self.rivals if rival != self.chosen]


class AlreadyAnswered(Conflict):
    """The card's action was carried out with other content, and stands."""

    def __init__(self, action: uuid.UUID) -> None:
        super().__init__(_("Your first answer to this card was saved, and stands:"))
        self.action = action


def answer_card(
    user: User, wordnet: Wordnet, filters: Filters, seen: ShownCard, verb: str, *arguments: str
) -> Dealt:
    """Carry out an answer, a correction, a mark, `none`, `skip` or `add`, as one action."""
    require_role(user, wordnet)
    view_of(wordnet)  # Nobody should wait while a graph is loaded.
    # One transaction waits once for its turn, and once for the disk.
    with locked(wordnet):
        is_second = is_saved(user, seen.action)
        if is_second and not remains_of(user, wordnet, seen.action):
            raise _undone_before()
        try:
            _carry_out(user, wordnet, seen, verb, list(arguments))
        except Refusal as refusal:
            if is_second:
                raise AlreadyAnswered(seen.action) from refusal
            if was_done(user, seen.action, _TAKEN_BACK):
                raise _undone_before() from refusal
            raise
        if verb == "add":
            return _return_to(user, wordnet, filters, seen.chosen.key(wordnet), seen.note)
        return next_card(user, wordnet, filters)


def take_back(user: User, wordnet: Wordnet, filters: Filters, seen: ShownCard) -> Dealt:
    """Undo this card's own answer, whose reply never came. No other card's is touched."""
    require_role(user, wordnet)
    with locked(wordnet):
        if not (was_saved := is_saved(user, seen.action)):
            # The answer may still be on its way, and is refused if it comes.
            is_repeat(user, seen.action, _TAKEN_BACK)
    if was_saved:
        undo_action(user, wordnet, seen.action)
    notice = _("Undone.") if was_saved else _("Nothing had been saved, so nothing was undone.")
    return _return_to(user, wordnet, filters, seen.chosen.key(wordnet), seen.note, notice)


def undo_last(
    user: User, wordnet: Wordnet, filters: Filters, last: uuid.UUID | None, seen: ShownCard | None
) -> Dealt:
    """Undo the action shown as the last, unless the card on the screen has a later one."""
    if seen and is_saved(user, seen.action):
        return take_back(user, wordnet, filters, seen)
    undone = undo_action(user, wordnet, last) if last else None
    if not (undone and undone.count):
        dealt = go_on(user, wordnet, filters, seen)
        return replace(dealt, notice=_("That has already been undone."))
    is_on_screen = seen and undone.card in _keys(wordnet, seen.rivals)
    note = undone.note or (seen.note if seen and is_on_screen else "")
    dealt = _return_to(user, wordnet, filters, undone.card, note)
    return replace(dealt, notice=f"{_('Undone.')} {dealt.notice}") if dealt.notice else dealt


def go_on(user: User, wordnet: Wordnet, filters: Filters, seen: ShownCard | None) -> Dealt:
    """The card that is due, with what was typed if it is the one on the screen."""
    dealt = next_card(user, wordnet, filters)
    return _with_note(dealt, seen.chosen.key(wordnet), seen.note) if seen else dealt


def _undone_before() -> Conflict:
    return Conflict(_("This card was answered before, and that was undone. Reload it."))


def _return_to(
    user: User, wordnet: Wordnet, filters: Filters, key: str, note: str, notice: str = ""
) -> Dealt:
    dealt = _with_note(next_card(user, wordnet, filters, key), key, note)
    return replace(dealt, notice=f"{notice} {dealt.notice}".strip())


def _with_note(dealt: Dealt, key: str, note: str) -> Dealt:
    """A note goes only on the candidate that it was typed for."""
    if isinstance(dealt, Card) and any(rival.key == key for rival in dealt.rivals):
        return replace(dealt, note=note, noted=key)
    return dealt


def _carry_out(
    user: User, wordnet: Wordnet, seen: ShownCard, verb: str, arguments: list[str]
) -> None:
    action, card = seen.action, seen.chosen.key(wordnet)
    if verb == "skip":
        skip_candidates(user, wordnet, [card, *_keys(wordnet, seen.others)], action, seen.note)
    elif verb in MarkKind.values:
        synset = seen.chosen.source if verb == MarkKind.PARENTLESS else seen.chosen.target
        mark_synset(
            *(user, wordnet, MarkKind(verb), synset, action),
            note=seen.note,
            card=card,
            seen_release=seen.release,
        )
    else:
        receipt = record_verdicts(
            *(user, wordnet, _entries(wordnet, seen, verb, arguments)),
            action=action,
            # Otherwise it is that of the first verdict, which follows its synsets to new ids.
            card=card if verb == "add" else "",
            seen_release=seen.release,
        )
        # Someone who is unsure of the best rival does not want the rest at once.
        if verb == Answer.UNSURE and receipt.recorded and seen.others:
            put_off(user, wordnet, _keys(wordnet, seen.others), action)


def _entries(wordnet: Wordnet, seen: ShownCard, verb: str, arguments: list[str]) -> list[Entry]:
    chosen = Entry(seen.chosen, verb, "", seen.note, seen.seconds, seen.chosen == seen.drawn)
    match verb, arguments:
        case "none", _:
            rest = [Entry(e, Answer.REJECT, is_sampled=e == seen.drawn) for e in seen.others]
            return [replace(chosen, answer=Answer.REJECT), *rest]
        case "flip", _:
            return correction(wordnet, chosen, seen.chosen.with_ids(seen.chosen.synsets[::-1]))
        case "retype", [new_type]:
            return correction(wordnet, chosen, seen.chosen.with_cells(relation=new_type))
        case "retarget", [new_target]:
            return correction(wordnet, chosen, seen.chosen.with_cells(target=new_target))
        case "add", [new_type, new_target]:
            added = AddRelation.of((seen.chosen.source, new_type, new_target))
            return [Entry(added, Answer.ACCEPT)]
    return [replace(chosen, reason="".join(arguments))]


def correction(wordnet: Wordnet, seen: Entry, right: Change) -> list[Entry]:
    """Two verdicts given as one: the change in `seen` rejected, and `right` accepted."""
    if right == seen.change:
        raise Refusal(_("That is the relation that was proposed. Accept it instead."))
    reason = seen.change.reason_for(right, view_of(wordnet))
    return [
        replace(seen, answer=Answer.REJECT, reason=reason),
        Entry(right, Answer.ACCEPT, "", seen.note),
    ]


def _keys(wordnet: Wordnet, changes: list[Change]) -> list[str]:
    return [change.key(wordnet) for change in changes]

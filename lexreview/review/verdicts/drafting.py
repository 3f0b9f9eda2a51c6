"""Turning one person's entries into verdicts that are ready to be saved."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.errors import Conflict, Refusal
from lexreview.review.changes.change import Change, synsets_in
from lexreview.review.changes.view import Closeup
from lexreview.review.choices import Answer, MarkKind, Origin
from lexreview.review.decisions.locking import published_batches
from lexreview.review.decisions.lookups import (
    candidates_with,
    decisions_behind,
    decisions_on,
    verdicts_on,
)
from lexreview.review.decisions.standing_marks import marks_in_force
from lexreview.review.decisions.tally import counting_among, in_charge, standing_among
from lexreview.review.decisions.views import view_of
from lexreview.review.decisions.visibility import could_know_others, require_unchanged
from lexreview.review.models import Candidate, Decision, Verdict, spare_key
from lexreview.review.verdicts.entries import Entry, check_words, reading_time, require_synset
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Role, Wordnet

Drafted = tuple[Verdict | Refusal, bool]
"""What became of an entry, and whether that is a new verdict."""


@dataclass
class Drafter:
    """Checks entries in order, each as if those before it had taken effect."""

    user: User
    wordnet: Wordnet
    replace: bool = False
    """An entry may change the person's own verdict."""
    is_final: bool = False
    """The entries are rulings."""
    seen_verdict: int | None = None
    """The last one that the sender was shown. A later one is a conflict."""

    def __post_init__(self) -> None:
        self.view = view_of(self.wordnet).trial()
        self.answers: dict[str, str] = {}
        """Of the new verdicts so far."""

    def draft(self, entries: Sequence[Entry]) -> list[Drafted]:
        """Call it again for further entries of the same action."""
        self._load([entry.change for entry in entries])
        drafted: list[Drafted] = []
        for entry in entries:
            try:
                drafted.append(self._draft(entry))
            except Refusal as refusal:
                drafted.append((refusal, False))
        return drafted

    def _load(self, changes: list[Change]) -> None:
        wordnet, release = self.wordnet, self.wordnet.release_id
        keys, synsets = {change.key(wordnet) for change in changes}, synsets_in(changes)
        self.near = Closeup(self.view, synsets)
        self.marks = marks_in_force(wordnet, synsets, self.view)
        self.decisions = {decision.key: decision for decision in decisions_on(release, keys)}
        self.taken = {each.verdict_key for each in decisions_behind(release, keys)}
        self.rows = verdicts_on(self.decisions.values())
        # Earlier batches too: the card that was seen may be from one that is no longer live.
        self.candidates: dict[str, Candidate] = {}
        for batch in published_batches(wordnet):
            if batch.release_id == release and (unfound := keys.difference(self.candidates)):
                self.candidates |= {c.key: c for c in candidates_with(batch, unfound)}

    def _draft(self, entry: Entry) -> Drafted:
        check_words(entry)
        draft = self._as_given(entry)
        if said := self.answers.get(draft.key):
            if said != draft.answer:
                raise Refusal(_("An earlier row gives another verdict on this."))
            return draft, False
        rows = self.rows[draft.decision.key]
        own = [verdict for verdict in standing_among(rows) if verdict.user_id == self.user.pk]
        current = list(filter(draft.decision.counts, own))
        if self.is_final:
            # A ruling is always new: it must overrule any that was given since.
            self._require_rulings_seen(rows)
        elif same := self._already_said(current, entry):
            return same, False
        elif current:
            self._allow_change(draft, entry, current)
        if self.seen_verdict is not None:
            require_unchanged(self.user, draft.decision, rows, self.seen_verdict, draft.is_final)
        draft.replaces = next((v for v in own[::-1] if v.is_final == draft.is_final), None)
        if draft.replaces in current:
            _keep_the_rest(draft, entry)
        draft.is_blind = not (draft.is_final or could_know_others(self.user.pk, rows))
        self._apply_rules(draft)
        self.answers[draft.key] = draft.answer
        return draft, True

    def _as_given(self, entry: Entry) -> Verdict:
        change = entry.change
        ends = [require_synset(self.wordnet, self.near.synsets, end) for end in change.synsets]
        key = change.key(self.wordnet)
        decision = self.decisions.get(key) or self._new_decision(key, change)
        proposed = self.candidates.get(key) or decision
        draft = Verdict(
            **proposed.shared_fields() | {"key": decision.verdict_key},
            user=self.user,
            answer=entry.answer,
            reason=entry.reason or "",
            note=entry.note or "",
            is_final=self.is_final,
            seconds=reading_time(entry.seconds),
            is_sampled=entry.is_sampled,
            ends=[{"ili": end.ili, "lemmas": end.lemmas} for end in ends],
        )
        draft.decision = decision
        return draft

    def _new_decision(self, key: str, change: Change) -> Decision:
        if proposed := self.candidates.get(key):
            decision = Decision(**proposed.shared_fields(), evidence=proposed.evidence)
        else:
            decision = Decision(wordnet=self.wordnet, origin=Origin.PERSON)
        decision.set_change(self.wordnet, change)
        decision.release_id = release = self.wordnet.current_release_id
        # These ids may have named other concepts, whose verdicts keep the key.
        decision.verdict_key = spare_key(key, release) if key in self.taken else key
        return decision

    def _require_rulings_seen(self, rows: list[Verdict]) -> None:
        rulings = [verdict for verdict in counting_among(rows) if verdict.is_final]
        is_told = self.replace or self.seen_verdict is not None
        if rulings and not is_told and rulings[-1].user_id != self.user.pk:
            name, answer = rulings[-1].user.username, rulings[-1].get_answer_display()
            message = _("%(name)s has already ruled on this: %(answer)s.")
            raise Conflict(message % {"name": name, "answer": answer})

    def _already_said(self, own: list[Verdict], entry: Entry) -> Verdict | None:
        for verdict in [in_charge(own)] if self.replace and own else own:
            details = (verdict.reason, entry.reason), (verdict.note, entry.note)
            unsaid = (None,) if self.replace else (None, "")
            is_nothing_new = all(new in (old, *unsaid) for old, new in details)
            if verdict.answer == entry.answer and is_nothing_new:
                return verdict
        return None

    def _allow_change(self, draft: Verdict, entry: Entry, own: list[Verdict]) -> None:
        """Unasked, only a reason or a note may be added."""
        earlier = in_charge(own)
        details = (earlier.reason, entry.reason), (earlier.note, entry.note)
        if not self.replace:
            if earlier.answer != entry.answer:
                raise Conflict(_("You already gave another verdict on this. Undo that first."))
            if any(old and new and old != new for old, new in details):
                raise Conflict(_("You already gave this verdict, with another reason or note."))
            draft.reason, draft.note = (new or old for old, new in details)
        if earlier.is_final:
            require_role(self.user, self.wordnet, Role.ADJUDICATOR)
            draft.is_final = True

    def _apply_rules(self, draft: Verdict) -> None:
        """Raise if the rules forbid this verdict, and otherwise let later entries see it."""
        change, is_accept = draft.change, draft.answer == Answer.ACCEPT
        was_proposed = draft.decision.key in self.candidates or draft.decision.pk
        is_checked = is_accept and not change.is_in(self.view) if was_proposed else True
        obstacle = change.check(self.near) if is_checked else None
        if obstacle and (is_accept or obstacle.is_no_question):
            raise obstacle
        if is_accept and (MarkKind.PARENTLESS, change.source) in self.marks & change.closing_marks:
            raise Conflict(_("This synset is marked as rightly having no parent. Undo that first."))
        (change.apply if is_accept else change.withdraw)(self.view)


def _keep_the_rest(draft: Verdict, entry: Entry) -> None:
    earlier = draft.replaces
    assert earlier
    if entry.reason is None and draft.answer == Answer.REJECT:
        draft.reason = earlier.reason
    if entry.note is None:
        draft.note = earlier.note
    for name in ("origin", "confidence", "run_number", "seconds", "is_sampled"):
        setattr(draft, name, getattr(earlier, name))

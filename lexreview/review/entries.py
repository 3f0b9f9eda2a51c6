"""A verdict as someone gives it, and the checks that it must pass to be recorded."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.review.by_key import candidates_with, decisions_on, standing_verdicts_on
from lexreview.review.choices import Answer, Origin, Reason
from lexreview.review.ends import describe_end, is_same_concept
from lexreview.review.known import known_relations
from lexreview.review.locking import published_batches
from lexreview.review.models import HOLD_TIME, Candidate, Decision, Verdict, candidate_key
from lexreview.review.refusals import RuleRefusal
from lexreview.wordnets.models import Synset, Wordnet
from lexreview.wordnets.synsets import fetch_synsets
from ntnmodel import rules
from ntnmodel.relations import TYPES, Edge, canonical

LONGEST_NOTE = 4000


@dataclass(frozen=True)
class Entry:
    edge: Edge
    """In either direction. One that nobody proposed is added, with the origin `person`."""
    answer: str
    reason: str = ""
    note: str = ""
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


class Checker:
    """Checks one person's entries in order, each as if those before it had taken effect."""

    def __init__(self, user: User, wordnet: Wordnet, entries: Sequence[Entry]) -> None:
        edges = [canonical(*entry.edge) for entry in entries]
        keys = [candidate_key(wordnet, edge) for edge in edges]
        self.wordnet = wordnet
        self.known = known_relations(wordnet).trial()
        self.synsets = fetch_synsets(wordnet, (end for edge in edges for end in edge[::2]))
        standing = standing_verdicts_on(keys)
        self.own = {verdict.key: verdict for verdict in standing if verdict.user_id == user.pk}
        self.decisions = {d.key: d for d in decisions_on(keys)}
        # Earlier batches too: the card that was seen may be from one that is no longer live.
        self.candidates: dict[str, Candidate] = {}
        for batch in published_batches(wordnet):
            if unfound := set(keys).difference(self.candidates):
                self.candidates |= {c.key: c for c in candidates_with(batch, unfound)}

    def draft(self, entry: Entry) -> Verdict:
        """The entry as an unsaved verdict, still without its user and action."""
        _check_words(entry)
        edge = canonical(*entry.edge)
        ends = [require_synset(self.wordnet, self.synsets, key) for key in edge[::2]]
        key = candidate_key(self.wordnet, edge)
        proposed = self.candidates.get(key) or self.decisions.get(key)
        return Verdict(
            wordnet=self.wordnet,
            key=key,
            source=edge[0],
            type=edge[1],
            target=edge[2],
            origin=proposed.origin if proposed else Origin.PERSON,
            confidence=proposed.confidence if proposed else None,
            run_number=proposed.run_number if proposed else None,
            answer=entry.answer,
            reason=entry.reason,
            note=entry.note,
            seconds=_reading_time(entry.seconds),
            is_sampled=entry.is_sampled,
            ends=[describe_end(end) for end in ends],
        )

    def is_current(self, verdict: Verdict) -> bool:
        ends = self.synsets[verdict.source], self.synsets[verdict.target]
        return all(map(is_same_concept, verdict.ends, ends))

    def apply_rules(self, draft: Verdict) -> None:
        """Raise if the graph rules forbid this verdict, and otherwise let later entries see it."""
        edge, is_accept = draft.edge, draft.answer == Answer.ACCEPT
        was_proposed = draft.key in self.candidates or draft.key in self.decisions
        if (is_accept or not was_proposed) and not (was_proposed and edge in self.known.graph):
            pos = [self.synsets[key].pos for key in edge[::2]]
            violation = rules.check(self.known.graph, edge, *pos)
            if violation and (is_accept or violation.fault in ("self_loop", "known")):
                raise RuleRefusal(edge, violation)
        self.known.set_accepted(edge, is_accept)

    def new_decision(self, draft: Verdict) -> Decision:
        candidate = self.candidates.get(draft.key)
        return Decision(**draft.proposal_fields(), evidence=candidate.evidence if candidate else {})


def _reading_time(seconds: float | None) -> float | None:
    """A card left open for longer than its hold was not being read."""
    return seconds if seconds is not None and seconds < HOLD_TIME.total_seconds() else None


def _check_words(entry: Entry) -> None:
    if entry.edge[1] not in TYPES:
        raise Refusal(_("%(type)s is not a WN-LMF relation type.") % {"type": entry.edge[1]})
    if entry.answer not in (Answer.ACCEPT, Answer.REJECT, Answer.UNSURE):
        message = _("A verdict is accept, reject or unsure, not %(answer)s.")
        raise Refusal(message % {"answer": entry.answer})
    if entry.reason and (entry.answer != Answer.REJECT or entry.reason not in Reason.values):
        message = _("Only a rejection has a reason, which is one of: %(reasons)s.")
        raise Refusal(message % {"reasons": ", ".join(Reason.values)})
    check_note(entry.note)

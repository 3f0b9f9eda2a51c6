"""Undo, which gives back exactly what stood before, and deletes no verdict."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from lexreview.accounts.models import User
from lexreview.db.bulk import chunks
from lexreview.review.candidates.filters import open_candidates
from lexreview.review.choices import Answer, MarkKind
from lexreview.review.decisions.locking import as_it_is_now, locked
from lexreview.review.decisions.lookups import decisions_behind, placed, verdicts_on
from lexreview.review.decisions.views import view_of
from lexreview.review.decisions.visibility import could_know_others
from lexreview.review.models import Action, Mark, Skip, Verdict, VerdictQuerySet
from lexreview.review.verdicts.actions import verdicts_of_action
from lexreview.review.verdicts.landing import MOST_AT_ONCE, Staging, land_at_once
from lexreview.review.verdicts.marks import withdraw_mark
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Role, Wordnet


@dataclass(frozen=True)
class Undone:
    count: int
    """Of verdicts, marks and skipped candidates."""
    card: str
    """The key of a candidate on the card that was answered."""
    note: str
    """What had been typed on it."""


def undo_action(user: User, wordnet: Wordnet, action: uuid.UUID) -> Undone:
    """Undo what still stands of the person's own action."""
    require_role(user, wordnet)
    verdicts = verdicts_of_action(user, action).filter(wordnet=wordnet)
    first = placed(verdicts.standing()[:1])
    marks = list(wordnet.marks.filter(user=user, action=action, withdrawn_at=None))
    skips = list(wordnet.skips.filter(user=user, action=action).order_by("pk"))

    retracted = undo_verdicts(user, wordnet, verdicts)
    for mark in marks:
        withdraw_mark(user, mark)
    wordnet.skips.filter(user=user, action=action).delete()

    parts: list[Verdict | Mark | Skip] = [*first, *marks, *skips]
    if not parts:
        return Undone(0, "", "")
    cards = [
        *Action.objects.filter(user=user, key=action).values_list("card", flat=True),
        *(verdict.decision.key for verdict in first),
        *(skip.key for skip in skips),
        *(key for mark in marks for key in _reopened_by(wordnet, mark)),
    ]
    return Undone(retracted or len(parts), next(filter(None, cards), ""), parts[0].note)


def _reopened_by(wordnet: Wordnet, mark: Mark) -> list[str]:
    end = "source" if mark.kind == MarkKind.PARENTLESS else "target"
    reopened = open_candidates(wordnet).filter(**{end: mark.synset})
    return list(reopened.values_list("key", flat=True)[:1])


def undo_verdict(user: User, verdict: Verdict) -> int:
    return undo_verdicts(user, verdict.wordnet, Verdict.objects.filter(pk=verdict.pk))


def undo_verdicts(user: User, wordnet: Wordnet, verdicts: VerdictQuerySet) -> int:
    """Retract those that stand, and count them. Any that they had replaced stand again."""
    return retract(user, wordnet, verdicts.standing())


def retract(user: User, wordnet: Wordnet, verdicts: VerdictQuerySet) -> int:
    """All or none of them, and their number. Other people's need an adjudicator."""
    verdicts, action = verdicts.filter(wordnet=wordnet).order_by("pk"), uuid.uuid4()
    view_of(wordnet)  # Nobody should wait while a graph is loaded.
    with locked(wordnet) as current:
        few = list(verdicts[: MOST_AT_ONCE + 1])
        if len(few) <= MOST_AT_ONCE:
            if retractions := _retractions(user, current, few):
                land_at_once(current, action, retractions)
            return len(few)

    ids = list(verdicts.values_list("pk", flat=True))
    with Staging(user, as_it_is_now(wordnet), action) as staging:
        for part in chunks(ids, MOST_AT_ONCE):
            some = list(Verdict.objects.filter(pk__in=part).order_by("pk"))
            staging.write(_retractions(user, staging.wordnet, some))
        with staging.landing():
            return len(ids)


def _retractions(user: User, wordnet: Wordnet, verdicts: Sequence[Verdict]) -> list[Verdict]:
    is_own = all(verdict.user_id == user.pk for verdict in verdicts)
    require_role(user, wordnet, Role.LEXICOGRAPHER if is_own else Role.ADJUDICATOR)
    decisions = decisions_behind(wordnet.release_id, {verdict.key for verdict in verdicts})
    by_key = {rows[0].key: rows for rows in verdicts_on(decisions).values()}
    return [_retraction(user, verdict, by_key[verdict.key]) for verdict in verdicts]


def _retraction(user: User, verdict: Verdict, rows: list[Verdict]) -> Verdict:
    retraction = Verdict(
        **verdict.shared_fields(),
        user=user,
        answer=Answer.RETRACT,
        retracts=verdict,
        ends=verdict.ends,
        is_blind=not could_know_others(verdict.user_id, rows),
    )
    retraction.decision = rows[0].decision
    return retraction

"""Recording and undoing verdicts. Pages, the API and sheets all come through here."""

import uuid
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.prepared import prepared
from lexreview.review.choices import Answer
from lexreview.review.decisions import recompute_decisions
from lexreview.review.entries import Checker, Entry
from lexreview.review.locking import as_it_is_now, locked
from lexreview.review.models import Decision, Verdict, VerdictQuerySet
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Role, Wordnet


@dataclass
class Receipt:
    """What became of each entry, by its position."""

    action: uuid.UUID
    recorded: dict[int, Verdict] = field(default_factory=dict)
    repeated: dict[int, Verdict] = field(default_factory=dict)
    """The same person had already said the same, or this action was already carried out."""
    refused: dict[int, Refusal] = field(default_factory=dict)

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for _, verdict in sorted((self.recorded | self.repeated).items())]


def record_verdict(
    user: User,
    wordnet: Wordnet,
    entry: Entry,
    *,
    action: uuid.UUID | None = None,
    replace: bool = False,
    is_final: bool = False,
    seen_release: int | None = None,
) -> Verdict:
    """One verdict, durable on return; or a Refusal. The options are those of `record_verdicts`."""
    receipt = record_verdicts(
        user,
        wordnet,
        [entry],
        action=action,
        replace=replace,
        is_final=is_final,
        seen_release=seen_release,
    )
    return receipt.verdicts[0]


def record_verdicts(
    user: User,
    wordnet: Wordnet,
    entries: Sequence[Entry],
    *,
    action: uuid.UUID | None = None,
    replace: bool = False,
    is_final: bool = False,
    partly: bool = False,
    dry_run: bool = False,
    seen_release: int | None = None,
) -> Receipt:
    """Record entries as one action, which is undone as one.

    action: a key chosen by the caller. A second call with it records nothing more.
    replace: supersede the person's own verdict on a candidate; otherwise another is refused.
    is_final: an adjudicator's ruling, which decides alone.
    partly: record the entries that pass and list the rest; otherwise the first refusal is raised.
    dry_run: check and list, but record nothing.
    seen_release: the release that the person was shown, if it may be older than `wordnet`'s.
    """
    require_role(user, wordnet, Role.ADJUDICATOR if is_final else Role.LEXICOGRAPHER)
    receipt = Receipt(action or uuid.uuid4())
    # The preview of a long sheet must not make other people's verdicts wait.
    with nullcontext(as_it_is_now(wordnet)) if dry_run else locked(wordnet) as current:
        if earlier := _recorded_before(user, wordnet, receipt.action):
            receipt.repeated = dict(enumerate(earlier))
            return receipt
        _require_reviewable(current, seen_release or wordnet.release_id)
        checker = Checker(user, current, entries)
        superseded = _sort_entries(checker, entries, receipt, replace or is_final, is_final)
        if receipt.refused and not partly:
            raise next(iter(receipt.refused.values()))
        if receipt.recorded and not dry_run:
            _save(user, checker, receipt, superseded)
    return receipt


def _require_reviewable(current: Wordnet, seen_release: int | None) -> None:
    if current.is_reference:
        raise Refusal(_("%(wordnet)s is a reference and is not reviewed.") % {"wordnet": current})
    if current.release_id != seen_release:
        raise Refusal(_("The wordnet was imported anew meanwhile. Look at the card again."))


def _sort_entries(
    checker: Checker, entries: Sequence[Entry], receipt: Receipt, replace: bool, is_final: bool
) -> list[Verdict]:
    """Fill the receipt, and return the person's own verdicts that the new ones supersede."""
    superseded = []
    for place, entry in enumerate(entries):
        try:
            draft = checker.draft(entry)
            draft.is_final = is_final
            own = checker.own.get(draft.key)
            if own and checker.is_current(own):
                if _says_the_same(own, draft, exactly=replace):
                    receipt.repeated[place] = own
                    continue
                if not replace or own.pk is None:
                    raise Refusal(_("You already gave another verdict on this. Undo that first."))
            checker.apply_rules(draft)
        except Refusal as refusal:
            receipt.refused[place] = refusal
        else:
            superseded += [own] if own else []
            receipt.recorded[place] = checker.own[draft.key] = draft
    return superseded


def _says_the_same(own: Verdict, draft: Verdict, exactly: bool) -> bool:
    # A ruling is always new: it must overrule any that was given since.
    if draft.is_final or own.answer != draft.answer:
        return False
    details = (own.reason, draft.reason), (own.note, draft.note)
    return all(new == old or not (new or exactly) for old, new in details)


def _save(user: User, checker: Checker, receipt: Receipt, superseded: list[Verdict]) -> None:
    drafts = list(receipt.recorded.values())
    for draft in drafts:
        draft.user, draft.action = user, receipt.action
    Verdict.objects.bulk_create([_retraction(user, v, receipt.action) for v in superseded] + drafts)
    Decision.objects.bulk_create(
        checker.new_decision(draft) for draft in drafts if draft.key not in checker.decisions
    )
    recompute_decisions(checker.wordnet, [draft.key for draft in drafts])


def verdicts_of_action(user: User, action: uuid.UUID) -> VerdictQuerySet:
    return Verdict.objects.given().filter(action=action, user=user).order_by("pk")


@prepared
def _recorded_before(user: User, wordnet: Wordnet, action: uuid.UUID) -> QuerySet[Verdict]:
    return verdicts_of_action(user, action).filter(wordnet=wordnet)


def undo_verdict(user: User, verdict: Verdict) -> list[Verdict]:
    return undo_verdicts(user, verdict.wordnet, Verdict.objects.filter(pk=verdict.pk))


def undo_verdicts(user: User, wordnet: Wordnet, verdicts: VerdictQuerySet) -> list[Verdict]:
    """Retract and return those of `verdicts` that still stand. Others' need an adjudicator."""
    action = uuid.uuid4()
    with locked(wordnet) as current:
        standing = list(verdicts.standing().filter(wordnet=wordnet))
        is_own = all(verdict.user_id == user.pk for verdict in standing)
        require_role(user, wordnet, Role.LEXICOGRAPHER if is_own else Role.ADJUDICATOR)
        if standing:
            Verdict.objects.bulk_create(_retraction(user, v, action) for v in standing)
            recompute_decisions(current, {verdict.key for verdict in standing})
    return standing


def _retraction(user: User, verdict: Verdict, action: uuid.UUID) -> Verdict:
    return Verdict(
        **verdict.proposal_fields(),
        user=user,
        answer=Answer.RETRACT,
        retracts=verdict,
        action=action,
        ends=verdict.ends,
    )

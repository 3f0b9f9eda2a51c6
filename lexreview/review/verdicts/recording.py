"""Recording verdicts. Pages, the API and sheets all come through here."""

import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from typing import Any

from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.db.bulk import chunks
from lexreview.errors import Conflict, Refusal
from lexreview.review.decisions.locking import as_it_is_now, locked
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Verdict
from lexreview.review.verdicts.actions import note_action, verdicts_of_action, was_carried_out
from lexreview.review.verdicts.drafting import Drafter
from lexreview.review.verdicts.entries import Entry
from lexreview.review.verdicts.landing import MOST_AT_ONCE, Staging, land_at_once
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Role, Wordnet

Report = Callable[[int, Verdict | Refusal, bool], None]
"""Is told an entry's place, what became of it, and whether that is a new verdict."""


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


def record_verdict(user: User, wordnet: Wordnet, entry: Entry, **options: Any) -> Verdict:
    """One verdict, durable on return; or a Refusal. The options are those of `record_many`."""
    return record_verdicts(user, wordnet, [entry], **options).verdicts[0]


def record_verdicts(
    user: User,
    wordnet: Wordnet,
    entries: Sequence[Entry],
    *,
    action: uuid.UUID | None = None,
    partly: bool = False,
    **options: Any,
) -> Receipt:
    """As `record_many`, for entries that fit in memory.

    partly: record the entries that pass and list the rest; otherwise the first refusal is raised.
    """
    receipt = Receipt(action or uuid.uuid4())

    def report(place: int, result: Verdict | Refusal, is_new: bool) -> None:
        if isinstance(result, Verdict):
            (receipt.recorded if is_new else receipt.repeated)[place] = result
        elif partly:
            receipt.refused[place] = result
        else:
            raise result

    said = [(e.change.identity, e.answer, e.reason or "", e.note or "") for e in entries]
    options.setdefault("content", [wordnet.key, said, bool(options.get("is_final"))])
    if not record_many(user, wordnet, entries, action=receipt.action, report=report, **options):
        receipt.repeated = dict(enumerate(verdicts_of_action(user, receipt.action)))
    return receipt


def record_many(
    user: User,
    wordnet: Wordnet,
    entries: Iterable[Entry],
    *,
    action: uuid.UUID,
    report: Report,
    content: object = None,
    card: str = "",
    dry_run: bool = False,
    seen_release: int | None = None,
    **drafting: Any,
) -> bool:
    """Record any number of entries as one action, which lands whole and is undone as one.

    action: a key chosen by the caller. A second call with it reports nothing, and returns False.
    content: what was sent. A second call with the action and other content is a Conflict.
    card: the candidate to show when it is undone, if not that of its first verdict.
    dry_run: check and report, but record nothing.
    seen_release: the release that the person was shown, if it may be older than `wordnet`'s.
    drafting: `replace`, `is_final` and `seen_verdict`, as `Drafter` takes them.
    """
    is_final = drafting.get("is_final")
    require_role(user, wordnet, Role.ADJUDICATOR if is_final else Role.LEXICOGRAPHER)
    places, parts = count(), chunks(entries, MOST_AT_ONCE)
    first_parts = list(islice(parts, 2))

    def begin(current: Wordnet) -> Drafter | None:
        if was_carried_out(user, action, content):
            return None
        require_reviewable(current, seen_release or wordnet.release_id)
        return Drafter(user, current, **drafting)

    def new_verdicts(drafter: Drafter, part: list[Entry]) -> list[Verdict]:
        drafted = drafter.draft(part)
        for result, is_new in drafted:
            report(next(places), result, is_new)
        return [result for result, is_new in drafted if is_new and isinstance(result, Verdict)]

    if len(first_parts) < 2 and not dry_run:
        view_of(wordnet)  # Nobody should wait while a graph is loaded.
        with locked(wordnet) as current:
            drafter = begin(current)
            if drafter and first_parts and (verdicts := new_verdicts(drafter, first_parts[0])):
                note_action(user, current, action, content, card)
                land_at_once(current, action, verdicts)
        return drafter is not None

    if not (drafter := begin(as_it_is_now(wordnet))):
        return False
    drafts = (new_verdicts(drafter, part) for part in chain(first_parts, parts))
    if dry_run:
        for _verdicts in drafts:
            pass
        return True
    with Staging(user, drafter.wordnet, action) as staging:
        for verdicts in filter(None, drafts):
            staging.write(verdicts)
        if staging.keys:
            with staging.landing() as current:
                note_action(user, current, action, content, card)
    return True


def require_reviewable(current: Wordnet, seen_release: int | None) -> None:
    if current.is_reference:
        raise Refusal(_("%(wordnet)s is a reference and is not reviewed.") % {"wordnet": current})
    if current.release_id != seen_release:
        raise Conflict(_("The wordnet was imported anew meanwhile. Look at the card again."))

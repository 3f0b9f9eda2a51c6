"""Candidates, decisions and verdicts with the names of their synsets, for lists."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.imports.handover.tracing import Lost
from lexreview.pages.access import Request
from lexreview.pages.sending.sent import page_address, seen_in
from lexreview.review.changes.change import Change, synsets_in
from lexreview.review.choices import Cause
from lexreview.review.decisions.lookups import placed
from lexreview.review.models import AboutChange, Decision, Verdict
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import parts_of_speech
from lexreview.wordnets.words.names import Name, former_name, names_of

PAGE_SIZE = 50
_LARGEST_ID = 2**63 - 1


@dataclass(frozen=True)
class Row:
    item: Any
    key: str
    """Of its candidate, in the current release."""
    source: Name
    target: Name | None = None

    @property
    def type(self) -> str:
        """What stands between its synsets: a relation, or else the change's other cells."""
        change = self.item.change
        return " ".join(change.cells[name] for name in change.columns if name not in change.ends)

    @property
    def has_former_synset(self) -> bool:
        return any(end and end.is_former for end in (self.source, self.target))


def named_rows(wordnet: Wordnet, items: Iterable[AboutChange]) -> list[Row]:
    """With today's ids. A synset that could not be followed is named as it was."""
    items = list(items)
    placed(item for item in items if isinstance(item, Verdict))
    now = [item.decision if isinstance(item, Verdict) else item for item in items]
    in_doubt = [each for each in now if isinstance(each, Decision) and each.lost]
    ends = synsets_in(each.change for each in in_doubt)
    present = set(parts_of_speech(wordnet, ends)) if ends else set()
    shown = [_as_shown(item, present) for item in items]
    names = end_names(wordnet, [(change.synsets, lost) for change, lost in shown])
    return [
        Row(item, current.key, *ends) for item, current, ends in zip(items, now, names, strict=True)
    ]


def _as_shown(item: AboutChange, present: set[str]) -> tuple[Change, Lost]:
    if isinstance(item, Verdict):
        decision, given = item.decision, item.retracts_id or item.pk
        if given <= decision.void_until or (decision.cause == Cause.GONE and not decision.lost):
            return item.change, item.ends
        return decision.change, decision.lost if given <= decision.lost_after else None
    # While its ids are there and its own, a decision is about what they name now.
    if isinstance(item, Decision) and (item.is_displaced or not present >= {*item.change.synsets}):
        return item.change, item.lost
    return item.change, None


def end_names(wordnet: Wordnet, places: Sequence[tuple[Sequence[str], Lost]]) -> list[list[Name]]:
    """For each place's ids: the name now or, where the synset was lost, as it was."""
    names = names_of(wordnet, (key for ids, _lost in places for key in ids))
    return [
        [
            former_name(wordnet, key, was["lemmas"]) if was else names[key]
            for key, was in zip(ids, lost or [None] * len(ids), strict=True)
        ]
        for ids, lost in places
    ]


def page_of(request: Request, items: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get("page"))


def action_fields(wordnet: Wordnet) -> dict[str, Any]:
    """What a form that gives verdicts carries, so that sending it twice or late does no harm."""
    return {"wordnet": wordnet, "action": uuid.uuid4()}


def seen_id(request: Request, name: str) -> int | None:
    """The release or last verdict that the form's page showed. A script need not say."""
    seen = (seen_in(request) or {}).get(name)
    if seen is not None and not (isinstance(seen, int) and 0 <= seen <= _LARGEST_ID):
        raise Refusal(_("The form's hidden fields are damaged. Open its page again."))
    return seen


def go_back(request: Request) -> HttpResponse:
    """To the page that the form was on."""
    return redirect(page_address(request))

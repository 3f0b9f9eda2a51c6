"""Candidates, verdicts and marks with the names of their synsets, for lists."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from lexreview.pages.access import Request
from lexreview.review.models import Mark, Proposed
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import Name, names_of

PAGE_SIZE = 50
MARKS_SHOWN = 200


@dataclass(frozen=True)
class Row:
    item: Any
    source: Name
    type: str
    target: Name


def named_rows(wordnet: Wordnet, items: Iterable[Proposed]) -> list[Row]:
    items = list(items)
    names = names_of(wordnet, (end for item in items for end in (item.source, item.target)))
    return [Row(item, names[item.source], item.type, names[item.target]) for item in items]


def named_marks(marks: QuerySet[Mark]) -> list[tuple[Mark, Name]]:
    """The latest of `marks` that still stand. Each synset's own page has the rest."""
    standing = marks.filter(withdrawn_at=None).select_related("user", "wordnet__reference")
    return [
        (mark, names_of(mark.wordnet, [mark.synset])[mark.synset])
        for mark in standing.order_by("-pk")[:MARKS_SHOWN]
    ]


def page_of(request: Request, items: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get("page"))


def action_fields(wordnet: Wordnet) -> dict[str, Any]:
    """What a form that gives verdicts carries, so that sending it twice or late does no harm."""
    return {"wordnet": wordnet, "action": uuid.uuid4()}


def go_back(request: Request) -> HttpResponse:
    """To the page that the form was on."""
    address = request.headers.get("Referer", "")
    return redirect(
        address if url_has_allowed_host_and_scheme(address, request.get_host()) else "/"
    )

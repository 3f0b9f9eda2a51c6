"""Long lists, a page at a time."""

from dataclasses import dataclass, field
from typing import Any

from django.core.paginator import Page, Paginator

from lexreview.pages.access import Request

PAGE_SIZE = 50


def page_of(request: Request, items: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get("page"))


@dataclass
class Section:
    """One of several lists on a page. The address names the one that is past its first page."""

    name: str
    page: "Page[Any]"
    title: str = ""
    rows: list[Any] = field(default_factory=list)
    """The page's items, as the template shows them."""


def section_of(request: Request, name: str, items: Any, title: str = "") -> Section:
    number = request.GET.get("part") if request.GET.get("list") == name else 1
    return Section(name, Paginator(items, PAGE_SIZE).get_page(number), title)

"""Several long lists on one page. The address names the one that is past its first page."""

from dataclasses import dataclass, field
from typing import Any

from django.core.paginator import Page, Paginator

from lexreview.pages.access import Request
from lexreview.pages.desk.rows import PAGE_SIZE


@dataclass
class Section:
    name: str
    page: "Page[Any]"
    title: str = ""
    rows: list[Any] = field(default_factory=list)
    """The page's items, as the template shows them."""


def section_of(request: Request, name: str, items: Any, title: str = "") -> Section:
    number = request.GET.get("part") if request.GET.get("list") == name else 1
    return Section(name, Paginator(items, PAGE_SIZE).get_page(number), title)

"""A wordnet's releases, each with what its import found and changed, and the way back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from lexreview.formats.records import FINDINGS_KEPT
from lexreview.imports.going_back import release_before
from lexreview.imports.handover.report import CHANGES
from lexreview.imports.releases.references import inheritance
from lexreview.imports.work import start_going_back
from lexreview.pages.access import Request, admin_only, wordnet_for
from lexreview.pages.files.downloads import sheet_response
from lexreview.pages.files.finding_words import described
from lexreview.review.choices import Outcome
from lexreview.wordnets.models import Difference, Release, Wordnet

SHOWN_PER_KIND = 100


@dataclass(frozen=True)
class Section:
    """Changes of one kind. The report has the first page; `?show=name` leads to the others."""

    name: str
    title: object
    rows: Sequence[dict[str, Any]] | QuerySet[Difference]
    is_of_decisions: bool = True

    def page(self, number: str | None = None) -> "Page[Any]":
        return Paginator(self.rows, SHOWN_PER_KIND).get_page(number)


@require_GET
def report(request: Request, key: str, pk: int | None = None) -> HttpResponse:
    admin_only(request)
    wordnet = wordnet_for(request, key)
    releases = _published(wordnet).select_related("user")
    release = get_object_or_404(releases, pk=pk or wordnet.release_id)
    sections = {
        "changes": list(_decisions(release.report, "decisions")),
        "step_back": list(_decisions(release.report, "step_back")),
        "differences": list(_differences(release)),
    }
    context: dict[str, Any] = {"wordnet": wordnet, "release": release}
    if name := request.GET.get("show"):
        by_name = {each.name: each for alike in sections.values() for each in alike}
        if name not in by_name:
            raise Http404
        context |= {"section": by_name[name], "page": by_name[name].page(request.GET.get("page"))}
        return render(request, "files/report_section.html", context)

    kinds = described(release.report["counts"])
    for kind in kinds:
        found = [each for each in release.report["findings"] if each["code"] == kind["code"]]
        kind["shown"] = found[:SHOWN_PER_KIND]
    context |= sections | {
        "releases": releases.defer("report")
        .annotate(is_reread=Q(report__has_key="reread"))
        .order_by("-number"),
        "kinds": kinds,
        "kept": FINDINGS_KEPT,
        "was_gone_back_from": "step_back" in release.report,
    }
    if release.pk == wordnet.release_id:
        context |= {"before": release_before(wordnet), "lent": inheritance(wordnet, release)}
    return render(request, "files/report.html", context)


def _published(wordnet: Wordnet) -> QuerySet[Release]:
    return wordnet.releases.exclude(number=None)


def _decisions(report: Mapping[str, Any], part: str) -> Iterator[Section]:
    alike = defaultdict(list)
    for change in report.get(part, []):
        alike[change["kind"]].append(change | {"was_label": Outcome(change["was"]).label})
    for kind, title in CHANGES.items():
        if kind in alike:
            yield Section(f"{part}-{kind}", title, alike[kind])


def _differences(release: Release) -> Iterator[Section]:
    for kind in Difference.Kind:
        rows = release.differences.filter(kind=kind).order_by("pk")
        if rows.exists():
            yield Section(kind.value, kind.label, rows, is_of_decisions=False)


@require_POST
def go_back(request: Request, key: str, pk: int) -> HttpResponse:
    admin = admin_only(request)
    wordnet = wordnet_for(request, key)
    start_going_back(admin, wordnet, get_object_or_404(_published(wordnet), pk=pk).pk)
    return redirect("files:wordnets")


@require_GET
def findings(request: Request, key: str, pk: int, extension: str) -> FileResponse:
    admin_only(request)
    release = get_object_or_404(wordnet_for(request, key).releases, pk=pk)
    header = ("code", "line", "message")
    rows = ([finding[name] for name in header] for finding in release.report["findings"])
    return sheet_response(f"{key}-findings", extension, header, rows)

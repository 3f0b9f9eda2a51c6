"""A wordnet's releases, each with what its import found and changed."""

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET

from lexreview.formats.records import FINDINGS_KEPT
from lexreview.pages.access import Request, admin_only, wordnet_for
from lexreview.pages.files.downloads import sheet_response
from lexreview.pages.files.finding_words import described
from lexreview.review.choices import Outcome
from lexreview.review.release_changes import CHANGES

SHOWN_PER_KIND = 100


@require_GET
def report(request: Request, key: str, pk: int | None = None) -> HttpResponse:
    admin_only(request)
    wordnet = wordnet_for(request, key)
    releases = wordnet.releases.exclude(published_at=None).select_related("user")
    release = get_object_or_404(releases, pk=pk or wordnet.release_id)
    kinds = described(release.report["counts"])
    for kind in kinds:
        found = [each for each in release.report["findings"] if each["code"] == kind["code"]]
        kind["shown"] = found[:SHOWN_PER_KIND]
    decisions = [
        change | {"was_label": Outcome(change["was"]).label}
        for change in release.report.get("decisions", [])
    ]
    changes = [
        {"kind": kind, "title": title, "count": len(alike), "shown": alike[:FINDINGS_KEPT]}
        for kind, title in CHANGES.items()
        if (alike := [change for change in decisions if change["kind"] == kind])
    ]
    context = {
        "wordnet": wordnet,
        "release": release,
        "releases": releases.defer("report").order_by("-published_at"),
        "kinds": kinds,
        "changes": changes,
        "kept": FINDINGS_KEPT,
    }
    return render(request, "files/report.html", context)


@require_GET
def findings(request: Request, key: str, pk: int, extension: str) -> FileResponse:
    admin_only(request)
    release = get_object_or_404(wordnet_for(request, key).releases, pk=pk)
    header = ("code", "line", "message")
    rows = ([finding[name] for name in header] for finding in release.report["findings"])
    return sheet_response(f"{key}-findings", extension, header, rows)

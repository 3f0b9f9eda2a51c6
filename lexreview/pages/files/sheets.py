"""Candidates and verdicts out as spreadsheets, and filled-in sheets back."""

import io
import uuid
from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from lexreview.formats.records import FormatError
from lexreview.formats.sheets.sheet_writer import MEDIA_TYPES
from lexreview.jobs.models import Job, State
from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.forms import FilterForm, cleaned
from lexreview.pages.files.downloads import attachment
from lexreview.pages.paging import page_of
from lexreview.review.models import Verdict
from lexreview.review.sheets import jobs
from lexreview.review.sheets.importing import count_new
from lexreview.review.sheets.lines import Line, reading_lines
from lexreview.wordnets.current import live_wordnets
from lexreview.wordnets.words.names import Name, names_in_order

PAGE_SIZE = 200


class SizeForm(forms.Form):
    limit = forms.IntegerField(
        label=gettext_lazy("At most"), required=False, min_value=1, max_value=10**6, initial=1000
    )


@require_GET
def sheets(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    latest: dict[str, Job] = {}
    for job in jobs.jobs_of(request.user, wordnet)[: 3 * sum(jobs.KEPT.values())]:
        latest.setdefault(job.arguments["token"], job)
    kept = [job for job in latest.values() if job.is_active or jobs.has_file(job)]
    context = {"wordnet": wordnet, "filters": FilterForm(), "size": SizeForm(), "kept": kept}
    return render(request, "files/sheets.html", context)


@require_GET
def candidates(request: Request, key: str, extension: str) -> HttpResponseBase:
    filters, limit = FilterForm(request.GET).filters(), cleaned(SizeForm(request.GET))["limit"]
    asked = {"filters": asdict(filters), "limit": limit}
    return _send_or_queue(request, key, "candidates", extension, asked)


@require_GET
def verdicts(request: Request, key: str, extension: str) -> HttpResponseBase:
    return _send_or_queue(request, key, "verdicts", extension, None)


def _send_or_queue(
    request: Request, key: str, contents: str, extension: str, asked: dict[str, Any] | None
) -> HttpResponseBase:
    wordnet, name = wordnet_for(request, key), f"{key}-{contents}.{extension}"
    if extension not in MEDIA_TYPES:
        raise Http404
    sheet = jobs.wanted_sheet(request.user, wordnet, asked)
    if sheet.size > jobs.SMALL_ROWS:
        token = jobs.start_writing(request.user, wordnet, name, asked)
        return redirect("files:sheet_preview", key, token)
    file = io.BytesIO()
    sheet.write(file, extension)
    file.seek(0)
    return attachment(name, file)


@require_GET
def download(request: Request, key: str, token: uuid.UUID) -> FileResponse:
    job = jobs.steps_of(request.user, wordnet_for(request, key), token)[0]
    if job.arguments["step"] != jobs.WRITE:
        raise Http404
    return attachment(job.subject, jobs.file_of(job).open("rb"))


@require_POST
def upload(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    try:
        if not (sheet := request.FILES.get("sheet")):
            raise FormatError(_("Choose a file."))
        token = jobs.start_preview(request.user, wordnet, sheet)
    except FormatError as error:
        messages.error(request, str(error))
        return redirect("files:sheets", key)
    return redirect("files:sheet_preview", key, token)


@require_http_methods(["GET", "POST"])
@never_cache
def preview(request: Request, key: str, token: uuid.UUID) -> HttpResponse:
    """A GET shows how far the sheet has come, and what becomes of each row. A POST records."""
    wordnet = wordnet_for(request, key)
    if request.method == "POST":
        jobs.start_recording(request.user, wordnet, token)
        return redirect("files:sheet_preview", key, token)
    steps = jobs.steps_of(request.user, wordnet, token)
    job = steps[0]
    done = next((step for step in steps if step.state == State.DONE), None)
    context = {"wordnet": wordnet, "job": job, "token": token}
    if job.is_active or not done or job.arguments["step"] == jobs.WRITE:
        return render(request, "files/sheet_job.html", context)
    return render(request, "files/sheet_preview.html", context | _outcome(request, token, done))


def _outcome(request: Request, token: uuid.UUID, job: Job) -> dict[str, Any]:
    reading = jobs.reading_of(job)
    with reading_lines(jobs.file_of(job)) as lines:
        counts, page = lines.counts(), page_of(request, lines, PAGE_SIZE)
    given = Verdict.objects.filter(user=request.user, action__in=jobs.actions_of(token, reading))
    # After a new release, the lines' ids may name other synsets than they did.
    named = {k: w for k, w in live_wordnets().items() if w.release_id == reading.releases.get(k)}

    def ends(line: Line) -> list[Name]:
        is_known = line.wordnet in named and not line.is_in_doubt
        return names_in_order(named[line.wordnet], [*line.ids.values()]) if is_known else []

    return {
        "is_preview": job.arguments["step"] == jobs.PREVIEW,
        "has_landed": jobs.has_landed(request.user, token, reading),
        "reading": reading,
        "counts": counts,
        "new": count_new(counts),
        "standing": given.standing().count(),
        "page": page,
        "rows": [(line, ends(line)) for line in page],
    }

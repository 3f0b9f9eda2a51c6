"""Choosing an export, looking it over, downloading and deleting it."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from lexreview.errors import Refusal
from lexreview.exports.exporting import KEPT_EXPORTS, delete_export, open_export, past_exports
from lexreview.exports.models import Kind
from lexreview.exports.words import CHECKS, LEFT_OUT, WN_OBSTACLES
from lexreview.exports.work import export_jobs, start_export
from lexreview.jobs.models import ACTIVE, State
from lexreview.pages.access import Request, admin_only, wordnet_for
from lexreview.pages.files.finding_words import described
from lexreview.pages.paging import page_of
from lexreview.review.decisions.lookups import decisions_of
from lexreview.wordnets.graphs import inherited_release
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.names import names_of

PAGE_SIZE = 100
LEFT_OUT_BESIDE_ADDITIONS = 20


class ExportForm(forms.Form):
    kind = forms.ChoiceField(choices=Kind.choices, initial=Kind.WHOLE)
    with_names = forms.BooleanField(
        label=_("Say who accepted each relation"), required=False, initial=True
    )
    with_inherited = forms.BooleanField(
        label=_("Include the inherited relations"),
        help_text=_("So that a whole export stands alone, without the reference."),
        required=False,
    )


@require_http_methods(["GET", "POST"])
def exports(request: Request, key: str) -> HttpResponse:
    admin, wordnet = admin_only(request), wordnet_for(request, key)
    form = ExportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            job = start_export(admin, wordnet, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect(reverse("files:export", args=[key], query={"job": job.pk}))
    jobs, awaited = export_jobs(wordnet), request.GET.get("job", "")
    is_awaited = Q(pk=int(awaited)) if re.fullmatch("[0-9]{1,18}", awaited) else Q(pk=0)
    if made := past_exports(admin, wordnet).filter(job__in=jobs.filter(is_awaited)).first():
        return redirect("files:export_preview", key, made.pk)
    is_latest = Q(pk=jobs.values_list("pk", flat=True).first() or 0)
    outcomes = decisions_of(wordnet).values_list("outcome")
    context = {
        "wordnet": wordnet,
        "form": form,
        "inherits": bool(inherited_release(wordnet)),
        "decided": dict(outcomes.annotate(Count("pk"))),
        "jobs": jobs.filter(is_awaited | is_latest | Q(state__in=ACTIVE)).exclude(state=State.DONE),
        "kept": KEPT_EXPORTS,
        "page": page_of(request, past_exports(admin, wordnet), 25),
    }
    return render(request, "files/exports.html", context, status=400 if form.errors else 200)


@require_GET
def preview(request: Request, key: str, pk: int) -> HttpResponse:
    admin, wordnet = admin_only(request), wordnet_for(request, key)
    export = get_object_or_404(past_exports(admin, wordnet), pk=pk)
    if is_left_out_alone := "left_out" in request.GET:
        page = page_of(request, export.report["left_out"], PAGE_SIZE)
        added, left_out = [], list(page)
    else:
        page = page_of(request, export.report["added"], PAGE_SIZE)
        added, left_out = list(page), export.report["left_out"][:LEFT_OUT_BESIDE_ADDITIONS]
    # Named as in the release that was exported, since a later one may reuse the ids.
    then = Wordnet(key=key, language=wordnet.language, release_id=export.release_id)
    then.reference, then.is_reference = wordnet.reference, wordnet.is_reference
    context = {
        "wordnet": wordnet,
        "export": export,
        "page": page,
        "added": _named(then, added),
        "is_left_out_alone": is_left_out_alone,
        "loads_on": export.report.get("loads_on"),
        "wn_obstacles": [WN_OBSTACLES[code] for code in export.wn_obstacles],
        "left_out": [row | {"why": LEFT_OUT[row["cause"]]} for row in _named(then, left_out)],
        "checks": [CHECKS[check["code"]] for check in export.report["checks"]],
        "source_findings": described(export.report["source_findings"]),
    }
    return render(request, "files/export_preview.html", context)


def _named(wordnet: Wordnet, additions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    names = names_of(wordnet, (end for each in additions for end in each["edge"][::2]))
    return [each | {"ends": [names[end] for end in each["edge"][::2]]} for each in additions]


@require_GET
def download(request: Request, key: str, pk: int) -> FileResponse:
    admin = admin_only(request)
    export = get_object_or_404(past_exports(admin, wordnet_for(request, key)), pk=pk)
    for_wn = request.GET.get("for_wn") == "true"
    file, name = open_export(admin, export, for_wn), export.name_for(for_wn)
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/xml")


@require_POST
def delete(request: Request, key: str, pk: int) -> HttpResponse:
    admin = admin_only(request)
    if export := past_exports(admin, wordnet_for(request, key)).filter(pk=pk).first():
        delete_export(admin, export)
    messages.success(request, gettext("The export is deleted."))
    return redirect("files:export", key)

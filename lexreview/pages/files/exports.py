"""Choosing an export, looking it over, and downloading it."""

from typing import Any

from django import forms
from django.db.models import Count
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_http_methods

from lexreview.errors import Refusal
from lexreview.exports.exporting import CHECKS, LEFT_OUT, create_export, export_bytes, past_exports
from lexreview.exports.models import Kind
from lexreview.pages.access import Request, admin_only, wordnet_for
from lexreview.pages.desk.rows import page_of
from lexreview.pages.files.downloads import file_response
from lexreview.pages.files.finding_words import described
from lexreview.review.models import Decision
from lexreview.wordnets.graphs import inherited_release
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import names_of

LEFT_OUT_SHOWN = 200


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
            export = create_export(admin, wordnet, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect("files:export_preview", key, export.pk)
    outcomes = Decision.objects.filter(wordnet=wordnet).values_list("outcome")
    context = {
        "wordnet": wordnet,
        "form": form,
        "inherits": bool(inherited_release(wordnet)),
        "decided": dict(outcomes.annotate(Count("pk"))),
        "page": page_of(request, past_exports(admin, wordnet), 25),
    }
    return render(request, "files/exports.html", context, status=400 if form.errors else 200)


@require_GET
def preview(request: Request, key: str, pk: int) -> HttpResponse:
    admin, wordnet = admin_only(request), wordnet_for(request, key)
    export = get_object_or_404(past_exports(admin, wordnet), pk=pk)
    page = page_of(request, export.report["added"], 100)
    left_out = export.report["left_out"][:LEFT_OUT_SHOWN]
    # Named as in the release that was exported, since a later one may reuse the ids.
    then = Wordnet(key=key, language=wordnet.language, release_id=export.release_id)
    then.reference, then.is_reference = wordnet.reference, wordnet.is_reference
    context = {
        "wordnet": wordnet,
        "export": export,
        "page": page,
        "added": _named(then, list(page)),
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
    return file_response(export.file_name, export_bytes(admin, export))

"""Candidates and verdicts out as spreadsheets, and filled-in sheets back."""

import uuid
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from django import forms
from django.contrib import messages
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from lexreview.errors import Refusal
from lexreview.formats.containers import check_size
from lexreview.formats.reading import naming
from lexreview.formats.records import FormatError
from lexreview.formats.sheets import MAX_SHEET_BYTES
from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.forms import FilterForm, cleaned
from lexreview.pages.desk.rows import page_of
from lexreview.pages.files.downloads import sheet_response
from lexreview.review.sheet_import import Fate, Line, SheetReceipt, import_sheet
from lexreview.review.sheets import CHOICES, candidate_sheet, verdict_sheet
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import Name, names_in_order

_WORST_FIRST = (Fate.BAD, Fate.MOOT, Fate.RECORDED, Fate.REPEATED)


class SizeForm(forms.Form):
    limit = forms.IntegerField(
        label=gettext_lazy("At most"), required=False, min_value=1, max_value=10**6, initial=1000
    )


@require_GET
def sheets(request: Request, key: str) -> HttpResponse:
    context = {"wordnet": wordnet_for(request, key), "filters": FilterForm(), "size": SizeForm()}
    return render(request, "files/sheets.html", context)


@require_GET
def candidates(request: Request, key: str, extension: str) -> FileResponse:
    wordnet = wordnet_for(request, key)
    filters, limit = FilterForm(request.GET).filters(), cleaned(SizeForm(request.GET))["limit"]
    sheet = candidate_sheet(request.user, [wordnet], filters, limit)
    return sheet_response(f"{key}-candidates", extension, sheet.header, sheet.rows, CHOICES)


@require_GET
def verdicts(request: Request, key: str, extension: str) -> FileResponse:
    sheet = verdict_sheet(request.user, [wordnet_for(request, key)])
    return sheet_response(f"{key}-verdicts", extension, sheet.header, sheet.rows, CHOICES)


@require_POST
def upload(request: Request, key: str) -> HttpResponse:
    """Keep the sheet for its preview. Each person has one waiting at a time."""
    wordnet_for(request, key)
    try:
        if not (sheet := request.FILES.get("sheet")):
            raise FormatError(_("Choose a file."))
        with naming(sheet.name or ""):
            check_size(sheet.size or 0, MAX_SHEET_BYTES)
    except FormatError as error:
        messages.error(request, str(error))
        return redirect("files:sheets", key)
    _discard_waiting(request)
    token = uuid.uuid4()
    default_storage.save(f"{_folder(request)}/{token}", sheet)
    request.session["sheet_name"] = sheet.name
    return redirect("files:sheet_preview", key, token)


@require_http_methods(["GET", "POST"])
def preview(request: Request, key: str, token: uuid.UUID) -> HttpResponse:
    """A GET shows what would become of each row; a POST records, and shows what did."""
    wordnet, is_preview = wordnet_for(request, key), request.method == "GET"
    name = request.session.get("sheet_name", "")
    try:
        receipt = _import_waiting(request, wordnet, token, name, dry_run=is_preview)
    except FormatError as error:
        messages.error(request, str(error))
        return redirect("files:sheets", key)
    page = page_of(request, sorted(receipt.lines, key=lambda x: _WORST_FIRST.index(x.fate)), 200)
    context = {
        "wordnet": wordnet,
        "name": name,
        "is_preview": is_preview,
        "receipt": receipt,
        "counts": receipt.counts,
        "page": page,
        "rows": [(line, _ends(line)) for line in page],
    }
    return render(request, "files/sheet_preview.html", context)


def _ends(line: Line) -> list[Name]:
    return names_in_order(line.wordnet, line.entry.edge[::2]) if line.wordnet else []


def _folder(request: Request) -> str:
    return f"sheets/{request.user.pk}"


def _discard_waiting(request: Request) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(_folder(request))[1]:
            default_storage.delete(f"{_folder(request)}/{name}")


def _import_waiting(
    request: Request, wordnet: Wordnet, token: uuid.UUID, name: str, dry_run: bool
) -> SheetReceipt:
    stored = f"{_folder(request)}/{token}"
    if not default_storage.exists(stored):
        raise Refusal(_("This sheet is no longer here. Upload it again."))
    with default_storage.open(stored) as sheet, NamedTemporaryFile() as copy:
        copy.writelines(sheet.chunks())
        copy.flush()
        path = Path(copy.name)
        return import_sheet(request.user, path, name=name, wordnet=wordnet, dry_run=dry_run)

"""Searching the audit trail."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from lexreview.accounts.models import AuditEvent, User
from lexreview.pages.access import Request, admin_only
from lexreview.pages.desk.forms import SEARCH_BOX, any_of
from lexreview.pages.desk.rows import verdict_rows
from lexreview.pages.paging import page_of
from lexreview.review.decisions.visibility import visible_verdicts
from lexreview.review.models import Verdict
from lexreview.review.reports.trail import NOBODY, VERDICT, TrailSearch, fetch_entries, search_trail


def _day(label: Any) -> forms.DateField:
    # A time zone would push the calendar's first and last days over its ends.
    limits = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(9000, 1, 1))]
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, required=False, widget=widget, validators=limits)


def _actions() -> list[tuple[str, Any]]:
    seen = AuditEvent.objects.values_list("action", flat=True).distinct().order_by("action")
    return [(VERDICT, _("verdict")), *((action, action) for action in seen)]


class TrailForm(forms.Form):
    text = forms.CharField(
        label=_("Word, id or name"), required=False, max_length=200, widget=SEARCH_BOX
    )
    person = forms.ModelChoiceField(
        User.objects.order_by("username"), label=_("By"), required=False, empty_label=_("anyone")
    )
    action = any_of(_("Action"), _actions)
    first_day = _day(_("From"))
    last_day = _day(_("To"))


@require_GET
def audit(request: Request) -> HttpResponse:
    admin, form = admin_only(request), TrailForm(request.GET)
    found = search_trail(admin, TrailSearch(**form.cleaned_data)) if form.is_valid() else []
    page = page_of(request, found)
    context = {"form": form, "page": page, "lines": _lines(admin, fetch_entries(page))}
    return render(request, "team/audit.html", context | {"nobody": NOBODY})


def _lines(admin: User, entries: Sequence[AuditEvent | Verdict]) -> list[dict[str, Any]]:
    verdicts = [entry for entry in entries if isinstance(entry, Verdict)]
    rows = verdict_rows(verdicts)
    visible = {
        pk
        for wordnet in {verdict.wordnet for verdict in verdicts}
        for pk in visible_verdicts(admin, wordnet).filter(pk__in=rows).values_list("pk", flat=True)
    }
    return [
        {"verdict": entry, "row": rows[entry.pk], "is_visible": entry.pk in visible}
        if isinstance(entry, Verdict)
        else {"event": entry}
        for entry in entries
    ]

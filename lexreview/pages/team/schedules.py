"""The schedules of retraining."""

from datetime import time
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from lexreview.accounts.models import User
from lexreview.accounts.staleness import Seen
from lexreview.pages.access import Request, admin_only
from lexreview.pages.sending.seen_form import SeenForm
from lexreview.pages.sending.sent import seen_in
from lexreview.serving.health import silent_parts
from lexreview.training.models import Preset, Schedule, Trigger
from lexreview.training.schedules import (
    delete_schedule,
    new_verdicts,
    next_times,
    save_schedule,
    terms_of,
)


class ScheduleForm(SeenForm, forms.ModelForm):
    minute = forms.IntegerField(label=_("Minutes past the hour"), min_value=0, max_value=59)
    verdicts = forms.IntegerField(label=_("New verdicts"), min_value=1, max_value=10**6)
    field_order = ["trigger", "weekday", "at", "minute"]

    class Meta:
        model = Schedule
        fields = ["trigger", "weekday", "at", "time_zone", "verdicts", "preset"]
        widgets = {"at": forms.TimeInput({"type": "time"}, format="%H:%M")}

    def __init__(self, data: Any, instance: Schedule) -> None:
        super().__init__(data, instance=instance, initial=terms_of(instance))
        self.fields["minute"].initial = instance.at.minute
        # The page hides those that the trigger ignores, and a hidden field must not block it.
        for name in self.fields.keys() - {"trigger"}:
            self.fields[name].required = False
        self.fields["preset"].widget.choices = [("", _("As the live run")), *Preset.choices]

    def clean(self) -> dict[str, Any]:
        given = {name: v for name, v in self.cleaned_data.items() if v not in (None, "")}
        given.setdefault("preset", "")
        trigger = given.get("trigger")
        needed = _NEEDED.get(trigger or "", ())
        for name in set().union(*_NEEDED.values()).difference(needed):
            self.errors.pop(name, None)
        for name in needed:
            if name not in given and name not in self.errors:
                self.add_error(name, self.fields[name].error_messages["required"])
        if trigger == Trigger.HOURLY:
            given["at"] = time(minute=given.get("minute", 0))
        return given

    def carry_out(self, user: User, seen: Seen) -> None:
        save_schedule(user, self.instance, seen)


_NEEDED: dict[str, tuple[str, ...]] = {
    Trigger.HOURLY: ("minute", "time_zone"),
    Trigger.DAILY: ("at", "time_zone"),
    Trigger.WEEKLY: ("weekday", "at", "time_zone"),
    Trigger.VERDICTS: ("verdicts",),
}


@require_http_methods(["GET", "POST"])
def schedules(request: Request, pk: int | None = None) -> HttpResponse:
    """The list, with a form for a new schedule or for the one that is being changed."""
    admin = admin_only(request)
    new = Schedule(time_zone=timezone.get_current_timezone_name())
    edited = new if pk is None else get_object_or_404(Schedule, pk=pk)
    form = ScheduleForm(request.POST or None, edited)
    if form.submit(admin):
        return redirect("team:schedules")
    rows = [_card(each) for each in Schedule.objects.order_by("pk")]
    context = {"form": form, "rows": rows, "silent": silent_parts()}
    return render(request, "team/schedules.html", context, status=form.status)


def _card(schedule: Schedule) -> dict[str, Any]:
    is_counting = schedule.trigger == Trigger.VERDICTS
    return {
        "schedule": schedule,
        "terms": terms_of(schedule),
        "times": next_times(schedule),
        "verdicts": new_verdicts(schedule) if is_counting else None,
        "zone": timezone.get_current_timezone_name() if is_counting else schedule.time_zone,
    }


@require_POST
def switch(request: Request, pk: int) -> HttpResponse:
    admin, schedule = admin_only(request), get_object_or_404(Schedule, pk=pk)
    schedule.is_enabled = "resume" in request.POST
    save_schedule(admin, schedule, seen_in(request))
    return redirect("team:schedules")


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    delete_schedule(admin_only(request), Schedule(pk=pk), seen_in(request))
    return redirect("team:schedules")

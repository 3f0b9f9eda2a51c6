"""Starting, watching, comparing and publishing runs."""

import math
from dataclasses import Field, asdict, fields
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from lexreview.pages.access import Request, admin_only
from lexreview.pages.paging import page_of
from lexreview.pages.team.charts import line_plot
from lexreview.pages.team.evaluation import MEASURES, evaluation, run_series
from lexreview.review.choices import Origin
from lexreview.training import timing
from lexreview.training.models import Preset, Run
from lexreview.training.publishing import live_run, publish_run, why_unpublishable
from lexreview.training.runs import active_run, current_settings, default_settings, start_run
from ntnmodel.settings import PAPER_OPTIONS, Settings, preset_of

RUNS_PER_PAGE = 25
PROPOSED = (Origin.COPIED, Origin.BRIDGED, Origin.MODEL)


def _form_field(option: "Field[Any]", default: Any) -> forms.Field:
    label = capfirst(option.name.replace("_", " ").replace("ntn", "the NTN"))
    sentence = _(option.metadata["help"])
    if isinstance(option.default, bool):
        return forms.BooleanField(required=False, label=label, help_text=sentence)
    explained = _("%(help)s Default: %(default)s") % {"help": sentence, "default": default}
    words: dict[str, Any] = {"label": label, "help_text": explained if default != "" else sentence}
    if choices := option.metadata.get("choices"):
        return forms.ChoiceField(choices=[(name, name) for name in choices], **words)
    if isinstance(option.default, str):
        widget = forms.TextInput({"dir": "ltr"})
        return forms.CharField(required=bool(option.default), widget=widget, **words)
    kind = forms.IntegerField if isinstance(option.default, int) else forms.FloatField
    return kind(min_value=option.metadata.get("min"), max_value=option.metadata.get("max"), **words)


class SettingsForm(forms.Form):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        defaults = asdict(default_settings())
        self.fields = {o.name: _form_field(o, defaults[o.name]) for o in fields(Settings)}

    def groups(self) -> list[dict[str, Any]]:
        """Those for every run, and those for the papers' NTN; each can be shown as a form is."""
        general = [field for field in self if field.name not in PAPER_OPTIONS]
        return [
            {"non_field_errors": self.non_field_errors(), "visible_fields": general},
            {"visible_fields": [self[name] for name in PAPER_OPTIONS]},
        ]

    def clean(self) -> None:
        if not self.errors:
            try:
                self.settings = Settings(**self.cleaned_data)
            except ValueError as error:
                raise forms.ValidationError(str(error)) from error


@require_GET
def runs(request: Request) -> HttpResponse:
    admin_only(request)
    preset = asked if (asked := request.GET.get("preset", "")) in Preset.values else ""
    settings = default_settings() if "defaults" in request.GET else current_settings(preset)
    return _render_runs(request, SettingsForm(initial=asdict(settings)), preset_of(settings))


def _render_runs(request: Request, form: SettingsForm, preset: str = "") -> HttpResponse:
    every = Run.objects.select_related("job__user").defer("metrics", "job__log").order_by("-pk")
    page = page_of(request, every, RUNS_PER_PAGE)
    rows = [(run, sum(sum(counts.values()) for counts in run.counts.values())) for run in page]
    context = {"page": page, "rows": rows, "form": form, "live": live_run(), "active": active_run()}
    context |= {"presets": Preset.choices, "preset": preset}
    return render(request, "team/runs.html", context, status=400 if form.errors else 200)


@require_POST
def start(request: Request) -> HttpResponse:
    """With the form's settings if they were posted, and otherwise with the current ones."""
    admin, settings = admin_only(request), None
    if "with_settings" in request.POST:
        form = SettingsForm(request.POST)
        if not form.is_valid():
            return _render_runs(request, form)
        settings = form.settings
    response = redirect("team:run", start_run(admin, settings).pk)
    return HttpResponseClientRedirect(response.url) if request.htmx else response


@require_GET
def run(request: Request, pk: int) -> HttpResponse:
    admin_only(request)
    shown = get_object_or_404(Run.objects.select_related("job__user"), pk=pk)
    comparable = Run.objects.exclude(counts={}).exclude(pk=pk).order_by("-pk")
    numbers = list(comparable.values_list("pk", flat=True))
    wanted = next((n for n in numbers if str(n) == request.GET.get("compare")), None)
    other = comparable.filter(pk=wanted).first() if wanted else None
    measure = asked if (asked := request.GET.get("measure", "")) in MEASURES else "hits_at_1"
    both = {run_series(shown, "first"): shown}
    both |= {run_series(other, "third"): other} if other else {}
    is_of_a_paper = any(each.known_settings.entities != "text" for each in both.values())
    context = {
        "live": live_run(),
        "obstacle": why_unpublishable(shown),
        "other": other,
        "numbers": numbers,
        "measure": measure,
        "measures": MEASURES,
        "evaluation": evaluation(shown, other, measure),
        "losses": line_plot({series: each.losses for series, each in both.items()}),
        "origins": [origin.label for origin in PROPOSED],
        "counts": _counts(shown, other),
        "settings": [
            (field, shown.settings.get(name), other.settings.get(name) if other else None)
            for name, field in SettingsForm().fields.items()
            if name not in PAPER_OPTIONS or is_of_a_paper
        ],
    }
    return render(request, "team/run.html", context | _progress(shown))


def _counts(run: Run, other: Run | None) -> list[tuple[str, list[tuple[int, int]]]]:
    others = other.counts if other else {}
    return [
        (key, [(counts.get(o, 0), others.get(key, {}).get(o, 0)) for o in PROPOSED])
        for key, counts in sorted(run.counts.items())
    ]


def _progress(run: Run) -> dict[str, Any]:
    left = timing.seconds_left(run)
    minutes = None if left is None else max(math.ceil(left / 60), 1)
    return {"run": run, "job": run.job, "minutes_left": minutes}


@require_GET
def progress(request: Request, pk: int) -> HttpResponse:
    """The time left and the log; the job's own fragment shows its stages."""
    admin_only(request)
    watched = get_object_or_404(Run.objects.select_related("job"), pk=pk)
    if not (watched.job and watched.job.is_active):
        return HttpResponseClientRefresh()
    return render(request, "team/run_progress.html", _progress(watched))


@require_POST
def publish(request: Request, pk: int) -> HttpResponse:
    publish_run(admin_only(request), get_object_or_404(Run, pk=pk))
    messages.success(request, _("Run %(number)s is live.") % {"number": pk})
    return redirect("team:run", pk)

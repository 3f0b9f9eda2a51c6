"""Plots of the verdicts that a person may see."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, timedelta
from functools import cache
from operator import attrgetter
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from lexreview.accounts.models import User
from lexreview.pages.access import Request
from lexreview.pages.desk.forms import ANSWERS, cleaned
from lexreview.pages.tags import count, percent
from lexreview.pages.team.charts import Bar, BarGroup, Plot, Series, column_plot
from lexreview.review.choices import Origin, Outcome
from lexreview.review.decisions.lookups import current_decisions
from lexreview.review.reports.statistics import Given, Tally, agreement, given_verdicts, tally_by
from lexreview.wordnets.access import role_in, visible_wordnets
from lexreview.wordnets.models import Role, Wordnet
from lexreview.wordnets.words.languages import language_name

FEWEST_DAYS = 14
MOST_COLUMNS = 90
MOST_RUNS = 12
QUARTER_HOUR = 900
"""In seconds. In every time zone, a day begins on one."""
SECONDS_BINS = (0, 2, 4, 6, 8, 10, 15, 20, 30, 60)
TENTHS = {n: f"{10 * n}–{10 * n + 10}%" for n in reversed(range(10))}
PERIODS = {
    "": _("All time"),
    "7": _("The last 7 days"),
    "30": _("The last 30 days"),
    "90": _("The last 90 days"),
}


class ScopeForm(forms.Form):
    def __init__(self, data: Any, wordnets: Sequence[Wordnet]) -> None:
        super().__init__(data)
        named = {w.key: f"{language_name(w.language)} ({w.key})" for w in wordnets}
        choices = {"": _("All wordnets")} | named
        self.fields = {
            "wordnet": forms.ChoiceField(label=_("Wordnet"), choices=choices, required=False),
            "days": forms.ChoiceField(label=_("Period"), choices=PERIODS, required=False),
        }


@require_GET
def dashboard(request: Request) -> HttpResponse:
    reviewed = list(visible_wordnets(request.user).reviewed())
    form = ScopeForm(request.GET, reviewed)
    scope = cleaned(form)
    wordnets = [wordnet for wordnet in reviewed if scope["wordnet"] in ("", wordnet.key)]
    since = timezone.now() - timedelta(days=int(scope["days"])) if scope["days"] else None
    verdicts = given_verdicts(request.user, wordnets, since)
    overseen = [w for w in wordnets if role_in(request.user, w) == Role.ADJUDICATOR]
    pending = current_decisions().filter(wordnet__in=overseen, outcome=Outcome.PENDING)
    runs = sorted({verdict.run_number for verdict in verdicts if verdict.run_number is not None})
    latest = {n: gettext("Run %(number)s") % {"number": n} for n in runs[-MOST_RUNS:]}
    context = {
        "form": form,
        "sees_team": bool(overseen),
        "pending": pending.count(),
        "overall": Tally(verdicts),
        "sampled": Tally([verdict for verdict in verdicts if verdict.is_sampled]),
        "agreement": agreement(request.user, overseen, since),
        "over_time": _over_time(verdicts),
        "seconds": _seconds(verdicts),
        "by_confidence": _acceptance(verdicts, _tenth, TENTHS),
        "by_origin": _acceptance(verdicts, attrgetter("origin"), dict(Origin.choices)),
        "by_run": _acceptance(verdicts, attrgetter("run_number"), latest),
        "runs": len(runs),
        "most_runs": MOST_RUNS,
        "people": _people(verdicts),
    }
    return render(request, "team/dashboard.html", context)


def _over_time(verdicts: Sequence[Given]) -> tuple[Plot | None, bool]:
    """The plot, and whether its columns are weeks, not days."""
    zone, today = timezone.get_current_timezone(), timezone.localdate()
    day_of = cache(lambda quarter: datetime.fromtimestamp(quarter * QUARTER_HOUR, zone).date())
    counts = Counter((day_of(v.moment // QUARTER_HOUR), v.answer) for v in verdicts)
    first = min([today - timedelta(days=FEWEST_DAYS - 1), *(day for day, _answer in counts)])
    step = 7 if (today - first).days >= MOST_COLUMNS else 1
    starts = [first + timedelta(days=n) for n in range(0, (today - first).days + 1, step)]

    def given(start: date, answer: str) -> int:
        return sum(counts[start + timedelta(days=n), answer] for n in range(step))

    stacks = {Series(str(name), a): [given(start, a) for start in starts] for a, name in ANSWERS}
    return column_plot([date_format(start, "j M") for start in starts], stacks), step > 1


def _seconds(verdicts: Sequence[Given]) -> Plot | None:
    timed = (verdict.seconds for verdict in verdicts if verdict.seconds is not None)
    counts = Counter(bisect_right(SECONDS_BINS, seconds) for seconds in timed)
    labels = [*(f"<{limit}" for limit in SECONDS_BINS[1:]), f"{SECONDS_BINS[-1]}+"]
    columns = [counts[place + 1] for place in range(len(labels))]
    return column_plot(labels, {Series(gettext("verdicts"), "second"): columns})


def _tenth(verdict: Given) -> int | None:
    return None if verdict.confidence is None else min(int(verdict.confidence * 10), 9)


def _acceptance(
    verdicts: Sequence[Given], group_of: Callable[[Given], Any], labels: Mapping[Any, Any]
) -> list[BarGroup]:
    """A bar for each group that has a label, in their order."""
    series, tallies = Series(gettext("Acceptance rate"), "accept"), tally_by(verdicts, group_of)
    return [
        BarGroup(
            str(label),
            [Bar(series, each.acceptance, percent(each.acceptance))],
            ngettext("%(count)s verdict", "%(count)s verdicts", each.judged)
            % {"count": count(each.judged)},
        )
        for group, label in labels.items()
        if (each := tallies.get(group)) and each.acceptance is not None
    ]


def _people(verdicts: Sequence[Given]) -> list[tuple[User, Tally]]:
    tallies = tally_by(verdicts, attrgetter("user_id"))
    return [(p, tallies[p.pk]) for p in User.objects.filter(pk__in=tallies).order_by("username")]

"""A run's held-out evaluation, arranged as plots."""

from collections.abc import Sequence
from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from lexreview.pages.tags import count
from lexreview.pages.team.charts import Bar, BarGroup, Series
from lexreview.review.choices import Origin
from lexreview.training.models import Run
from lexreview.wordnets.words.relation_names import relation_label
from ntnmodel.run.metrics import ALL

Table = dict[tuple[str, ...], dict[str, Any]]
"""One scorer's rows, by wordnet, relation and origin."""

MEASURES = {
    "hits_at_1": gettext_lazy("Hits@1"),
    "hits_at_3": gettext_lazy("Hits@3"),
    "hits_at_10": gettext_lazy("Hits@10"),
    "mrr": gettext_lazy("Mean reciprocal rank"),
    "precision_at_top": gettext_lazy("Precision at the top"),
    "calibration_error": gettext_lazy("Calibration error (lower is better)"),
}
DIMENSIONS = {
    "wordnet": gettext_lazy("By wordnet"),
    "relation": gettext_lazy("By relation"),
    "origin": gettext_lazy("By origin"),
}


def run_series(run: Run, tone: str) -> Series:
    return Series(_("Run %(number)s") % {"number": run.pk}, tone)


def evaluation(run: Run, other: Run | None, measure: str) -> dict[str, Any]:
    """Every measure over all cases, and `measure` broken down along each dimension."""
    tables = {
        run_series(run, "first"): _table(run, "this run"),
        Series(_("The model that was live"), "second"): _table(run, "previous"),
        Series(_("Copying alone"), "baseline"): _table(run, "copying"),
    }
    if other:
        tables[run_series(other, "third")] = _table(other, "this run")
    tables = {series: table for series, table in tables.items() if table}
    whole = (ALL,) * len(DIMENSIONS)
    totals = [BarGroup(str(label), _bars(tables, whole, name)) for name, label in MEASURES.items()]
    return {
        "legend": list(tables),
        "totals": [group for group in totals if group.bars],
        "breakdowns": [
            (title, groups)
            for place, title in enumerate(DIMENSIONS.values())
            if (groups := _breakdown(tables, place, measure))
        ],
        "rows": [(row, [_figure(row.get(name)) for name in MEASURES]) for row in run.metrics],
    }


def _table(run: Run, scorer: str) -> Table:
    rows = (row for row in run.metrics if row["scorer"] == scorer)
    return {tuple(row[dimension] for dimension in DIMENSIONS): row for row in rows}


def _breakdown(tables: dict[Series, Table], place: int, measure: str) -> list[BarGroup]:
    groups = []
    for key, row in next(iter(tables.values()), {}).items():
        if _slice_of(key) == place and (bars := _bars(tables, key, measure)):
            cases = ngettext("%(count)s case", "%(count)s cases", row["cases"])
            note = cases % {"count": count(row["cases"])}
            groups.append(BarGroup(_label(key), bars, note))
    return groups


def _slice_of(key: Sequence[str]) -> int | None:
    """The one dimension that a row is about. Relations come split by origin."""
    wordnet, relation, origin = (part != ALL for part in key)
    if wordnet:
        return None if relation or origin else 0
    return 1 if relation else 2 if origin else None


def _label(key: Sequence[str]) -> str:
    wordnet, relation, origin = key
    words = wordnet, relation_label(relation), str(dict(Origin.choices).get(origin, origin))
    return " · ".join(word for word, part in zip(words, key, strict=True) if part != ALL)


def _bars(tables: dict[Series, Table], key: tuple[str, ...], measure: str) -> list[Bar]:
    values = {series: table.get(key, {}).get(measure) for series, table in tables.items()}
    return [Bar(series, v, _figure(v)) for series, v in values.items() if v is not None]


def _figure(value: float | None) -> str:
    return "–" if value is None else number_format(round(value, 3), 3)

"""The geometry of plots, which templates draw as SVG. Positions are percentages of the plot."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.utils.formats import number_format

MOST_TICKS = 6
# What fits along the axis on a phone.
AXIS_CHARACTERS = 54


@dataclass(frozen=True)
class Series:
    name: str
    tone: str
    """A class of team.css, which gives the colour."""


@dataclass(frozen=True)
class Bar:
    series: Series
    share: float
    text: str

    @property
    def width(self) -> str:
        return _percent(min(self.share, 1))


@dataclass(frozen=True)
class BarGroup:
    label: str
    bars: Sequence[Bar]
    note: str = ""


@dataclass
class Plot:
    legend: Sequence[Series]
    y_ticks: list[tuple[str, str]]
    x_ticks: list[tuple[str, str]]
    lines: list[tuple[Series, str]] = field(default_factory=list)
    boxes: list[dict[str, str]] = field(default_factory=list)


def line_plot(curves: Mapping[Series, Sequence[float]]) -> Plot | None:
    """Each curve against 1, 2, 3 and so on."""
    curves = {series: values for series, values in curves.items() if values}
    if not curves:
        return None
    top, y_ticks = _axis(max(max(values) for values in curves.values()))
    length = max(map(len, curves.values()))
    plot = Plot(list(curves), y_ticks, _x_ticks([str(step + 1) for step in range(length)]))
    for series, values in curves.items():
        points = [
            f"{100 * (step + 0.5) / length:.2f},{100 * (1 - value / top):.2f}"
            for step, value in enumerate(values)
        ]
        # The first point twice, so that a curve of one point is drawn as a dot.
        plot.lines.append((series, " ".join([points[0], *points])))
    return plot


def column_plot(labels: Sequence[str], stacks: Mapping[Series, Sequence[int]]) -> Plot | None:
    """A column for each label, with the series stacked in it."""
    totals = [sum(column) for column in zip(*stacks.values(), strict=True)]
    if not any(totals):
        return None
    top, y_ticks = _axis(max(*totals, 4))
    shown = [series for series, values in stacks.items() if any(values)]
    plot = Plot(shown, y_ticks, _x_ticks(labels))
    for place, label in enumerate(labels):
        reached = 0
        for series in shown:
            if value := stacks[series][place]:
                reached += value
                box = {
                    "x": _percent((place + 0.1) / len(labels)),
                    "width": _percent(0.8 / len(labels)),
                    "y": _percent(1 - reached / top),
                    "height": _percent(value / top),
                }
                plot.boxes.append(
                    box | {"tone": series.tone, "title": f"{label}: {value} {series.name}"}
                )
    return plot


def _axis(highest: float) -> tuple[float, list[tuple[str, str]]]:
    """A round top at or above `highest`, and the ticks from zero to it."""
    rough = (highest if highest > 0 else 1) / (MOST_TICKS - 1)
    power = math.floor(math.log10(rough))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= rough)
    steps = max(math.ceil(highest / step), 1)
    decimals = max(-math.floor(math.log10(step)), 0)
    return steps * step, [
        (_percent(1 - n / steps), number_format(round(n * step, decimals), decimals))
        for n in range(steps + 1)
    ]


def _x_ticks(labels: Sequence[str]) -> list[tuple[str, str]]:
    every = math.ceil(sum(len(label) + 2 for label in labels) / AXIS_CHARACTERS)
    return [(_percent((n + 0.5) / len(labels)), labels[n]) for n in range(0, len(labels), every)]


def _percent(share: float) -> str:
    return f"{100 * share:.2f}%"

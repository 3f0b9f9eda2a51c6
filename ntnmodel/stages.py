"""Reporting progress within a stage."""

from collections.abc import Callable

Report = Callable[[float], None]
"""Called with the share of some work that is done."""


def part_of(report: Report, start: float, end: float) -> Report:
    return lambda done: report(start + done * (end - start))


def silent(done: float) -> None:
    """The report of work that nobody watches."""

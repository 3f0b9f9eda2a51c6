"""Figures over held-out cases, and whether one model is clearly worse than another."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

ALL = "all"
_TOP_SHARE = 0.2
_MIN_TOP = 10
_MIN_CASES = 20
_MARGIN = 0.03
_STANDARD_ERRORS = 3


class Case(NamedTuple):
    """What one scorer made of a hidden relation, or of a decision that it was never told."""

    wordnet: str
    relation: str
    origin: str
    rank: int | None
    """Of the hidden relation: 0 if it was not found; None for a decision."""
    confidence: float
    """Of the best candidate, or of the one decided."""
    right: bool

    @property
    def reciprocal_rank(self) -> float:
        return 1 / self.rank if self.rank else 0.0

    @property
    def brier_skill(self) -> float:
        return 1 - (self.confidence - self.right) ** 2


def table(scorer: str, cases: Iterable[Case]) -> list[dict[str, Any]]:
    """Rows for everything, for each origin, and for each wordnet: whole, by origin, by relation."""
    groups = defaultdict(list)
    for case in cases:
        for wordnet in (ALL, case.wordnet):
            for key in ((ALL, ALL), (ALL, case.origin), (case.relation, case.origin)):
                groups[wordnet, *key].append(case)
    order = sorted(groups, key=lambda key: [(part != ALL, part) for part in key])
    names = "scorer", "wordnet", "relation", "origin"
    return [dict(zip(names, (scorer, *key), strict=True)) | figures(groups[key]) for key in order]


def figures(cases: Sequence[Case]) -> dict[str, float | None]:
    ranked = [case for case in cases if case.rank is not None]
    best = sorted(cases, key=lambda case: -case.confidence)
    gaps: dict[int, float] = defaultdict(float)
    for case in cases:
        gaps[min(int(case.confidence * 10), 9)] += case.confidence - case.right
    return {
        "cases": len(cases),
        **{f"hits_at_{k}": _mean(0 < (case.rank or 0) <= k for case in ranked) for k in (1, 3, 10)},
        "mrr": _mean(case.reciprocal_rank for case in ranked),
        "precision_at_top": _mean(
            case.right for case in best[: max(int(len(best) * _TOP_SHARE), _MIN_TOP)]
        ),
        "calibration_error": round(sum(map(abs, gaps.values())) / len(cases), 4),
    }


def _mean(values: Iterable[float]) -> float | None:
    values = list(values)
    return round(fmean(values), 4) if values else None


def regression(new: Mapping[str, Case], old: Mapping[str, Case]) -> str:
    """Why `new` is clearly worse than `old` on the cases that both have; empty if it is not."""
    pairs = [(case, old[key]) for key, case in new.items() if key in old]
    for wordnet in (ALL, *sorted({case.wordnet for case, _ in pairs})):
        own = [pair for pair in pairs if wordnet in (ALL, pair[0].wordnet)]
        hidden = [pair for pair in own if pair[0].rank is not None]
        decided = [pair for pair in own if pair[0].rank is None]
        where = "" if wordnet == ALL else f" of {wordnet}"
        if fall := _fall(hidden, lambda case: case.reciprocal_rank):
            return (
                f"On {len(hidden):,} held-out relations{where}, mean reciprocal rank fell {fall}."
            )
        if fall := _fall(decided, lambda case: case.brier_skill):
            return f"On {len(decided):,} held-out decisions{where}, 1 - Brier score fell {fall}."
    return ""


def _fall(pairs: list[tuple[Case, Case]], measure: Callable[[Case], float]) -> str:
    """Clearly worse means by more than the margin, and by more than chance would explain."""
    if len(pairs) < _MIN_CASES:
        return ""
    drops = [measure(old) - measure(new) for new, old in pairs]
    if fmean(drops) <= max(_MARGIN, _STANDARD_ERRORS * stdev(drops) / len(drops) ** 0.5):
        return ""
    before = fmean(measure(old) for _, old in pairs)
    return f"from {before:.3f} to {before - fmean(drops):.3f}"

import pytest

from ntnmodel.run import metrics
from ntnmodel.run.metrics import Case


def cases(ranks):
    return {
        str(at): Case("de", "hypernym", "model", rank, 0.5, rank == 1)
        for at, rank in enumerate(ranks)
    }


def test_figures_are_those_worked_out_by_hand():
    assert metrics.figures(list(cases([1, 2, 4, 0]).values())) == {
        "cases": 4,
        "hits_at_1": 0.25,
        "hits_at_3": 0.5,
        "hits_at_10": 0.75,
        "mrr": 0.4375,
        "precision_at_top": 0.25,
        "calibration_error": 0.25,
    }


@pytest.mark.parametrize(
    ("old", "new", "is_worse"),
    [
        ([1] * 100, [1] * 70 + [0] * 30, True),
        ([1] * 70 + [0] * 30, [1] * 100, False),
        ([1] * 5, [0] * 5, False),
        ([1] * 2000, [1] * 1960 + [0] * 40, False),
        ([1] * 12 + [0] * 8, [0] * 12 + [1] * 8, False),
    ],
    ids=["clearly worse", "better", "too few cases", "within the margin", "within chance"],
)
def test_only_a_clear_fall_is_a_regression(old, new, is_worse):
    assert bool(metrics.regression(cases(new), cases(old))) == is_worse


def test_confidence_in_rejected_candidates_is_a_regression():
    old = {str(at): Case("de", "hypernym", "copied", None, 0.2, False) for at in range(30)}
    new = {key: case._replace(confidence=0.9) for key, case in old.items()}
    assert "30 held-out decisions" in metrics.regression(new, old)

"""What may be learned from, and when a model counts as worse."""

from dataclasses import replace

import numpy as np
import pytest

from ntnmodel import metrics
from ntnmodel.calibration import Calibration
from ntnmodel.feedback import Lessons
from ntnmodel.metrics import Case
from ntnmodel.records import Decision
from ntnmodel.space import Space
from ntnmodel.view import View
from tests.ntnmodel.worlds import World

WORLD = World(2000)


def held_out_pairs(*wordnets):
    """Concept pairs that some file relates and that the evaluation's view does not."""
    space = Space(wordnets)
    whole, seen = (sum(view.related) for view in (View.whole(space), View.for_evaluation(space)))
    pairs = zip(*(whole - seen > 0).nonzero(), strict=True)
    return {frozenset(space.concept_names[node] for node in pair) for pair in pairs}


def test_the_held_out_share_is_small_and_the_same_in_any_language_or_direction():
    english, german = WORLD.wordnet("en"), WORLD.wordnet("de")
    turned = replace(german, relations=[edge[::-1] for edge in german.relations])
    pairs = held_out_pairs(english)
    assert 0.03 < len(pairs) / len(english.relations) < 0.05
    assert pairs == held_out_pairs(english, german) == held_out_pairs(english, turned)


def test_the_ranker_is_fitted_with_the_held_out_share_hidden_too():
    space = Space([WORLD.wordnet("en"), WORLD.wordnet("de")])
    seen, rankers = View.for_evaluation(space).parents, View.for_ranker(space).parents
    assert (seen - rankers).min() == 0 and 0.75 < rankers.nnz / seen.nnz < 0.85


def lessons_of(decisions):
    space = Space([WORLD.wordnet("en"), WORLD.wordnet("de", decisions=decisions)])
    true, false = Lessons(space).triples(View.whole(space))
    return [
        {(space.concept_names[a], space.concept_names[b]) for a, _, b in each}
        for each in (true, false)
    ]


PAIR, TURNED = ("i1900", "i1901"), ("i1901", "i1900")


@pytest.mark.parametrize(
    ("accepted", "reason", "true", "false"),
    [
        (True, "", {PAIR}, set()),
        (False, "", set(), {PAIR}),
        (False, "unrelated", set(), {PAIR}),
        (False, "reversed", {TURNED}, {PAIR}),
        (False, "too_general", set(), set()),
        (False, "bad_ili", set(), set()),
    ],
)
def test_each_reason_teaches_the_ntn_its_own_lesson(accepted, reason, true, false):
    decision = Decision(("de1900", "hypernym", "de1901"), accepted, reason)
    assert lessons_of([decision]) == [true, false]


def test_decisions_in_the_held_out_share_teach_nothing():
    decisions = [Decision(edge, True) for edge in WORLD.truth("de")]
    taught = {frozenset(pair) for pair in lessons_of(decisions)[0]}
    assert taught and not taught & held_out_pairs(WORLD.wordnet("en"))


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


def test_a_verb_that_looks_like_the_real_roots_is_less_likely_to_need_a_parent():
    dice = np.random.default_rng(0)
    roots, hidden = dice.normal([3, 0], 1, (300, 2)), dice.normal(0, 1, (600, 2))
    calibration = Calibration()
    calibration.fit_rootedness(np.vstack([roots, hidden[:200]]), hidden[200:])
    usual, odd_otherwise, like_root = calibration.needs_parent(np.array([[-1, 0], [-1, 2], [3, 0]]))
    assert 0.5 < odd_otherwise <= usual < 1 and like_root < usual / 4

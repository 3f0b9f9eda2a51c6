import numpy as np

from ntnmodel.ranking.calibration import Calibration


def test_a_verb_that_looks_like_the_real_roots_is_less_likely_to_need_a_parent():
    dice = np.random.default_rng(0)
    roots, hidden = dice.normal([3, 0], 1, (300, 2)), dice.normal(0, 1, (600, 2))
    calibration = Calibration()
    calibration.fit_rootedness(np.vstack([roots, hidden[:200]]), hidden[200:])
    usual, odd_otherwise, like_root = calibration.needs_parent(np.array([[-1, 0], [-1, 2], [3, 0]]))
    assert 0.5 < odd_otherwise <= usual < 1 and like_root < usual / 4

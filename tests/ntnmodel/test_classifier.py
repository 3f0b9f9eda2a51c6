import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ntnmodel.classification import Labelled, Thresholds, best_threshold, figures, shuffling_test
from ntnmodel.classifier import TripleClassifier
from ntnmodel.records import ModelError, Synset
from ntnmodel.settings import Settings
from tests.ntnmodel.worlds import World

WORLD = World(800)


@pytest.fixture(scope="module")
def classifier(encoder, tmp_path_factory):
    wordnet = WORLD.wordnet("en", orphans=WORLD.leaves[:40])
    options = Settings(encoder=encoder, dimension=32)
    cache = tmp_path_factory.mktemp("cache")
    return TripleClassifier(wordnet.synsets, wordnet.relations, options, cache=cache)


def test_a_hidden_parent_is_told_from_a_wrong_one(classifier):
    hidden = [at for at in WORLD.leaves[:40] if at not in WORLD.instances]
    true = [(f"en{at}", "hypernym", f"en{WORLD.parent[at]}") for at in hidden]
    false = [(f"en{at}", "hypernym", f"en{400 + at % 300}") for at in hidden]
    assert (classifier.chances(true) > 0.5).mean() > 0.9
    assert (classifier.chances(false) > 0.5).mean() < 0.1


def test_a_training_triple_is_certain_and_so_is_its_inverse(classifier):
    assert classifier.chances([("en1", "hypernym", "en0"), ("en0", "hyponym", "en1")]).min() == 1


@pytest.mark.parametrize(
    ("triple", "cause"),
    [(("en1", "hypernym", "nobody"), "'nobody'"), (("en1", "likes", "en2"), "likes has fewer")],
)
def test_a_triple_that_cannot_be_judged_is_refused_with_the_cause(classifier, triple, cause):
    with pytest.raises(ModelError, match=cause):
        classifier.chances([triple])


def test_too_few_triples_are_refused(encoder, tmp_path):
    entities = [Synset(name, "n", [name]) for name in "ab"]
    with pytest.raises(ModelError, match="about 500"):
        TripleClassifier(entities, [("a", "likes", "b")], Settings(encoder), cache=tmp_path)


def test_the_examples_in_the_docs_run_and_learn(encoder, tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/library.md").read_text(encoding="utf-8")
    world = World(1500)
    # A name ends in its shelf's, as "oak tree" does in "tree".
    shelves = world.words[:30]
    lines = [
        f"{word} {shelves[at % 30]}\ton\t{shelves[at % 30]}" for at, word in enumerate(world.words)
    ]
    (tmp_path / "triples.tsv").write_text("\n".join(lines))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEXREVIEW_ENCODER", encoder)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    accuracies = re.findall(r"accuracy=([\d.]+)", capsys.readouterr().out)
    assert [float(each) > 0.9 for each in accuracies] == [True, True]


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.tuples(st.integers(-3, 3), st.booleans()), min_size=1, max_size=20))
def test_no_threshold_beats_the_best_one(rows):
    scores, truth = map(np.array, zip(*rows, strict=True))
    right = [((scores >= cut) == truth).sum() for cut in range(-3, 5)]
    assert ((scores >= best_threshold(scores, truth)) == truth).sum() == max(right)


def test_each_relation_has_its_own_threshold_and_a_new_one_has_that_of_all():
    rows = [("a", relation, "b") for relation in ("low", "low", "high", "high")]
    thresholds = Thresholds(Labelled(rows, [False, True] * 2), np.array([0, 2, 10, 12]))
    asked = [("a", relation, "b") for relation in ("low", "high", "new", "new")]
    assert thresholds.decide(asked, np.array([5, 5, -1, 13])).tolist() == [1, 0, 0, 1]


def test_figures_count_true_triples_as_the_positive_class():
    answers, truth = np.array([[1, 1, 1, 0, 0], [1, 0, 0, 1, 0]], bool)
    assert figures(answers, truth) == pytest.approx((2 / 5, 1 / 3, 1 / 2, 2 / 5))


def test_the_shuffling_test_agrees_with_swapping_answers_row_by_row():
    dice = np.random.default_rng(1)
    truth = dice.random(200) < 0.5
    first, second = (truth ^ (dice.random(200) < wrong) for wrong in (0.2, 0.27))
    gaps = (first == truth).astype(int) - (second == truth)
    swapped = (gaps * dice.choice([-1, 1], (5000, 200))).sum(1)
    expected = (abs(swapped) >= abs(gaps.sum())).mean()
    assert 0.01 < expected < 0.9
    assert shuffling_test(first, second, truth) == pytest.approx(expected, abs=0.03)
    assert shuffling_test(first, first, truth) == 1

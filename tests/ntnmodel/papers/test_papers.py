from dataclasses import replace
from math import comb

import numpy as np
import pytest
import torch

from ntnmodel.network.ntn import NTN
from ntnmodel.network.training import Batch, EntityTable, Trainer, corrupted, margin_loss
from ntnmodel.papers import triples
from ntnmodel.papers.margin import MarginNTN
from ntnmodel.records import Decision, ModelError
from ntnmodel.settings import PRESETS, Settings, files_by_language, preset_of, with_preset
from tests.ntnmodel.worlds import SPELLINGS, World

KNOWN = np.array([[0, 0, 1], [1, 1, 2], [3, 0, 1]])


@pytest.mark.parametrize("k", [1, 2, 3])
def test_the_sets_have_the_sizes_of_kleins_formula(k):
    languages = [np.arange(4) + 4 * at for at in range(k + 1)]
    assert len(triples.multilingual(KNOWN, languages)) == len(KNOWN) * (1 + k)
    crossed = triples.cross_lingual(KNOWN, languages)
    assert (
        len(np.unique(crossed, axis=0)) == len(crossed) == len(KNOWN) * (1 + k + 2 * comb(k + 1, 2))
    )


def test_a_mixed_triple_is_a_monolingual_one_with_one_end_translated():
    gap = triples.ABSENT
    languages = [np.array([0, 1]), np.array([10, gap]), np.array([gap, 21])]
    crossed = triples.cross_lingual(KNOWN[:1], languages)
    assert sorted(crossed[:, ::2].tolist()) == [[0, 1], [0, 21], [10, 1]]


def test_batitas_relations_merge_inverses_and_drop_the_rest():
    edges = [("a", "hypernym", "b"), ("b", "hyponym", "a"), ("c", "instance_hyponym", "a")]
    edges += [("d", "similar", "a"), ("a", "antonym", "e"), ("a", "holo_part", "e")]
    assert triples.merged(edges) == [
        ("a", "hypernym", "b"),
        ("a", "instance_hypernym", "c"),
        ("a", "similar", "d"),
    ]


def test_batitas_filter_drops_a_triple_with_a_lonely_end():
    chain = np.array([[0, 0, 1], [1, 0, 2], [2, 0, 3]])
    assert triples.well_connected(chain, chain[:, 0], chain[:, 2], 3).tolist() == [0, 1, 0]


def test_no_fold_holds_the_inverse_of_a_triple_in_another():
    forward = [(f"e{at}", "hypernym", f"e{at // 3 - 1}") for at in range(100)]
    folds = triples.fold_numbers(forward + [(t, "hyponym", h) for h, _, t in forward], 10, seed=0)
    assert (folds[:100] == folds[100:]).all()
    assert np.bincount(folds).tolist() == [20] * 10


def test_a_false_tail_is_of_the_true_ones_language():
    rows = torch.tensor([[0, 0, 2], [0, 1, 3]])
    batches = corrupted(rows, torch.tensor([3, 0, 2]), size=8, negatives=200)
    drawn = {batch.relation: batch.negatives.unique().tolist() for batch in batches}
    assert drawn == {0: [0, 1, 2], 1: [3, 4]}


def test_the_penalty_is_l2_times_the_squares_of_the_relation_and_the_ends():
    ntn, table = NTN(2, 4, 2), EntityTable(torch.ones(5, 4))
    batch = Batch(1, torch.tensor([0]), torch.tensor([1]), torch.tensor([[2]]))
    plain, penalised = (
        Trainer(ntn, table, margin_loss, rate=1, row_rate=1, l2=l2).objective(batch).item()
        for l2 in (0, 0.1)
    )
    squares = sum(each.square().sum().item() for each in ntn.relations[1].parameters())
    assert penalised - plain == pytest.approx(0.1 * (squares + 8))


@pytest.mark.parametrize("optimiser", ["adam", "lbfgs"])
def test_either_optimiser_learns_to_put_true_tails_above_false_ones(optimiser):
    torch.manual_seed(0)
    heads = np.arange(10, 60)
    true = np.column_stack([heads, heads % 2, heads % 10])
    model = MarginNTN(np.zeros((60, 16)), [60], 2, Settings(slices=4, optimiser=optimiser))
    losses = model.fit(true, 40)
    false = np.column_stack([heads, heads % 2, (heads + 2) % 10])
    assert losses[-1] < losses[0] / 2
    assert (model.score(true) > model.score(false)).mean() > 0.9


def test_a_preset_sets_the_method_and_keeps_what_is_the_installations():
    own = Settings(encoder="mine", vectors="ar=ar.vec", slices=9, optimiser="lbfgs")
    klein, batita = (with_preset(own, name) for name in ("klein", "batita"))
    assert (klein.slices, klein.negatives, klein.triples, klein.optimiser) == (
        4,
        10,
        "cross",
        "adam",
    )
    assert (batita.slices, batita.triples, batita.vectors) == (3, "mono", "ar=ar.vec")
    assert [preset_of(each) for each in (own, klein, Settings())] == ["", "klein", "default"]


def test_files_are_named_by_language():
    files = files_by_language(" AR = a,b.vec, de=/x/y=z.bin")
    assert {key: str(path) for key, path in files.items()} == {"ar": "a,b.vec", "de": "/x/y=z.bin"}


@pytest.mark.parametrize("text", ["a.vec", "ar=", "ar=a.vec,ar=b.vec"])
def test_files_with_no_language_of_their_own_are_refused(text):
    with pytest.raises(ValueError, match="ar=FILE"):
        Settings(vectors=text)


WORLD = World(700)
ORPHANS = WORLD.leaves[13:240:6]
WORDNETS = [WORLD.wordnet(language, orphans=ORPHANS) for language in ("en", "de")]


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    """Siblings lie close together, and German's space is English's with its axes reversed."""
    folder, dice = tmp_path_factory.mktemp("vectors"), np.random.default_rng(0)
    table = dice.normal(size=(WORLD.size, 32))
    table += 3 * table[[0, *WORLD.parent.values()]]
    for language, rows in (("en", table), ("de", table[:, ::-1])):
        words = map(SPELLINGS[language].format, WORLD.words)
        lines = (" ".join([word, *map(str, row)]) for word, row in zip(words, rows, strict=True))
        (folder / f"{language}.vec").write_text("\n".join(lines))
    return f"en={folder}/en.vec,de={folder}/de.vec"


def options(preset, **changes):
    return PRESETS[preset] | {"dimension": 32, "epochs": 60} | changes


def share_found(outcome):
    offered = {each.edge[::2] for each in outcome.proposals}
    return np.mean([(f"de{at}", f"de{WORLD.parent[at]}") in offered for at in ORPHANS])


@pytest.fixture(scope="module")
def klein(train, vectors):
    return train(WORDNETS, **options("klein", vectors=vectors))


def test_a_klein_run_reports_coverage_and_translation_and_beats_random_vectors(train, klein):
    assert (
        "de: de.vec has 100% of the words, which gives 100% of the synsets a vector." in klein.notes
    )
    assert any("de is mapped to en" in note and "P@1 is 100%" in note for note in klein.notes)
    at_random = train(WORDNETS, **options("klein", entities="random"))
    assert share_found(klein) > 0.6 > 0.4 > share_found(at_random)


def test_a_klein_run_starts_from_the_last_and_learns_from_decisions(train, klein, vectors):
    best = next(each for each in klein.proposals if each.origin == "model")
    decided = [WORDNETS[0], replace(WORDNETS[1], decisions=[Decision(best.edge, True)])]
    again = train(decided, previous=klein, **options("klein", vectors=vectors))
    assert "Started from the current model." in again.notes
    assert best.edge not in {each.edge for each in again.proposals}
    assert share_found(again) > 0.55


def test_a_switch_to_a_paper_names_only_the_settings_that_differ(train):
    default = train(WORDNETS, epochs=1)
    switched = train(WORDNETS, previous=default, epochs=1, entities="random", negatives=2)
    assert "the settings changed (entities, negatives)" in switched.notes[0]


def test_a_batita_run_reads_no_other_language_and_learns_no_parts(train, vectors):
    german = vectors.split(",")[1]
    outcome = train(WORDNETS, **options("batita", vectors=f"en=missing,{german}", min_relations=0))
    assert share_found(outcome) > 0.6
    assert not any("holo_part" in note or "mapped" in note for note in outcome.notes)


def test_a_dictionary_file_replaces_the_links_and_the_encoder_a_missing_vector_file(
    train, tmp_path
):
    path = tmp_path / "de-en.txt"
    path.write_text("\n".join(f"{word}en {word}" for word in WORLD.words[:50]))
    notes = train(WORDNETS, **options("klein", epochs=1, dictionaries=f"de={path}")).notes
    assert "de: no vector file is named, so the encoder made the word vectors." in notes
    assert any(note.startswith("de is mapped to en on 45 pairs") for note in notes)
    path.write_text("\n".join(f"{word} {word}en" for word in WORLD.words[:50]))
    regional = [WORDNETS[0], replace(WORDNETS[1], language="de-AT")]
    turned = train(regional, **options("klein", epochs=1, dictionaries=f"de-AT={path}")).notes
    assert [note.replace("de-AT", "de") for note in turned if "mapped" in note] == [
        note for note in notes if "mapped" in note
    ]
    path.write_text("Hund dog")
    with pytest.raises(ModelError, match="de cannot be mapped to en: only 1 words"):
        train(WORDNETS, **options("klein", dictionaries=f"de={path}"))

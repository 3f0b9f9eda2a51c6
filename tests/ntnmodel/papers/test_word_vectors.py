import gzip
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors, Word2Vec

from ntnmodel.papers.spelling import aravec_spelling
from ntnmodel.papers.translation import fit_translation, least_squares, procrustes, read_dictionary
from ntnmodel.papers.vectorfiles import convert_gensim_model, read_vectors
from ntnmodel.papers.wordvectors import WordVectors, resized
from ntnmodel.records import ModelError

ROWS = "كلب 1 0 0.5\nHund 0 1 -2e-1\ncat 0 0 1\n"
EXPECTED = {"كلب": [1, 0, 0.5], "Hund": [0, 1, pytest.approx(-0.2)]}


def read(path):
    return {word: list(row) for word, row in read_vectors(path, {"كلب", "Hund", "no"}).items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("word2vec.txt", f"3 3\n{ROWS}".encode()),
        ("fasttext.vec", f"3 3\n{ROWS}".replace("\n", " \n").encode()),
        ("glove.txt", ROWS.encode()),
        ("glove.txt", f"{ROWS}Hund im Haus 9 9 9\n".encode()),
        ("fasttext.vec.gz", gzip.compress(f"3 3\n{ROWS}".encode())),
        ("saved.TXT", f"\ufeff\n{ROWS}\n".replace("\n", "\r\n").replace(" ", "\t").encode()),
    ],
    ids=range(6),
)
def test_each_text_format_gives_the_wanted_vectors(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert read(tmp_path / name) == EXPECTED


@pytest.mark.parametrize("name", ["vectors.bin", "vectors.bin.gz"])
def test_word2vecs_binary_format_gives_them_too(name, tmp_path):
    (tmp_path / "plain").write_text(f"3 3\n{ROWS}")
    vectors = KeyedVectors.load_word2vec_format(tmp_path / "plain")
    vectors.save_word2vec_format(str(tmp_path / name), binary=True)
    assert read(tmp_path / name) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.vec", f"5 3\n{ROWS}".encode(), "3 of the 5 words"),
        ("ragged.txt", f"a 1 2\n{ROWS}".encode(), "line 2 is not a word and 2 numbers"),
        ("commas.txt", b"Hund 0,5 0,1", "line 1 is not a word and 2 numbers"),
        ("nan.txt", b"Hund nan 1", "not all finite"),
        ("empty.txt", b"", "line 1"),
        ("damaged.vec.gz", gzip.compress(ROWS.encode())[:-12], "cannot be read"),
        ("huge.bin", b"999999999 300\n", "far shorter"),
        ("cut.bin", b"2 3\nHund 1234", "cannot be read"),
        ("cc.ar.300.bin", bytes.fromhex("ba164f2f0c000000"), r"Use the \.vec"),
        ("aravec.zip", b"", "command line"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ModelError, match=f"{name}.*{cause}"):
        read(tmp_path / name)


def write_aravec(folder, words):
    """As AraVec is shipped: a zipped gensim model, with its large arrays beside it."""
    model = Word2Vec([words], vector_size=8, min_count=1, workers=1)
    model.save(str(folder / "full_grams.mdl"), sep_limit=1)
    with zipfile.ZipFile(folder / "full_grams.zip", "w") as archive:
        for path in folder.glob("full_grams.mdl*"):
            archive.write(path, path.name)
    return folder / "full_grams.zip", model.wv


def test_aravec_is_converted_and_found_under_its_own_spelling(tmp_path):
    path, original = write_aravec(tmp_path, ["مدرسه", "ابو_ظبي", "اسد"])
    convert_gensim_model(path, tmp_path / "safe.bin")
    assert (read_vectors(tmp_path / "safe.bin", {"اسد"})["اسد"] == original["اسد"]).all()
    entities = [["مَدْرَسَة"], ["أبو ظبي"], ["أَسَد البحر"], ["قطة"]]
    words = WordVectors.from_file(tmp_path / "safe.bin", [lemma for (lemma,) in entities])
    rows = [words.rows[word] for word in ("مدرسه", "ابو_ظبي", "اسد")]
    assert np.allclose(words.of_entities(entities), [*words.table[rows], np.zeros(8)])
    assert words.coverage(entities) == (2 / 6, 3 / 4)


def test_a_zip_that_is_no_model_is_refused_and_leaves_nothing(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.writestr("glove.txt", ROWS)
    with pytest.raises(ModelError, match="Unpack it"):
        convert_gensim_model(tmp_path / "glove.zip", tmp_path / "out.bin")
    assert [path.name for path in tmp_path.iterdir()] == ["glove.zip"]


@pytest.mark.parametrize(
    ("word", "spelt"),
    [("إِسْلَام", "اسلام"), ("مستشفى", "مستشفي"), ("جـــميلة", "جميله"), ("طاووس", "طاوس")],
)
def test_aravecs_spelling(word, spelt):
    assert aravec_spelling(word) == spelt


def test_an_entity_averages_its_lemmas_and_a_lemma_its_words():
    words = WordVectors(["living", "room", "Salon"], np.eye(3))
    living, room, salon = words.table
    found = words.of_entities([["living room", "salon", "unheard"]])
    assert np.allclose(found[0], ((living + room) / 2 + salon) / 2)


def test_resizing_keeps_the_widest_directions_or_pads():
    vectors = np.array([[3.0, 0, 0], [0, 0, 2], [0, 1, 0]])
    assert abs(resized(vectors, 2)).tolist() == [[3, 0], [0, 2], [0, 0]]
    assert resized(vectors, 5).shape == (3, 5)


def test_least_squares_finds_any_linear_map_and_procrustes_only_a_rotation():
    dice = np.random.default_rng(0)
    sources, stretch = dice.normal(size=(50, 4)), dice.normal(size=(4, 4))
    rotation = np.linalg.qr(stretch).Q
    assert np.allclose(least_squares(sources, sources @ stretch), stretch)
    assert np.allclose(procrustes(sources, sources @ rotation), rotation)
    assert np.allclose(np.linalg.svdvals(procrustes(sources, sources @ stretch)), 1)


@pytest.mark.parametrize("mapping", ["least_squares", "procrustes"])
def test_precision_is_measured_on_words_that_the_matrix_never_saw(mapping):
    dice, words = np.random.default_rng(0), [f"w{at}" for at in range(100)]
    pairs, vectors = list(zip(words, words, strict=True)), dice.normal(size=(100, 20))
    rotated = WordVectors(words, vectors @ np.linalg.qr(dice.normal(size=(20, 20))).Q)
    assert fit_translation(rotated, WordVectors(words, vectors), pairs, mapping, 0)[1:] == (
        90,
        1,
        1,
    )
    # With more dimensions than words, a matrix could learn every pair that it saw by heart.
    unrelated = (WordVectors(words, dice.normal(size=(100, 200))) for _ in range(2))
    assert fit_translation(*unrelated, pairs, mapping, 0).precision_at_5 < 0.4


@pytest.mark.parametrize(
    "text",
    [
        "Hund dog\nKatze cat",
        "\ufeffMy words for this\r\n\r\nHund\tdog\t\r\nKatze\tcat\r\n",
        '"Hund";"dog"\n;\nKatze ; cat',
        "Hund,dog\nKatze,cat\n",
    ],
)
def test_a_dictionary_reads_the_same_however_it_was_saved(text, tmp_path):
    (tmp_path / "de-en.txt").write_text(text)
    assert read_dictionary(tmp_path / "de-en.txt") == [("Hund", "dog"), ("Katze", "cat")]


@pytest.mark.parametrize(
    ("content", "cause"), [(b"Hund dog\nrote Katze red cat", "line 2"), (b"B\xe4r bear", "UTF-8")]
)
def test_an_ambiguous_dictionary_is_refused(content, cause, tmp_path):
    (tmp_path / "de-en.txt").write_bytes(content)
    with pytest.raises(ModelError, match=cause):
        read_dictionary(tmp_path / "de-en.txt")

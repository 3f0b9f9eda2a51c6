import pytest

from lexreview.formats.records import SynsetRecord
from lexreview.wordnets.folding import spellings
from lexreview.wordnets.search import search_synsets
from tests.factories import load


def found(wordnet, query):
    return [synset.key for synset in search_synsets([wordnet], query)]


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("مَدْرَسَة", "مدرسه"),
        ("إِنْسَان", "انسان"),
        ("ٱبْن", "أبن"),
        ("مَبْنًى", "مبني"),
        ("مَسْؤُول", "مسئول"),
        ("كتـــاب", "کتاب"),
        ("الكِتَاب", "كتاب"),
        ("\u200fﻻم", "لام"),
        ("Straße", "STRASSE"),
        ("Bär", "baer"),
        ("Ba\u0308r", "Bar"),
        ("città", "citta"),
        ("ice_cream", "Ice-cream "),
    ],
)
def test_spellings_of_one_word_meet(stored, typed):
    assert spellings(stored) & spellings(typed)


@pytest.mark.parametrize(
    "query", ["مدرسه", "مدر", "درس", "مدارس", "school", "ar-school", "I-school"]
)
def test_a_synset_is_found_by_lemma_root_plural_english_id_and_ili(arabic, query):
    assert found(arabic, query) == ["ar-school"]


def test_the_word_as_typed_comes_first_then_other_vowellings_then_longer_words(db):
    words = {"progress": "تَقَدُّم قَدَم", "oldness": "قِدَم", "foot": "قَدَم", "feet": "قَدَمَان"}
    wordnet = load("ar", "ar", [SynsetRecord(k, "n", lemmas=[w]) for k, w in words.items()])
    assert found(wordnet, "قَدَم") == ["foot", "oldness", "progress", "feet"]


def test_a_repeated_ili_finds_all_its_synsets(db):
    wordnet = load("de", "de", [SynsetRecord(key, "n", "i7", [key]) for key in ("a", "b")])
    assert found(wordnet, "i7") == ["a", "b"]


@pytest.mark.parametrize("query", ["", " ", "َ", "%", "' OR 1=1 --", "x" * 5000])
def test_text_that_is_no_word_finds_nothing(arabic, query):
    assert found(arabic, query) == []

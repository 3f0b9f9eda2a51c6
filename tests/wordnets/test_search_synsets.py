import pytest
from django.conf import settings
from django.utils import translation

from lexreview.formats.records import SynsetRecord
from lexreview.wordnets.words.folding import spellings
from lexreview.wordnets.words.relation_names import relation_label, relation_type
from lexreview.wordnets.words.search import matching_ids, search_synsets
from ntnmodel.relations.types import TYPES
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
        ("שָׁלוֹם", "שלום"),
        ("ज़रा", "जरा"),
        ("ك ت ب", "كتب"),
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


@pytest.mark.parametrize("words", ["कुल कल", "मेल मैल", "ปา ป่า", "かき がき"])
def test_words_that_differ_by_a_sign_of_their_spelling_are_not_one(db, words):
    wordnet = load("xx", "hi", [SynsetRecord(word, "n", lemmas=[word]) for word in words.split()])
    assert [found(wordnet, word) for word in words.split()] == [[word] for word in words.split()]


@pytest.mark.parametrize("query", ["د ر س", "د-ر-س"])
def test_a_root_may_be_spelt_out(arabic, query):
    assert found(arabic, query) == ["ar-school"]


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ("00412345", ["x-00412345-n", "x-00412345-s"]),
        ("412345", ["x-00412345-n", "x-00412345-s"]),
        ("00412345-a", ["x-00412345-s"]),
        ("41234", []),
        ("00900001", ["x-own"]),
    ],
)
def test_a_bare_offset_is_found_here_or_through_the_reference(db, query, keys):
    english = [SynsetRecord(f"en-0090000{n}-n", "n", f"i{n}", ["word"]) for n in (1, 2)]
    load("en", "en", english, [(english[0].id, "hypernym", english[1].id)])
    synsets = [
        SynsetRecord(key, key[-1]) for key in ("x-00412345-n", "x-00412345-s", "x-1412345-n")
    ]
    assert found(load("x", "de", [*synsets, SynsetRecord("x-own", "n", "i1")]), query) == keys


def test_every_match_is_found_and_the_wordnets_take_turns(db):
    def synsets(prefix, lemma):
        return [SynsetRecord(f"{prefix}{n:03}", "n", f"i{n}", [lemma]) for n in range(260)]

    english = load("en", "en", synsets("en", "stone"), [("en000", "hypernym", "en001")])
    hits = matching_ids([load("de", "de", synsets("de", "Stein")), english], "stone")
    assert (len(hits), hits[:4]) == (520, ["en000", "de000", "en001", "de001"])


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
def test_each_name_that_a_page_gives_a_relation_leads_back_to_its_type(language):
    with translation.override(language):
        labels = {kind: relation_label(kind) for kind in TYPES}
    assert {kind: relation_type(f" {label.upper()}") for kind, label in labels.items()} == {
        kind: kind for kind in TYPES
    }
    assert relation_type("father of") is None

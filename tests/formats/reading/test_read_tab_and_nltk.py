import zipfile

import nltk.data
import pytest

from lexreview.formats.reading.any_file import read_wordnets
from lexreview.formats.reading.nltk_corpora import missing_corpora, read_starter
from lexreview.formats.records import FormatError
from tests.formats.samples import NLTK_FILES, TAB, places, read, write_nltk_data
from tests.support import shared


@pytest.fixture(autouse=True)
def no_corpora_on_this_machine(monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [])


def test_a_tab_file_gets_omws_ids_and_keeps_forms_apart_from_lemmas():
    [arabic] = read(TAB)
    dog = arabic.synsets[1]
    assert (arabic.id, arabic.version, arabic.metadata["license"]) == (
        "omw-arb",
        "1.4",
        "CC BY 3.0",
    )
    assert (dog.id, dog.ili, dog.lemmas) == ("omw-arb-00002000-n", "i2", ["كَلْب", "جَرْو"])
    assert (dog.roots, dog.plurals) == (["جرو"], ["كِلَاب"])
    assert (dog.definitions, dog.examples) == (["حيوان <أليف>"], ["نبح الكلب"])


def test_a_gap_is_no_word_and_is_set_aside():
    [arabic] = read(TAB)
    assert [gap.id for gap in arabic.gaps] == ["omw-arb-00003000-n"]
    assert places(arabic) == [("lexical_gap", 9)]


@pytest.mark.parametrize(
    "data",
    [
        TAB.encode("utf-8-sig"),
        TAB.encode("utf-16"),
        TAB.replace("\n", "\t\t\r\n\r\n"),
        TAB.replace("arb:lemma", "lemma"),
        TAB.replace("arb:lemma", "ARB:Lemma"),
        TAB.partition("\n")[2],
        TAB.replace("\tكَلْب", '\t"كَلْب"'),
        TAB.replace("\n", "\r"),
        TAB.replace("\n", "\0\n"),
    ],
    ids=range(9),
)
def test_a_tab_file_saved_another_way_reads_the_same(data):
    assert read(data)[0].synsets == read(TAB)[0].synsets


def test_a_bad_row_is_reported_and_the_rest_is_read():
    [arabic] = read(TAB + "00001000-n\tarb:colour\tred\nnonsense\n")
    assert places(arabic)[:2] == [("bad_row", 11), ("bad_row", 12)]
    assert len(arabic.synsets) == 3


def test_a_row_with_a_cell_too_many_is_not_guessed_at():
    [arabic] = read(TAB.replace("arb:def\t0\t", "arb:def\t0\tchecked\t"))
    assert (arabic.synsets[1].definitions, places(arabic)[0]) == ([], ("bad_row", 7))


@pytest.mark.parametrize(
    ("old", "new"),
    [("\n", "\tchecked\n"), ("lemma\t", "lemma\tchecked\t"), ("\tarb:", "\tx\tarb:")],
)
def test_a_column_too_many_is_refused_with_the_first_row_that_has_it(old, new):
    header, _, rows = TAB.partition("\n")
    with pytest.raises(
        FormatError, match=r"line 2: 00001000-n has a (cell too many|row of the unk)"
    ):
        read(f"{header}\n{rows.replace(old, new)}")


def test_a_synset_of_endless_rows_is_refused():
    with pytest.raises(FormatError, match="line 1010: 00001000-n has over 1,000 rows"):
        read(TAB + "00001000-n\tarb:lemma\tword\n" * 1000)


def test_wiktionarys_arabic_does_not_pass_for_a_release_of_arabic_wordnet():
    assert read(TAB.replace("Sample", "Wiktionary"))[0].id == "omw-arb-wikt"


def test_a_tab_file_without_princeton_wordnet_says_what_to_import_first(tmp_path):
    (tmp_path / "a.tab").write_text(TAB, encoding="utf-8")
    with pytest.raises(FormatError, match="first import NLTK's wordnet"):
        read_wordnets(tmp_path / "a.tab")


@pytest.mark.parametrize("zipped", [True, False])
def test_the_starter_is_read_from_zips_or_folders(tmp_path, zipped):
    english, arabic, italian, german = read_starter([write_nltk_data(tmp_path, zipped)])
    assert [x.id for x in (arabic, italian, german)] == ["omw-arb", "omw-it", "omw-de"]
    tame, _, _, animal, dog = english.synsets
    assert (tame.id, tame.ili, tame.lemmas) == ("omw-en-00004000-s", "i1", ["tame"])
    assert (dog.lemmas, dog.examples) == (["dog", "domestic dog"], ["it barked", "good dog"])
    assert (dog.definitions, dog.lexfile) == (["a pet; it barks"], "noun.animal")
    assert english.relations == [(dog.id, "hypernym", animal.id)]
    assert [synset.ili for synset in arabic.synsets] == [animal.ili, dog.ili, tame.ili]


def test_a_missing_corpus_is_named(tmp_path):
    (write_nltk_data(tmp_path, zipped=True) / "corpora" / "omw-1.4.zip").unlink()
    assert missing_corpora([tmp_path]) == ["omw-1.4"]
    with pytest.raises(FormatError, match=r"lacks these corpora: omw-1\.4$"):
        read_starter([tmp_path])


def test_another_release_of_princeton_wordnet_is_refused_rather_than_given_wrong_ilis(tmp_path):
    with zipfile.ZipFile(tmp_path / "wordnet31.zip", "w") as archive:
        for name, text in NLTK_FILES.items():
            archive.writestr(name, text.replace("WordNet 3.0", "WordNet 3.1"))
    with pytest.raises(FormatError, match=r"this is WordNet 3\.1"):
        read_wordnets(tmp_path / "wordnet31.zip")


def test_the_real_starter_has_its_published_sizes_and_ilis():
    lexicons = read_starter([shared("data/nltk_data")])
    assert [len(x.synsets) + len(x.gaps) for x in lexicons] == [117_659, 9_916, 35_001, 19_675]
    ilis = {synset.id: synset.ili for lexicon in lexicons for synset in lexicon.synsets}
    assert ilis["omw-en-02084071-n"] == ilis["omw-arb-02084071-n"] == "i46360"
    assert all(ilis.values())

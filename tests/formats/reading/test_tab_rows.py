import pytest

from lexreview.formats.reading.extensions import apply_extension
from lexreview.formats.vocabulary.licences import licence_address
from lexreview.formats.writing.lmf_writer import write_lmf
from tests.formats.samples import dtd_errors, loaded_by_wn, places, read
from tests.formats.untidy import extension


def tab(*rows):
    text = "".join(f"00002000-n\tfin:{row}\n".replace("|", "\t") for row in rows)
    return f"# Sample\tfin\t\tMIT\n00001000-n\tfin:lemma\teläin\n{text}"


def test_a_form_belongs_to_the_lemma_row_before_it_however_unlike():
    [finnish] = read(tab("lemma|koira", "lemma:root|hauk", "lemma|haukku", "lemma:root|koir"))
    owners = [(sense.lemma, sense.forms_of("root")) for sense in finnish.synsets[1].senses]
    assert owners == [("koira", ["hauk"]), ("haukku", ["koir"])]


@pytest.mark.parametrize("is_sorted", [True, False])
def test_only_a_file_that_is_sorted_throughout_has_its_forms_placed_by_their_letters(is_sorted):
    rows = ("lemma\thaukku", "lemma\tkoira", "lemma:root\thauk")
    many = "".join(f"{n}-v\tfin:{row}\n" for n in range(1, 61) for row in rows)
    text = tab() if is_sorted else tab("lemma|koira", "lemma:root|koir", "lemma|haukku")
    [finnish] = read(text + many)
    [owner] = (sense.lemma for sense in finnish.synsets[-1].senses if sense.forms)
    assert owner == ("haukku" if is_sorted else "koira")
    assert ("sorted_forms" in finnish.finding_counts) == is_sorted


def test_variants_counts_and_pronunciations_reach_wn():
    [finnish] = read(tab("lemma|koira|koi-ra", "count|koira|7", "pron|koira|koirɑ|FI||ipa"))
    assert (finnish.findings, finnish.synsets[1].lemmas) == ([], ["koira"])
    data = write_lmf(finnish)
    with loaded_by_wn(data) as wn:
        [sense] = wn.senses("koira")
        [said] = sense.word().lemma(data=True).pronunciations()
        assert (sense.counts(), sense.word().forms()) == ([7], ["koira", "koi-ra"])
        assert (said.value, said.variety, said.notation) == ("koirɑ", "FI", "ipa")
    assert dtd_errors(data) == []


@pytest.mark.parametrize(
    "rows",
    [
        ("lemma:root|koir", "lemma|koira"),
        ("count|kissa|3", "lemma|koira"),
        ("pron|koira|koirɑ", "lemma|kissa"),
    ],
)
def test_a_row_about_a_lemma_that_has_not_come_is_reported(rows):
    assert places(read(tab(*rows))[0]) == [("bad_row", 3)]


def test_rows_in_another_language_are_not_taken_for_the_files_own():
    foreign = "00002000-n\teng:def\t0\ta dog\n00002000-n\teng:lemma\tdog\n"
    [finnish] = read(tab("lemma|koira", "def|1|toinen", "def|0|eka") + foreign)
    dog = finnish.synsets[1]
    assert (dog.lemmas, dog.definitions) == (["koira"], ["eka", "toinen"])
    assert (dog.foreign_texts, places(finnish)) == (
        (("definition", "eng", "a dog"),),
        [("bad_row", 7)],
    )


def test_a_satellite_is_an_adjective_and_an_underscore_a_space():
    [finnish] = read(tab() + "00004000-s\tfin:lemma\tei_villi\n00004000-a\tfin:lemma\tei villi\n")
    [_, tame] = finnish.synsets
    assert (tame.id, tame.pos, tame.ili) == ("omw-fi-00004000-a", "a", "i4")
    assert tame.lemmas == ["ei villi"]
    body = '<ExternalSynset id="omw-fi-00004000-s"><Example>kesy</Example></ExternalSynset>'
    apply_extension(finnish, read(extension(body, "omw-fi", "1.4"))[0])
    assert tame.examples == ["kesy"]


@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("CC BY SA 3.0", "https://creativecommons.org/licenses/by-sa/3.0/"),
        ("CC-BY-NC-ND 4.0", "https://creativecommons.org/licenses/by-nc-nd/4.0/"),
        ("CC BY-SA", "https://creativecommons.org/licenses/by-sa/"),
        ("Apache 2.0", "https://opensource.org/licenses/Apache-2.0"),
        ("https://example.org/terms", "https://example.org/terms"),
        ("ask us", "ask us"),
    ],
)
def test_a_licence_is_written_as_its_address_where_that_is_known(name, address):
    assert licence_address(name) == address

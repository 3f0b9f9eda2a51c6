from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexreview.formats.editing.document import Document
from lexreview.formats.editing.validation import check_extension
from lexreview.formats.encoding.markup import xml_name
from lexreview.formats.reading.extensions import apply_extension, restore_ids
from lexreview.formats.records import Addition, FormatError, Lexicon, SynsetRecord
from lexreview.formats.writing.lmf_writer import write_extension, write_lmf
from ntnmodel.relations.types import TYPES, canonical
from tests.formats.samples import AWN, LMF, TAB, dtd_errors, loaded_by_wn, read

CAT = Addition(("cat", "hypernym", "animal"), "reviewer", "2026-05-01", "LexReview run 3")


def test_a_tab_file_becomes_valid_lmf_that_reads_back_the_same():
    [arabic] = read(TAB)
    data = write_lmf(arabic)
    [back] = read(data)
    assert (back.synsets, back.gaps) == (arabic.synsets, arabic.gaps)
    assert (back.id, back.version) == ("omw-arb", "1.4")
    assert back.metadata["license"] == "https://creativecommons.org/licenses/by/3.0/"
    assert dtd_errors(data) == []


def test_a_tab_files_form_goes_to_the_lemma_row_before_it():
    with loaded_by_wn(write_lmf(read(TAB)[0])) as wn:
        forms = [word.forms() for word in wn.synset("omw-arb-00002000-n").words()]
    assert forms == [["كَلْب"], ["جَرْو", "جرو", "كِلَاب"]]


def test_awn_becomes_valid_lmf_whose_ids_lead_back():
    [arabic] = read(AWN)
    data = write_lmf(arabic)
    [back] = read(data)
    assert back.synsets[0].id == "_x3E_asad_n1AR"
    restore_ids(back, [synset.id for synset in arabic.synsets])
    assert back.synsets == arabic.synsets
    assert set(back.relations) == {*arabic.relations, (">asad_n1AR", "other", "*i}b_n1AR")}
    assert dtd_errors(data) == []


def test_two_ids_are_never_mapped_to_one():
    with pytest.raises(FormatError, match="would be one id"):
        write_lmf(read(AWN.replace("HayawaAn_n1AR", "_x3E_asad_n1AR"))[0])


def test_wn_loads_an_extension_on_its_base_and_shows_it_from_both_ends():
    data = write_extension(read(LMF)[0], [CAT])
    with loaded_by_wn(LMF.encode(), data) as wn:
        zoo = wn.Wordnet("zoo zoo-lexreview")
        [relation] = zoo.synset("cat").relations(data=True)
        assert (relation.name, relation.target_id) == ("hypernym", "animal")
        assert relation.metadata()["contributor"] == "reviewer"
        assert {child.id for child in zoo.synset("animal").hyponyms()} == {"dog", "cat"}
        assert {(x.license, x.citation) for x in zoo.lexicons()} == {("CC0", "Zoo 1")}
    assert dtd_errors(data) == []


def test_an_extension_with_other_relations_has_another_version():
    [zoo] = read(LMF)
    versions = {read(write_extension(zoo, added))[0].version for added in ([], [CAT], [CAT])}
    assert len(versions) == 2


def test_validation_notices_an_extension_that_lacks_an_inverse():
    data = write_extension(read(LMF)[0], [CAT])
    base = Document(LMF.encode(), "lmf")
    assert not any(check.faults for check in check_extension(data, [CAT], base, str))
    damaged = data.replace(b'"hyponym"', b'"other"')
    assert any(check.faults for check in check_extension(damaged, [CAT], base, str))


TEXT = st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("<&\"'\n\r\t"),
    min_size=1,
    max_size=8,
).filter(lambda text: text == text.strip())
TEXTS = st.lists(TEXT, max_size=3, unique=True)


@st.composite
def lexicons(draw):
    ids = draw(st.lists(TEXT, min_size=2, max_size=5, unique=True))
    synsets = [
        SynsetRecord(
            synset_id,
            draw(st.sampled_from("nvasr")),
            draw(st.sampled_from(["", "i1", "i2"])),
            draw(TEXTS.filter(bool)),
            *(draw(TEXTS) for _ in range(4)),
        )
        for synset_id in ids
    ]
    ends, kinds = st.sampled_from(ids), st.sampled_from(sorted(TYPES))
    edges = draw(st.lists(st.builds(canonical, ends, kinds, ends), unique=True, max_size=6))
    relations = [edge for edge in edges if edge[0] != edge[2]]
    return Lexicon("any", draw(TEXT), "arb", "1", "awn", {}, synsets, relations)


def unordered(synset):
    return replace(synset, roots=sorted(synset.roots), plurals=sorted(synset.plurals))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(lexicons())
def test_any_lexicon_survives_being_written_whole(lexicon):
    [back] = read(write_lmf(lexicon))
    restore_ids(back, [synset.id for synset in lexicon.synsets])
    assert list(map(unordered, back.synsets)) == list(map(unordered, lexicon.synsets))
    assert (back.label, sorted(back.relations)) == (lexicon.label, sorted(lexicon.relations))


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(lexicons())
def test_any_relations_survive_being_written_as_an_extension(lexicon):
    base = replace(lexicon, relations=[])
    data = write_extension(base, [Addition(edge) for edge in lexicon.relations], xml_name)
    for _ in range(2):
        apply_extension(base, read(data)[0])
    assert sorted(base.relations) == sorted(lexicon.relations)

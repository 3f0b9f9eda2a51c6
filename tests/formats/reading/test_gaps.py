import pytest

from lexreview.formats.reading.extensions import apply_extension
from lexreview.formats.writing.lmf_writer import write_lmf
from tests.formats.samples import LMF, TAB, dtd_errors, loaded_by_wn, read
from tests.formats.untidy import extension, with_poodle

UNDER_DOG = with_poodle('<SynsetRelation relType="hypernym" target="dog"/>')
NO_DOG = UNDER_DOG.replace('<Synset id="dog"', '<Synset lexicalized="false" id="dog"')
STATED = {("poodle", "hypernym", "dog"), ("dog", "hypernym", "animal")}


@pytest.mark.parametrize(
    "text",
    [
        NO_DOG,
        UNDER_DOG.replace('synset="dog"', 'synset="dog" lexicalized="false"'),
        UNDER_DOG.replace('"Hund"', '"GAP!"').replace('"Köter"', '"PSEUDOGAP!"'),
        UNDER_DOG.replace('"Hund"', '"GAP!"').replace('"Köter"', '"Tier, das bellt"'),
    ],
    ids=["synset", "senses", "marks", "paraphrase"],
)
def test_a_gap_is_no_parent_and_its_children_stand_under_its_own(text):
    [zoo] = read(text)
    assert ([gap.id for gap in zoo.gaps], zoo.finding_counts["lexical_gap"]) == (["dog"], 1)
    assert [synset.id for synset in zoo.synsets] == ["animal", "cat", "poodle"]
    assert zoo.relations == [("poodle", "hypernym", "animal")]
    [back] = read(write_lmf(zoo))
    assert (set(back.stated_relations()), len(back.gaps)) == (STATED, 1)


def test_a_loop_of_gaps_gives_no_parent():
    text = NO_DOG.replace('<Synset id="animal"', '<Synset lexicalized="false" id="animal"')
    [zoo] = read(text.replace('"hyponym"', '"hypernym"'))
    assert (zoo.relations, zoo.finding_counts["cycle"]) == ([], 1)


@pytest.mark.parametrize(
    "text", [LMF.replace('"w2-1" s', '"w2-1" lexicalized="false" s'), LMF.replace("Köter", "GAP!")]
)
def test_a_synset_that_has_one_real_word_is_no_gap(text):
    [zoo] = read(text)
    assert (zoo.synsets[1].lemmas, zoo.gaps) == (["Hund"], [])


def test_an_extension_that_gives_a_gap_a_word_brings_it_back():
    [zoo] = read(NO_DOG)
    body = """<LexicalEntry id="x"><Lemma writtenForm="Wauwau" partOfSpeech="n"/>
    <Sense id="x1" synset="dog"/></LexicalEntry><ExternalSynset id="dog"/>"""
    apply_extension(zoo, read(extension(body))[0])
    assert (zoo.gaps, set(zoo.relations)) == ([], STATED)


def test_a_synset_with_only_a_gloss_is_no_gap_but_a_marked_one_keeps_its_paraphrase():
    rows = "00009000-n\tarb:def\t0\tبلا كلمة\n00003000-n\tarb:lemma\tشيء ما\n"
    [arabic] = read(TAB + rows)
    assert (arabic.synsets[-1].lemmas, arabic.synsets[-1].definitions) == ([], ["بلا كلمة"])
    data = write_lmf(arabic)
    with loaded_by_wn(data) as wn:
        glossed, gap = wn.synset("omw-arb-00009000-n"), wn.synset("omw-arb-00003000-n")
        assert (glossed.lexicalized(), gap.lexicalized(), gap.lemmas()) == (True, False, ["شيء ما"])
    assert [each.id for each in read(data)[0].gaps] == [gap.id]
    assert dtd_errors(data) == []

import pytest

from lexreview.formats.reading.lmf_reader import read_kept
from lexreview.formats.records import FormatError
from lexreview.formats.writing.lmf_writer import write_lmf
from tests.formats.samples import AWN, LMF, dtd_errors, line_of, read
from tests.formats.untidy import with_poodle

DUTCH = AWN.replace('"arb"', '"nld"').replace("Arabic sample", "Open Net 2.1")


def other(subtype):
    return f'<SynsetRelation relType="other" target="cat" dc:type="{subtype}"/>'


def test_others_are_repeated_only_if_their_dc_type_is():
    [zoo] = read(with_poodle(other("chases") + other("fears")))
    assert (zoo.findings, zoo.subtypes) == ([], {("poodle", "other", "cat"): ["chases", "fears"]})
    assert read(write_lmf(zoo))[0].subtypes == zoo.subtypes
    assert list(read(with_poodle(other("fears") * 2))[0].finding_counts) == ["repeated_relation"]


@pytest.mark.parametrize(("score", "is_used"), [("0", False), ("0.00", False), ("0.01", True)])
def test_a_relation_with_no_confidence_is_reported_and_not_used(score, is_used):
    [zoo] = read(LMF.replace("<SynsetRelation", f'<SynsetRelation confidenceScore="{score}"'))
    assert bool(zoo.relations) == is_used
    assert zoo.finding_counts["no_confidence"] == (0 if is_used else 2)


def test_a_sense_with_no_confidence_gives_no_lemma():
    [zoo] = read(LMF.replace('id="w2-1"', 'id="w2-1" confidenceScore="0.0"'))
    assert zoo.synsets[1].lemmas == ["Hund"]


def test_texts_in_another_language_are_kept_apart():
    children = """<Definition language="en">a curly dog</Definition>
    <Definition language="deu">ein Hund</Definition><Example language="de-AT">Sitz!</Example>
    <Example language="fr">Assis !</Example>"""
    [zoo] = read(with_poodle(children))
    poodle = zoo.synsets[-1]
    assert (poodle.definitions, poodle.examples) == (["ein Hund"], ["Sitz!"])
    assert poodle.foreign_texts == (
        ("definition", "en", "a curly dog"),
        ("example", "fr", "Assis !"),
    )
    assert read(write_lmf(zoo))[0].synsets[-1] == poodle


@pytest.mark.parametrize("name", ["id", "ref"])
def test_what_a_lexicon_requires_is_read_and_written(name):
    [zoo] = read(LMF.replace('"Zoo 1">', f'"Zoo 1"><Requires {name}="ewn" version="2020"/>'))
    assert zoo.requires == zoo.metadata["requires"] == [("ewn", "2020")]
    assert read(write_lmf(zoo))[0].requires == zoo.requires
    assert dtd_errors(write_lmf(zoo)) == []


@pytest.mark.parametrize("place", ["id", "synset", "target"])
def test_padded_ids_are_trimmed(place):
    [zoo], [padded] = read(LMF), read(LMF.replace(f'{place}="dog"', f'{place}=" dog&#10;"'))
    assert (padded.synsets, padded.relations, padded.findings) == (zoo.synsets, zoo.relations, [])


@pytest.mark.parametrize("broken", ["poo&#10;dle", "poo&#9;dle", "poo&#x2028;dle", "poo&#133;dle"])
def test_an_id_with_a_control_character_is_refused_unless_it_is_stored_already(broken):
    text = LMF.replace('"poodle"', f'"{broken}"')
    line = line_of(LMF, '<Synset id="poodle"')
    with pytest.raises(FormatError, match=f"line {line}: the synset id poo.*control character"):
        read(text)
    assert len(read_kept(text.encode(), "zoo").synsets) == 4


@pytest.mark.parametrize(
    ("short", "kind"),
    [("hype", "hypernym"), ("sim", "similar"), ("hprt", "holo_part"), ("dmnc", "domain_topic")],
)
def test_the_dialects_short_types_are_known(short, kind):
    [arabic] = read(AWN.replace('"hypernym"', f'"{short}"'))
    assert arabic.relations == [(">asad_n1AR", kind, "HayawaAn_n1AR")]


def test_a_dialect_file_of_another_language_gets_an_id_that_outlasts_its_version():
    assert {read(text)[0].id for text in (DUTCH, DUTCH.replace("2.1", "3"))} == {"open-net-nld"}
    assert read_kept(DUTCH.encode(), "awn").language == "nld"

import pytest
from lxml import etree

from lexreview.formats.reading.extensions import apply_extension
from lexreview.formats.records import SenseLink
from lexreview.formats.vocabulary.sense_links import SENSE_TYPES
from lexreview.formats.writing.lmf_writer import write_lmf
from tests.formats.samples import LMF, NLTK_FILES, dtd_errors, loaded_by_wn, read, zipped
from tests.formats.untidy import extension, with_sense_relations
from tests.support import shared

OPPOSITES = SenseLink("cat", "Katze", "antonym", "dog", "Hund")


def test_senses_keep_their_ids_in_the_order_of_the_members():
    dog = read(LMF)[0].synsets[1]
    assert [(sense.id, sense.lemma) for sense in dog.senses] == [
        ("w3-1", "Hund"),
        ("w2-1", "Köter"),
    ]


@pytest.mark.parametrize(
    ("there", "back", "stored"),
    [
        ("antonym", "antonym", OPPOSITES),
        ("has_feminine", "feminine", OPPOSITES._replace(type="feminine")),
        ("has_metaphor", "metaphor", OPPOSITES._replace(type="metaphor")),
    ],
)
def test_a_sense_relation_and_its_inverse_are_one(there, back, stored):
    [zoo] = read(with_sense_relations(("w3-1", there, "w4-1"), ("w4-1", back, "w3-1")))
    assert zoo.sense_relations == [stored]


def test_a_sense_may_aim_at_a_synset_and_others_differ_by_their_dc_type():
    text = with_sense_relations(
        ("w5-1", "domain_topic", "animal"),
        ("w5-1", 'other" dc:type="agent', "w4-1"),
        ("w5-1", 'other" dc:type="event', "w4-1"),
    )
    [zoo] = read(text)
    assert set(zoo.sense_relations) == {
        SenseLink("poodle", "Pudel", "domain_topic", "animal"),
        SenseLink("poodle", "Pudel", "other", "cat", "Katze", "agent"),
        SenseLink("poodle", "Pudel", "other", "cat", "Katze", "event"),
    }
    assert set(read(write_lmf(zoo))[0].sense_relations) == set(zoo.sense_relations)


@pytest.mark.parametrize(
    ("kind", "target", "code"),
    [
        ("antonym", "nowhere", "dangling_sense"),
        ("rhymes", "w4-1", "unknown_relation"),
        ("antonym", "w3-1", "self_loop"),
        ('antonym" confidenceScore="0', "w4-1", "no_confidence"),
    ],
)
def test_an_unusable_sense_relation_is_reported(kind, target, code):
    [zoo] = read(with_sense_relations(("w3-1", kind, target)))
    assert (zoo.sense_relations, list(zoo.finding_counts)) == ([], [code])


def test_every_type_of_the_dtd_is_known():
    dtd = etree.DTD(shared("data/wn-lmf/dtd/WN-LMF-1.4.dtd"))
    [element] = (each for each in dtd.elements() if each.name == "SenseRelation")
    [types] = (each.values() for each in element.attributes() if each.name == "relType")
    assert set(types) == SENSE_TYPES


def test_an_extension_relates_its_senses_and_those_of_its_base():
    [zoo] = read(LMF)
    body = """
    <ExternalLexicalEntry id="w3">
      <ExternalSense id="w3-1"><SenseRelation relType="antonym" target="w4-1"/></ExternalSense>
      <Sense id="x1" synset="poodle"><SenseRelation relType="also" target="w3-1"/></Sense>
    </ExternalLexicalEntry>
    <ExternalSynset id="poodle"/>"""
    apply_extension(zoo, read(extension(body))[0])
    assert zoo.sense_relations == [OPPOSITES, SenseLink("poodle", "Hund", "also", "dog", "Hund")]
    assert [sense.id for sense in zoo.synsets[-1].senses] == ["w5-1", "x1"]


def english():
    adjectives = (
        "00004000 00 a 02 tame(a) 0 tamed 1 002 ! 00004100 a 0201 & 00004200 s 0000 | not wild\n"
        "00004100 00 a 01 wild 0 001 ! 00004000 a 0102 | not tame\n"
        "00004200 00 s 01 Docile a 001 & 00004000 a 0000 | easy to handle\n"
    )
    files = {name: text for name, text in NLTK_FILES.items() if name.startswith("wordnet/")}
    return read(zipped(files | {"wordnet/data.adj": adjectives}))[0]


def test_princetons_pointers_between_words_are_sense_relations():
    assert english().sense_relations == [
        SenseLink("omw-en-00004000-a", "tamed", "antonym", "omw-en-00004100-a", "wild"),
        SenseLink("omw-en-00002000-n", "dog", "derivation", "omw-en-00006000-v", "bark"),
    ]


def test_princetons_senses_get_their_keys():
    keys = [sense.identifier for synset in english().synsets[:3] for sense in synset.senses]
    assert keys == ["tame%3:00:00::", "tamed%3:00:01::", "wild%3:00:00::", "docile%5:00:10:tame:00"]


def test_wn_finds_princetons_sense_relations_from_both_ends():
    lexicon = english()
    data = write_lmf(lexicon)
    with loaded_by_wn(data) as wn:
        [wild], [dog] = wn.senses("wild"), wn.senses("dog")
        assert [sense.word().lemma() for sense in wild.get_related("antonym")] == ["tamed"]
        assert [sense.word().lemma() for sense in dog.get_related("derivation")] == ["bark"]
        assert wild.id == lexicon.synsets[1].senses[0].id
        assert wild.metadata()["identifier"] == "wild%3:00:00::"
    assert dtd_errors(data) == []

from rest_framework.test import APIClient

from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.models import Release, Wordnet
from lexreview.wordnets.senses import sense_relations_of, stated_between_senses
from lexreview.wordnets.synsets import own_ids, subtypes_of
from tests.files import bring, zoo
from tests.formats.samples import AWN, LMF, line_of
from tests.formats.untidy import with_poodle, with_sense_relations

RELATED = with_sense_relations(
    ("w3-1", "antonym", "w4-1"),
    ("w4-1", "has_diminutive", "w5-1"),
    ("w5-1", "pertainym", "w4-1"),
    ("w2-1", "domain_topic", "cat"),
)
ENGLISH = LMF.replace('"zoo"', '"english"').replace('"de"', '"en"')
DUTCH = AWN.replace('"arb"', '"nld"').replace("Arabic sample", "Open Net")


def test_a_sense_relation_is_seen_from_both_ends(db):
    bring(RELATED)
    assert sense_relations_of(zoo(), "cat") == [
        ("", "domain_topic", "dog", "Köter", "", True),
        ("Katze", "antonym", "dog", "Hund", "", False),
        ("Katze", "has_diminutive", "poodle", "Pudel", "", False),
        ("Katze", "pertainym", "poodle", "Pudel", "", True),
    ]
    assert ("Hund", "antonym", "cat", "Katze", "", False) in sense_relations_of(zoo(), "dog")


def test_a_synset_relation_is_stated_between_senses_only_in_its_own_direction(db):
    bring(RELATED)
    stated = {("cat", "antonym", "dog"), ("dog", "domain_topic", "cat")}
    unstated = {("cat", "domain_topic", "dog"), ("cat", "similar", "dog")}
    ends = {end for edge in stated | unstated for end in edge[::2]}
    assert stated_between_senses(zoo(), ends) & (stated | unstated) == stated


def test_the_api_gives_senses_and_their_relations(admin):
    bring(with_poodle('<Definition language="en">a curly dog</Definition>', RELATED))
    client = APIClient()
    client.force_authenticate(admin)
    _, dog, _, poodle = client.get("/api/v1/synsets/?wordnet=zoo").json()["results"]
    assert [(s["id"], s["lemma"]) for s in dog["senses"]] == [("w3-1", "Hund"), ("w2-1", "Köter")]
    assert dog["sense_relations"][0] == {
        **{"lemma": "Hund", "relation": "antonym", "subtype": ""},
        **{"synset": "cat", "other_lemma": "Katze", "incoming": False},
    }
    assert poodle["foreign_texts"] == [
        {"kind": "definition", "language": "en", "text": "a curly dog"}
    ]


def test_the_dc_types_of_an_other_are_stored(db):
    bring(with_poodle('<SynsetRelation relType="other" target="cat" dc:type="chases"/>'))
    edges = [("poodle", "other", "cat"), ("dog", "hypernym", "animal")]
    assert subtypes_of(zoo(), edges) == {edges[0]: ["chases"]}


def test_a_satellites_id_finds_the_adjective_unless_the_wordnet_has_the_satellite(db):
    bring(LMF.replace('"cat"', '"z-1-a"').replace('"poodle"', '"z-2-s"'))
    found = own_ids(zoo(), ["z-1-s", "z-2-s", "z-3-s"])
    assert found == {"z-1-s": "z-1-a", "z-2-s": "z-2-s", "z-3-s": "z-3-s"}


def test_an_ili_that_the_reference_lacks_is_reported_whether_that_comes_along_or_before(db):
    text = LMF.replace('"i5"', '"i77"')
    bring(text, ENGLISH)
    bring(text.replace('"zoo"', '"park"'))
    for key in ("zoo", "park"):
        [finding] = find_wordnet(key).release.report["findings"]
        assert (finding["code"], finding["line"]) == ("unknown_ili", line_of(text, '"i77"'))
    assert find_wordnet("english").release.report["findings"] == []


def test_dialect_files_of_two_languages_are_two_wordnets(db):
    bring(AWN)
    bring(DUTCH)
    assert [wordnet.key for wordnet in Wordnet.objects.live()] == ["awn", "open-net-nld"]


def test_a_dialect_file_that_is_held_as_awn_takes_its_next_release_there(db):
    bring(DUTCH)
    Wordnet.objects.update(key="awn")
    Release.objects.update(lexicon_id="awn")
    bring(DUTCH.replace('version="2.0"', 'version="2.1"'))
    assert [(each.key, each.release.version) for each in Wordnet.objects.live()] == [("awn", "2.1")]

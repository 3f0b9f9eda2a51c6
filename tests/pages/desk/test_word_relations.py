import hashlib

import pytest
from lxml import html

from lexreview.formats.records import ForeignText, Lexicon, SenseLink, SynsetRecord
from lexreview.imports.importing import import_lexicons
from lexreview.wordnets.access import find_wordnet
from tests.factories import load, publish, running_job

WORDS = {"tag": ["Tag"], "nacht": ["Nacht"], "zeit": ["Zeit"], "daily": ["alltäglich", "täglich"]}
LINKS = [
    SenseLink("daily", "täglich", "pertainym", "tag", "Tag"),
    SenseLink("tag", "Tag", "other", "nacht", "Nacht", "follows"),
    SenseLink("tag", "Tag", "domain_topic", "zeit"),
    SenseLink("nacht", "Nacht", "antonym", "tag", "Tag"),
]


@pytest.fixture
def site(client, lexicographer):
    synsets = [SynsetRecord(key, "n", lemmas=lemmas) for key, lemmas in WORDS.items()]
    lexicon = Lexicon("de", "Zeiten", "de", "1", "tab", synsets=synsets, sense_relations=LINKS)
    lexicon.digest = hashlib.sha256(repr(lexicon).encode()).hexdigest()
    import_lexicons(None, [lexicon], running_job())
    client.force_login(lexicographer)
    return client


def words(element):
    return " ".join(element.text_content().split())


def test_a_synsets_page_shows_each_relation_of_its_words_from_its_own_end(site):
    tree = html.fromstring(site.get("/w/de/synset/tag").text)
    terms = tree.xpath("//h2[@id='words']/following-sibling::dl[1]/dt")
    assert {words(term): words(term.getnext()) for term in terms} == {
        "opposite of": "Tag → Nacht",
        "in the field": "Tag → Zeit",
        "follows": "Tag → Nacht",
        "reverse of “pertains to”": "Tag → täglich",
    }


def test_a_card_shows_the_first_few_and_counts_the_rest(site):
    publish(find_wordnet("de"), [(("tag", "hypernym", "zeit"), "model", 0.9, {})])
    tree = html.fromstring(site.get("/w/de/review/").text)
    [shown] = tree.xpath("//*[@class='synset source']//dt[.='Its words']/following-sibling::dd[1]")
    assert words(shown) == "opposite of Nacht · in the field Zeit · follows Nacht and 1 more"


def test_texts_in_another_language_are_shown_as_such(client, lexicographer):
    texts = (ForeignText("definition", "en", "a day"), ForeignText("example", "it", "che giorno"))
    load("de", "de", [SynsetRecord("tag", "n", foreign_texts=texts)])
    client.force_login(lexicographer)
    tree = html.fromstring(client.get("/w/de/synset/tag").text)
    shown = tree.xpath("//*[@class='gloss' or @class='example']/bdi")
    assert [(each.get("lang"), each.text) for each in shown] == [
        ("en", "a day"),
        ("it", "che giorno"),
    ]
    assert "No wordnet has a gloss" not in words(tree)

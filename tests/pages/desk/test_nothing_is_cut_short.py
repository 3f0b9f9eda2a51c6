from urllib.parse import urljoin

import pytest
from lxml import html

from lexreview.formats.records import SynsetRecord
from lexreview.pages.tags import synset_url
from lexreview.review.choices import MarkKind
from lexreview.review.reports.health import check_health
from lexreview.review.verdicts.marks import mark_synset
from lexreview.review.wordnet_settings import set_quorum
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.words.names import names_of
from tests.factories import judge, load, publish

KEYS = [f"de-{number:03}" for number in range(70)]
TOP = "/w/de/synset/de-top"


@pytest.fixture
def site(client, lexicographer):
    client.force_login(lexicographer)
    return client


def many(relations=()):
    synsets = [SynsetRecord(key, "n", lemmas=["Bank"]) for key in KEYS]
    return load("de", "de", [SynsetRecord("de-top", "n", lemmas=["Ding"]), *synsets], relations)


def page(client, path):
    response = client.get(path)
    assert response.status_code == 200
    return html.fromstring(response.text)


def gathered(client, path, items, onward="//a[@rel='next']/@href"):
    """What each page holds, as someone finds it who follows the links."""
    pages = []
    while path:
        tree = page(client, path)
        pages.append([found.rpartition("/")[2] for found in tree.xpath(items)])
        path = next((urljoin(path, link) for link in tree.xpath(onward)), None)
    return pages


def test_search_says_how_many_match_and_leads_to_them_all(site):
    many()
    assert "1 to 30 of 70" in page(site, "/search/?q=bank").text_content()
    pages = gathered(site, "/search/?q=bank", "//ul[contains(@class, 'hits')]//a/@href")
    assert pages == [KEYS[:30], KEYS[30:60], KEYS[60:]]


def test_the_picker_leads_to_every_match(site):
    many()
    pages = gathered(site, "/w/de/pick/?verb=add&q=bank", "//@value", "//@hx-get")
    assert [value for each in pages for value in each] == [f"add:{key}" for key in KEYS]
    assert len(pages[0]) == 12


def test_children_are_paged_and_other_relations_stay_in_view(site):
    many([*((key, "hypernym", "de-top") for key in KEYS), ("de-top", "holo_part", KEYS[0])])
    listed = "//dt[.='{}']/following-sibling::dd[1]//a[@class='name']/@href"
    assert gathered(site, TOP, listed.format("has kind")) == [KEYS[:50], KEYS[50:]]
    assert gathered(site, TOP, listed.format("part of")) == [KEYS[:1], KEYS[:1]]
    assert "1 to 50 of 70" in page(site, TOP).text_content()


def test_a_synsets_candidates_and_verdicts_are_paged(site, lexicographer):
    wordnet = many()
    edges = [(key, "hypernym", "de-top") for key in KEYS]
    publish(wordnet, [(edge, "model", 0.9, {}) for edge in edges])
    assert gathered(site, TOP, "//tbody/tr/td[1]/a/@href") == [KEYS[:50], KEYS[50:]]
    for edge in edges[:52]:
        judge(lexicographer, wordnet, edge, "reject")
    sources = "//h2[@id='history']/following-sibling::div[1]//tbody/tr/td[3]/a/@href"
    assert gathered(site, TOP, sources) == [KEYS[51:1:-1], KEYS[1::-1]]


def test_namesakes_are_counted_and_the_rest_are_a_link_away(site):
    many()
    [fold] = page(site, "/w/de/synset/de-000").find_class("namesakes")
    assert ("69" in fold.findtext("summary"), len(fold.find_class("name"))) == (True, 20)
    assert "of 70" in page(site, fold.xpath(".//a/@href")[-1]).text_content()


def test_every_example_is_on_the_page(site):
    examples = ["eins", "zwei", "drei", "vier"]
    load("de", "de", [SynsetRecord("de-top", "n", lemmas=["Zahl"], examples=examples)])
    assert [each.text_content() for each in page(site, TOP).find_class("example")] == examples


def test_the_relation_filter_offers_a_rare_type_that_the_queue_holds(site):
    rows = [(KEYS[0], "agent", "de-top"), (KEYS[1], "hypernym", "de-top")]
    publish(many(), [(edge, "copied", 0.9, {}) for edge in rows])
    tree = page(site, "/w/de/table/?relation=agent")
    assert tree.xpath("//select[@name='relation']//option[@selected]/@value") == ["agent"]
    assert len(tree.xpath("//input[@name='keys']")) == 1


def test_a_link_reaches_its_synset_whatever_the_id_holds(site):
    keys = ["a\nb", "b\n", "a/../b", "..", ".", "-", "/a", "a//b", "a\\b", "a?b#c%20d", "ك ت", ">a"]
    wordnet = load("de", "de", [SynsetRecord(key, "n", lemmas=["Wort"]) for key in keys])
    for key, name in names_of(wordnet, keys).items():
        response = site.get(urljoin("http://testserver/", synset_url(name)))
        assert response.context["profile"].name.key == key


def test_a_synsets_page_follows_its_verdicts_to_a_new_id(site, lexicographer):
    def release(version, *keys):
        words = enumerate(["Eiche", "Baum", "Hammer"])
        synsets = [SynsetRecord(keys[n], "n", f"i{n}", [word]) for n, word in words]
        return load("de", "de", synsets, version=version)

    judge(lexicographer, release("1", "a", "b", "c"), ("a", "hypernym", "b"))
    release("2", "c", "b", "a")
    has_history = {
        key: page(site, f"/w/de/synset/{key}").xpath("//*[@id='history']") for key in "abc"
    }
    assert [key for key in "abc" if has_history[key]] == ["b", "c"]


def test_a_mark_that_awaits_a_second_is_hidden_and_excuses_nothing(site, colleague, admin):
    set_quorum(admin, many(), 2, 1.0)
    mark_synset(colleague, find_wordnet("de"), MarkKind.PARENTLESS, "de-top")
    assert "colleague" not in page(site, TOP).text_content()
    assert ("de-top",) in check_health(find_wordnet("de"))[0].findings
    [form] = page(site, TOP).xpath("//form[.//button[@value='parentless']]")
    site.post(form.action, {**form.fields, "kind": "parentless"})
    assert ("de-top",) not in check_health(find_wordnet("de"))[0].findings

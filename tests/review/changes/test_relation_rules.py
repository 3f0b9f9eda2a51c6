"""The one table of rules, as a verdict, a file, the health page and the model meet it."""

import pytest
from lxml import html

from lexreview.formats.reading import checks
from lexreview.formats.records import Lexicon, SynsetRecord
from lexreview.review.changes.add_relation import FAULT_WORDS, Obstacle
from ntnmodel import records
from ntnmodel.copying import copy_and_bridge
from ntnmodel.relations.rules import Fault
from tests.factories import judge, load, outcome

POS = dict.fromkeys(["Nile", "river", "stream", "water", "delta"], "n") | {"flow": "v", "wet": "s"}
SYNSETS = [SynsetRecord(key, pos, lemmas=[key]) for key, pos in POS.items()]
SOUND = [("Nile", "instance_hypernym", "river"), ("delta", "holo_part", "river")]
FAULTY = [
    ("stream", "hypernym", "Nile"),
    ("Nile", "hypernym", "water"),
    ("flow", "entails", "wet"),
    ("river", "holo_member", "delta"),
]


def lexicon(key, synsets, relations):
    return Lexicon(key, key, "en", "1", "lmf", synsets=synsets, relations=relations)


def test_each_fault_has_its_words():
    assert FAULT_WORDS.keys() == set(Fault)


@pytest.mark.parametrize(
    ("edge", "words"),
    [
        (("Nile", "hyponym", "stream"), "An instance cannot be a parent"),
        (("Nile", "hypernym", "water"), "both an instance and a kind"),
        (("river", "instance_hypernym", "water"), "has children"),
        (("flow", "entails", "wet"), "must be verbs"),
        (("flow", "mero_part", "Nile"), "must be nouns"),
        (("wet", "antonym", "water"), "same part of speech"),
        (("river", "holo_member", "delta"), "cycle"),
    ],
)
def test_a_new_fault_is_refused_in_words(lexicographer, edge, words):
    with pytest.raises(Obstacle, match=words):
        judge(lexicographer, load("rivers", "de", SYNSETS, SOUND), edge)


def test_a_files_faults_are_reported_with_their_lines():
    read = lexicon("rivers", SYNSETS, SOUND + FAULTY)
    checks.check_hierarchy(read, {edge: line for line, edge in enumerate(read.relations, 1)})
    assert [(finding.code, finding.line) for finding in read.findings] == [
        ("instance_parent", 3),
        ("mixed_parents", 4),
        ("part_of_speech", 5),
        ("cycle", 2),
    ]


def test_an_extension_is_blamed_only_for_the_faults_that_it_brings():
    base = lexicon("rivers", SYNSETS, SOUND + FAULTY)
    checks.check_extended(base, lexicon("more", [], FAULTY[1:3]))
    assert [(finding.code, finding.message[:5]) for finding in base.findings] == [
        ("mixed_parents", "more:"),
        ("part_of_speech", "more:"),
    ]


def test_health_lists_a_files_faults_and_review_goes_on_around_them(client, lexicographer):
    wordnet = load("rivers", "de", SYNSETS, SOUND + FAULTY)
    judge(lexicographer, wordnet, edge := ("wet", "attribute", "water"))
    assert outcome(edge[::-1]) == "accepted"
    client.force_login(lexicographer)
    for code, words in {
        "instance_parents": "stream kind of → Nile",
        "mixed_parents": "Nile kind of → water",
        "other_part_of_speech": "flow entails → wet",
        "cycles": "delta part of → river member of → delta",
    }.items():
        tree = html.fromstring(client.get("/w/rivers/health/", {"list": code}).text)
        assert tree.find_class("findings")[0].text_content().split() == words.split()


def test_no_fault_is_copied_from_another_wordnet():
    synsets = [records.Synset(key, pos=pos, concept=key, lemmas=(key,)) for key, pos in POS.items()]
    right = ("river", "hypernym", "water")
    giver = records.Wordnet("giver", "en", synsets, [*FAULTY, right], is_reference=True)
    taker = records.Wordnet("taker", "de", synsets, SOUND)
    assert [proposal.edge for proposal in copy_and_bridge([giver, taker])] == [right]

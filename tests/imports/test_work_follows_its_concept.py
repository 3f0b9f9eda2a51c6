import pytest

from lexreview.errors import Refusal
from lexreview.exports.exporting import create_export
from lexreview.formats.records import SynsetRecord
from lexreview.imports.handover import handover
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.decisions.standing_marks import marks_in_force
from lexreview.review.queue.assignments import assign_filter
from lexreview.review.verdicts.flags import flag_relation, flag_synset
from lexreview.review.verdicts.marks import mark_synset, states_of
from lexreview.review.verdicts.undoing import undo_verdict
from lexreview.review.wordnet_settings import set_quorum, set_reference
from lexreview.training.snapshot import take_snapshot
from lexreview.wordnets.access import find_wordnet
from tests.factories import decision_on, judge, load, open_edges, outcome, publish

WORDS = {
    "mill": ["Mühle", "Werk"],
    "works": ["Werk", "Fabrik", "Betrieb"],
    "house": ["Gebäude"],
    "firm": ["Unternehmen"],
    "thing": ["Ding"],
}
MILL = ("mill", "hypernym", "house")
MILL_FIRM = ("mill", "hypernym", "firm")
SWAPPED = {"mill": "works", "works": "mill"}


def bring(version, ids=(), relations=(), words=WORDS):
    synsets = [SynsetRecord(dict(ids).get(key, key), "n", lemmas=words[key]) for key in words]
    return load("de", "de", synsets, relations, version)


@pytest.fixture
def german(db):
    wordnet = bring("1")
    publish(
        wordnet, [(MILL, "model", 0.9, {"neighbours": ["works"]}), (MILL_FIRM, "model", 0.4, {})]
    )
    return wordnet


def exported(wordnet):
    return [tuple(each["edge"]) for each in create_export(None, wordnet).report["added"]]


def reported(wordnet):
    return [(row["kind"], tuple(row["edge"])) for row in wordnet.release.report["decisions"]]


def test_a_verdict_follows_its_synset_when_two_that_share_a_word_trade_ids(german, lexicographer):
    judge(lexicographer, german, MILL)
    renewed = bring("2", SWAPPED)
    assert (exported(renewed), open_edges(renewed)) == ([("works", "hypernym", "house")], set())
    assert reported(renewed) == []


def test_the_ids_that_a_verdict_has_left_are_another_question(german, lexicographer):
    first = judge(lexicographer, german, MILL)
    renewed = bring("2", SWAPPED)
    judge(lexicographer, renewed, MILL, "reject")
    assert (outcome(MILL), outcome(("works", "hypernym", "house"))) == ("rejected", "accepted")
    undo_verdict(lexicographer, first)
    assert (outcome(MILL), outcome(("works", "hypernym", "house"))) == ("rejected", "open")
    assert decision_on(("works", "hypernym", "house")).evidence == {"neighbours": ["mill"]}


def test_marks_flags_and_assignments_follow_too(german, lexicographer, adjudicator):
    judge(lexicographer, german, ("works", "hypernym", "firm"))
    mark_synset(lexicographer, german, "blocked", "mill")
    mark_synset(lexicographer, german, "blocked", "works")
    mark_synset(lexicographer, german, "parentless", "mill")
    flag_synset(lexicographer, german, "mill", "wrong_lemma")
    flag_relation(lexicographer, find_wordnet("de"), ("works", "hypernym", "firm"))
    assign_filter(adjudicator, german, lexicographer, "Mills", "branch=mill")

    renewed = bring("2", SWAPPED)
    blocked = {("blocked", "mill"), ("blocked", "works")}
    assert marks_in_force(renewed) == {("parentless", "works"), *blocked}
    flags = renewed.flags.order_by("pk").values_list("synset", "target")
    assert list(flags) == [("works", ""), ("mill", "firm")]
    assert renewed.saved_filters.get().query == "branch=works"


def test_work_on_an_id_that_names_something_else_is_held_until_it_returns(german, lexicographer):
    judge(lexicographer, german, MILL)
    mark_synset(lexicographer, german, "blocked", "mill")
    flag_synset(lexicographer, german, "mill", "bad_ili")
    renewed = bring("2", words=WORDS | {"mill": ["Brettspiel"]})
    assert (reported(renewed), exported(renewed)) == ([("other_concept", MILL)], [])
    assert states_of(renewed, renewed.marks.all()) == ["held"]
    [taught] = take_snapshot().records
    assert (taught.decisions, taught.blocked, taught.bad_links) == ([], set(), set())

    restored = bring("3")
    assert (reported(restored), exported(restored)) == ([("restored", MILL)], [MILL])
    assert marks_in_force(restored) == {("blocked", "mill")}


def test_a_ruling_on_a_held_decision_is_about_the_new_concept(german, lexicographer, adjudicator):
    judge(lexicographer, german, MILL)
    other = WORDS | {"mill": ["Brettspiel"]}
    ruling = judge(adjudicator, bring("2", words=other), MILL, is_final=True)
    assert exported(bring("3", SWAPPED, words=other)) == [("works", "hypernym", "house")]
    undo_verdict(adjudicator, ruling)
    assert outcome(("works", "hypernym", "house")) == "held"


def test_new_ids_draw_no_new_sample_for_second_opinions(lexicographer, adjudicator):
    words = {f"s{number}": [f"Wort{number}"] for number in range(30)}
    wordnet = bring("1", words=words)
    set_quorum(adjudicator, wordnet, 2, 0.5)
    for key in list(words)[1:]:
        judge(lexicographer, wordnet, (key, "hypernym", "s0"))
    before = dict(decisions_of(wordnet).values_list("verdict_key", "outcome"))
    renewed = bring("2", {key: f"new-{key}" for key in words}, words=words)
    assert dict(decisions_of(renewed).values_list("verdict_key", "outcome")) == before
    assert set(before.values()) == {"accepted", "pending"}


def test_what_the_maintainer_removed_needs_a_ruling_to_return(german, lexicographer, adjudicator):
    judge(lexicographer, german, MILL)
    bring("2", relations=[MILL])
    third = bring("3")
    assert (reported(third), exported(third)) == ([("removed", MILL)], [])
    judge(lexicographer, bring("4"), MILL)
    assert outcome(MILL) == "held"
    judge(adjudicator, find_wordnet("de"), MILL, is_final=True)
    assert exported(bring("5")) == [MILL]


@pytest.mark.parametrize("is_first_step_accepted", [False, True])
def test_a_relation_that_a_release_makes_redundant_is_not_exported(
    german, lexicographer, is_first_step_accepted
):
    far = ("mill", "hypernym", "thing")
    judge(lexicographer, german, far)
    chain = [("house", "hypernym", "thing"), MILL]
    step = is_first_step_accepted and judge(lexicographer, german, chain.pop())
    renewed = bring("2", relations=chain)
    assert reported(renewed) == [("redundant", far)]
    assert exported(renewed) == ([MILL] if step else [])
    if step:
        undo_verdict(lexicographer, step)
        assert exported(renewed) == [far]


def test_a_rejected_relation_that_a_release_adds_is_reported(german, lexicographer):
    judge(lexicographer, german, MILL, "reject")
    assert reported(bring("2", relations=[MILL])) == [("rejected_in_file", MILL)]


def test_rivals_stay_closed_once_the_winner_is_in_the_file(german, lexicographer):
    judge(lexicographer, german, MILL)
    renewed = bring("2", relations=[MILL])
    publish(renewed, [(MILL_FIRM, "model", 0.4, {})])
    assert open_edges(renewed) == set()


def test_a_reference_takes_its_decisions_along_too(german, lexicographer, admin):
    judge(lexicographer, german, MILL)
    set_reference(admin, german, reference=None, inherits=False, is_reference=True)
    bring("2", words=WORDS | {"mill": ["Brettspiel"]})
    set_reference(admin, german, reference=None, inherits=False, is_reference=False)
    assert (outcome(MILL), exported(find_wordnet("de"))) == ("held", [])


def test_a_verdict_given_while_the_release_is_staged_follows(german, lexicographer, monkeypatch):
    stage = handover.Handover.stage

    def stage_and_then_judge(self):
        stage(self)
        judge(lexicographer, german, MILL)

    monkeypatch.setattr(handover.Handover, "stage", stage_and_then_judge)
    renewed = bring("2", SWAPPED)
    assert (exported(renewed), open_edges(renewed)) == ([("works", "hypernym", "house")], set())
    with pytest.raises(Refusal, match="imported anew"):
        mark_synset(lexicographer, german, "blocked", "mill")

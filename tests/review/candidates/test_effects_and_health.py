from lexreview.formats.records import SynsetRecord
from lexreview.review.candidates.effects import Effects, effects_of_accepting
from lexreview.review.changes.add_relation import AddRelation
from lexreview.review.choices import MarkKind
from lexreview.review.decisions.locking import live_batch
from lexreview.review.decisions.views import view_of
from lexreview.review.reports.health import check_health
from lexreview.review.verdicts.marks import mark_synset
from lexreview.wordnets.access import find_wordnet
from tests.factories import DOOR, SCHOOL, judge, load


def test_effects_name_the_ancestors_gained_and_count_the_rivals_settled(arabic):
    effects = effects_of_accepting(
        view_of(arabic), live_batch(arabic), [AddRelation.of(SCHOOL), AddRelation.of(DOOR)]
    )
    assert effects == [Effects(["ar-building", "ar-entity"], [], 2), Effects([], [], 0)]


def test_effects_name_a_link_that_would_become_redundant(arabic):
    edge = ("ar-house", "hypernym", "ar-school")
    known = view_of(arabic).copy()
    AddRelation.of(SCHOOL).apply(known)
    [effects] = effects_of_accepting(known, None, [AddRelation.of(edge)])
    assert effects.made_redundant == [("ar-house", "hypernym", "ar-building")]


def test_health_finds_each_fault_and_shows_what_review_changed(lexicographer):
    synsets = [SynsetRecord(name, "n", lemmas=[name]) for name in ("a", "b", "c", "top", "x", "y")]
    synsets += [SynsetRecord(name, "v", "i1", [name]) for name in ("run", "go")]
    links = ["a b", "b top", "a top", "x y", "y x", "run top"]
    wordnet = load("faulty", "de", synsets, [(s, "hypernym", t) for s, t in map(str.split, links)])
    judge(lexicographer, wordnet, ("c", "hypernym", "top"))
    mark_synset(lexicographer, wordnet, MarkKind.PARENTLESS, "go")
    found = {c.code: (c.count_before, c.findings) for c in check_health(find_wordnet("faulty"))}
    assert sorted(found.pop("repeated_ilis")[1][0]) == ["go", "run"]
    assert found == {
        "parentless_nouns": (2, [("top",)]),
        "parentless_verbs": (1, []),
        "cycles": (1, [("x", "y", "x")]),
        "other_part_of_speech": (1, [("run", "top")]),
        "instance_parents": (0, []),
        "mixed_parents": (0, []),
        "redundant_links": (1, [("a", "top")]),
    }

"""Whole runs on wordnets too small for a ranker, in each of the arrangements that users bring."""

from dataclasses import replace

import pytest

from ntnmodel.records import Decision, ModelError, Synset, Wordnet
from ntnmodel.relations.types import PARENT_TYPES
from ntnmodel.run.storage import MODEL_FILE, RECORD_FILE
from tests.ntnmodel.worlds import World, unlink

WORLD = World(48)
ORPHANS = WORLD.leaves[1::5]
ENGLISH, GERMAN, ITALIAN = (WORLD.wordnet(each, orphans=ORPHANS) for each in ("en", "de", "it"))


@pytest.fixture(scope="module")
def first(train):
    return train([ENGLISH, GERMAN, ITALIAN])


def rivals(outcome, source):
    return [
        each
        for each in outcome.proposals
        if each.edge[0] == source and each.edge[1] in PARENT_TYPES
    ]


def found_again(outcome, wordnet, language):
    own = [each for each in outcome.proposals if each.wordnet == wordnet]
    best = [next(each for each in own if each.edge[0] == f"{language}{at}") for at in ORPHANS]
    wanted = [f"{language}{WORLD.parent[at]}" for at in ORPHANS]
    return sum(each.edge[2] == target for each, target in zip(best, wanted, strict=True)) / len(
        best
    )


ARRANGEMENTS = {
    "relations of its own": [ENGLISH, GERMAN],
    "inherited relations": [ENGLISH, replace(GERMAN, relations=(), inherited=GERMAN.relations)],
    "two wordnets of one language": [ENGLISH, GERMAN, replace(GERMAN, id="other")],
    "a fourth language": [ENGLISH, GERMAN, ITALIAN, WORLD.wordnet("fi", orphans=ORPHANS)],
}


@pytest.mark.parametrize("name", ARRANGEMENTS)
def test_lost_parents_are_found_in_every_wordnet_under_review(train, name):
    outcome = train(ARRANGEMENTS[name])
    for wordnet in ARRANGEMENTS[name][1:]:
        assert found_again(outcome, wordnet.id, wordnet.language) >= 0.7


def test_one_language_alone_uses_its_own_glosses(train):
    assert found_again(train([replace(ENGLISH, is_reference=False)]), "en", "en") >= 0.7


def test_a_wordnet_with_no_links_and_no_relations_is_placed_through_twins(train):
    bare = unlink(
        replace(WORLD.wordnet("en"), id="bare", is_reference=False), [f"en{at}" for at in range(48)]
    )
    bare = replace(bare, synsets=[replace(each, definition="") for each in bare.synsets])
    assert found_again(train([WORLD.wordnet("en"), bare]), "bare", "en") >= 0.7


@pytest.mark.parametrize(
    "synsets",
    [
        [Synset("a", "n", ["alone"])],
        [Synset("a", "n", []), Synset("b", "n", [""]), Synset("c", "x", ["-", "(…)"], "i1", "()")],
        [
            Synset("a", "v", ["يَذْهَب"], "i1"),
            Synset("b", "v", ["ذَهَبَ"], "i1"),
            Synset("c", "r", ["so"]),
        ],
    ],
    ids=["one synset", "no words", "a repeated ILI"],
)
@pytest.mark.parametrize("beside", [[], [ENGLISH]], ids=["alone", "with a reference"])
def test_a_wordnet_with_nothing_to_learn_from_gets_nothing_confident(train, synsets, beside):
    outcome = train([*beside, Wordnet("odd", "ar", synsets)])
    assert all(0 <= each.confidence < 0.5 for each in outcome.proposals)
    assert "not calibrated" in outcome.notes[0]


def test_a_run_says_what_it_could_not_learn(first):
    assert "not calibrated" in first.notes[0]
    assert first.notes[1].startswith("holo_part is left out")


def test_only_a_reference_is_refused(train):
    with pytest.raises(ModelError, match="no synset to review"):
        train([ENGLISH])


def test_a_seeded_run_repeats_whatever_the_order_of_its_input(first, train):
    turned = [
        replace(each, synsets=each.synsets[::-1], relations=each.relations[::-1])
        for each in (ITALIAN, GERMAN, ENGLISH)
    ]
    assert train(turned).proposals == first.proposals
    assert train(turned, seed=1).proposals != first.proposals


def test_rejecting_the_best_rival_raises_the_next(first, train):
    best, second, *_ = rivals(first, f"de{ORPHANS[0]}")
    later = train(
        [ENGLISH, replace(GERMAN, decisions=[Decision(best.edge, False)]), ITALIAN], first
    )
    now = {each.edge: each.confidence for each in later.proposals}
    assert best.edge not in now and now[second.edge] > second.confidence


@pytest.mark.parametrize(("reason", "counts"), [("unrelated", True), ("too_general", False)])
def test_only_a_false_relation_counts_against_it_in_other_languages(first, train, reason, counts):
    german, italian = (rivals(first, f"{each}{ORPHANS[0]}")[0] for each in ("de", "it"))
    decided = replace(GERMAN, decisions=[Decision(german.edge, False, reason)])
    now = {
        each.edge: each.confidence for each in train([ENGLISH, decided, ITALIAN], first).proposals
    }
    odds_before, odds_now = (
        chance / (1 - chance) for chance in (italian.confidence, now[italian.edge])
    )
    assert (odds_now < odds_before / 2) == counts


def test_an_accepted_parent_ends_its_rivals_and_is_copied_elsewhere_but_not_accepted(first, train):
    edge = rivals(first, f"de{ORPHANS[0]}")[0].edge
    later = train([ENGLISH, replace(GERMAN, decisions=[Decision(edge, True)]), ITALIAN], first)
    [copy] = rivals(later, f"it{ORPHANS[0]}")
    assert not rivals(later, edge[0])
    assert (copy.origin, copy.evidence) == ("copied", {"accepted_in": ["de"]})
    assert 0.5 < copy.confidence < 1


def test_a_reversed_relation_is_offered_the_other_way_round(first, train):
    source, target = f"de{ORPHANS[0]}", f"de{ORPHANS[1]}"
    decision = Decision((target, "hypernym", source), False, "reversed")
    later = train([ENGLISH, replace(GERMAN, decisions=[decision]), ITALIAN], first)
    assert {"reversed": True} in [
        each.evidence for each in rivals(later, source) if each.edge[2] == target
    ]


def test_rejected_copies_lower_the_confidence_in_the_rest(train):
    german = WORLD.wordnet("de", orphans=WORLD.leaves)
    before = train([WORLD.wordnet("en"), german])
    copies = [each for each in before.proposals if each.origin == "copied"]
    decided = replace(german, decisions=[Decision(each.edge, False) for each in copies[1:]])
    [later] = rivals(train([WORLD.wordnet("en"), decided], before), copies[0].edge[0])
    assert later.confidence < 0.5 < copies[0].confidence


def test_changed_wordnets_start_from_scratch_and_are_still_compared(first, train):
    later = train([ENGLISH, GERMAN], first)
    assert later.notes[0] == "Started from scratch, because the wordnets changed."
    assert any(row["scorer"] == "previous" for row in later.metrics)


@pytest.mark.parametrize(
    ("name", "note"), [(MODEL_FILE, "Started from scratch"), (RECORD_FILE, "is not compared")]
)
def test_a_damaged_model_is_named_and_the_run_goes_on(train, name, note):
    broken = train([ENGLISH, GERMAN])
    (broken.folder / name).write_bytes(b"not a model")
    later = train([ENGLISH, GERMAN], broken)
    assert note in later.notes[0] and name in later.notes[0]
    assert later.proposals == broken.proposals

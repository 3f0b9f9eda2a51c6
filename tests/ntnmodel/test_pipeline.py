"""Whole runs on made-up wordnets that are large enough to fit the rankers."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from statistics import fmean

import pytest

from ntnmodel.records import Decision
from ntnmodel.relations.rules import Graph, check
from ntnmodel.relations.types import PARENT_TYPES
from ntnmodel.settings import STAGES, Settings
from tests.ntnmodel.worlds import World, unlink

WORLD = World(800)
ORPHANS, UNLINKED, COPIED = (WORLD.leaves[start:240:6] for start in (13, 14, 15))
PARTLESS = list(WORLD.whole)[::7]
HIDDEN = {"orphans": ORPHANS, "partless": PARTLESS}
WORDNETS = [
    WORLD.wordnet("en", **HIDDEN),
    unlink(WORLD.wordnet("de", **HIDDEN), {f"de{at}" for at in UNLINKED}),
    WORLD.wordnet("it", orphans=ORPHANS + COPIED, partless=PARTLESS),
]
TRUTH = {*WORLD.truth("de"), *WORLD.truth("it")}


@pytest.fixture(scope="module")
def first(train):
    reports = []
    outcome = train(WORDNETS, progress=lambda *report: reports.append(report))
    outcome.reports = reports
    return outcome


def rivals(outcome):
    found = defaultdict(list)
    for each in outcome.proposals:
        if each.edge[1] in PARENT_TYPES:
            found[each.edge[0]].append(each)
    return found


def with_decisions(decisions):
    return [
        replace(each, decisions=[one for one in decisions if one.edge[0].startswith(each.id)])
        for each in WORDNETS
    ]


@pytest.mark.parametrize(
    ("numbers", "evidence"),
    [(ORPHANS, "gloss_term"), (UNLINKED, "twin")],
    ids=["hidden", "unlinked"],
)
def test_a_lost_parent_comes_first_with_its_type_and_its_evidence(first, numbers, evidence):
    best = [rivals(first)[f"de{at}"][0] for at in numbers]
    right = [each for each in best if each.edge in TRUTH]
    assert len(right) >= 0.8 * len(numbers)
    assert {each.edge[1] for each in right} == set(PARENT_TYPES)
    assert fmean(evidence in each.evidence for each in right) > 0.8
    assert any("ntn_rank" in each.evidence and "neighbours" in each.evidence for each in right)
    json.dumps([each.evidence for each in best])


def test_an_orphan_gets_three_to_five_rivals_whose_confidence_sums_to_one_at_most(first):
    for at in ORPHANS:
        offered = rivals(first)[f"it{at}"]
        assert 3 <= len(offered) <= 5
        assert sum(each.confidence for each in offered) <= 1.01


def test_the_root_gets_no_confident_parent(first):
    assert all(each.confidence < 0.05 for each in rivals(first)["it0"])


def test_a_parent_that_another_language_has_is_copied_and_scored(first):
    for at in COPIED:
        [proposal] = rivals(first)[f"it{at}"]
        assert proposal.origin == "copied" and proposal.edge in TRUTH
        assert 0.5 < proposal.confidence < 1


def test_lost_wholes_are_found_and_none_is_under_the_floor(first):
    parts = [each for each in first.proposals if each.edge[1] == "holo_part"]
    assert (
        len({each.edge[0] for each in parts} & {f"it{at}" for at in PARTLESS}) > len(PARTLESS) / 3
    )
    assert fmean(each.edge in TRUTH for each in parts) > 0.8
    assert min(each.confidence for each in parts) >= Settings().floor


def test_no_candidate_is_repeated_known_implied_or_for_the_reference(first):
    graphs = {each.id: Graph(each.relations) for each in WORDNETS[1:]}
    assert not any(check(graphs[each.wordnet], each.edge, "n", "n") for each in first.proposals)
    pairs = Counter(frozenset(each.edge[::2]) for each in first.proposals)
    assert max(pairs.values()) == 1


def test_progress_goes_through_the_listed_stages_and_never_back(first):
    steps = [(list(STAGES).index(stage), done) for stage, done in first.reports]
    assert steps == sorted(steps)
    assert {stage for stage, _ in first.reports} == set(STAGES)
    assert all(0 <= done <= 1 for _, done in steps)


def test_the_loss_falls(first):
    assert first.losses[-1] < first.losses[0] / 2


def overall(outcome, scorer):
    return next(row for row in outcome.metrics if row["scorer"] == scorer)


def test_a_run_is_evaluated_beside_copying_and_the_previous_model(first, train):
    again = train(WORDNETS, previous=first)
    assert overall(first, "this run")["mrr"] > 0.7 > overall(first, "copying")["mrr"]
    assert overall(again, "previous") == overall(first, "this run") | {"scorer": "previous"}
    assert {row["relation"] for row in again.metrics} == {"all", "hypernym", "holo_part"}
    assert again.notes == ["Started from the current model."] and not again.regression
    assert again.proposals == first.proposals


def test_a_clearly_worse_model_says_why(first, train):
    worse = train(WORDNETS, previous=first, use_evidence=False, dimension=8, slices=1, epochs=1)
    assert "mean reciprocal rank fell from" in worse.regression
    assert "the settings changed (epochs, dimension, slices, use_evidence)" in worse.notes[0]


@pytest.mark.parametrize("accepted", [True, False])
def test_verdicts_on_some_candidates_move_others_like_them(first, train, accepted):
    parts = [
        each for each in first.proposals if each.edge[1] == "holo_part" and each.wordnet == "it"
    ]
    decided, rest = parts[::2], parts[1::2]
    later = train(with_decisions([Decision(each.edge, accepted) for each in decided]), first)
    now = {each.edge: each.confidence for each in later.proposals}
    assert not any(each.edge in now for each in decided)
    change = fmean(now.get(each.edge, 0) - each.confidence for each in rest)
    assert change > 0.005 if accepted else change < -0.05
    assert "The ranker was refitted" in later.notes[1]


def test_undoing_verdicts_undoes_what_they_taught(first, train):
    decisions = [Decision(each.edge, False) for each in first.proposals[:60]]
    taught = train(with_decisions(decisions), first)
    assert taught.proposals != first.proposals[60:]
    assert train(WORDNETS, taught).proposals == first.proposals


def test_a_flagged_link_keeps_the_warm_start_and_takes_the_copy_away(first, train):
    source = f"it{COPIED[0]}"
    later = train([*WORDNETS[:2], replace(WORDNETS[2], bad_links=frozenset({source}))], first)
    assert later.notes[0] == "Started from the current model."
    assert {each.origin for each in rivals(later)[source]} == {"model"}
    assert f"i{COPIED[0]}" not in [each.evidence.get("twin") for each in rivals(later)[source]]

import pytest

from lexreview.errors import Conflict, Refusal
from lexreview.review.candidates.filters import Filters
from lexreview.review.models import Verdict
from lexreview.review.queue.dealing import next_card
from lexreview.review.reports.statistics import agreement
from lexreview.review.verdicts.adjudication import reopen_decision
from lexreview.review.verdicts.marks import mark_synset, states_of, visible_marks
from lexreview.review.verdicts.recording import record_verdict
from lexreview.review.verdicts.undoing import undo_verdict
from lexreview.review.wordnet_settings import set_quorum
from lexreview.wordnets.access import find_wordnet
from tests.factories import DOG, SCHOOL, decision_on, entry, judge, open_edges, outcome, person


@pytest.fixture
def disputed(arabic, lexicographer, adjudicator):
    set_quorum(adjudicator, arabic, 2)
    judge(lexicographer, arabic, DOG)
    return judge(adjudicator, arabic, DOG, "reject", "too_general")


def test_undoing_a_ruling_leaves_the_adjudicators_own_opinion(arabic, adjudicator, disputed):
    undo_verdict(adjudicator, judge(adjudicator, arabic, DOG, is_final=True))
    assert outcome(DOG) == "disputed"


def test_a_note_added_to_a_ruling_leaves_it_a_ruling(arabic, adjudicator, disputed):
    judge(adjudicator, arabic, DOG, "reject", "unrelated", is_final=True)
    noted = record_verdict(adjudicator, arabic, entry(DOG, "reject", note="why"), replace=True)
    assert (noted.is_final, noted.reason, outcome(DOG)) == (True, "unrelated", "rejected")


def test_a_change_keeps_the_rest_and_its_undo_brings_the_first_back(arabic, lexicographer):
    seen = entry(DOG, "reject", "too_general", seconds=4, is_sampled=True)
    first = record_verdict(lexicographer, arabic, seen)
    noted = record_verdict(lexicographer, arabic, entry(DOG, "reject", "", "see also"))
    assert (noted.reason, noted.seconds, noted.is_sampled) == ("too_general", 4, True)
    assert undo_verdict(lexicographer, first) == 0
    undo_verdict(lexicographer, noted)
    assert list(Verdict.objects.standing()) == [first]
    assert (outcome(DOG), decision_on(DOG).reason) == ("rejected", "too_general")


def test_giving_in_neither_ends_a_dispute_nor_counts_as_agreement(
    arabic, lexicographer, adjudicator, disputed
):
    judge(lexicographer, arabic, DOG, "reject", replace=True)
    assert (outcome(DOG), agreement(adjudicator, [arabic], None).unanimous) == ("disputed", 0)


def test_an_answer_given_again_after_an_undo_is_not_blind(arabic, adjudicator, disputed):
    undo_verdict(adjudicator, disputed)
    judge(adjudicator, arabic, DOG)
    assert (outcome(DOG), agreement(adjudicator, [arabic], None)) == ("accepted", None)


def test_a_ruling_is_not_overruled_or_wiped_unseen(arabic, adjudicator, disputed):
    other = person("other", "adjudicator")
    ruling = judge(adjudicator, arabic, DOG, is_final=True)
    for seen in (None, disputed.pk):
        with pytest.raises(Conflict, match=r"adjudicator has .*ruled"):
            judge(other, arabic, DOG, "reject", is_final=True, seen_verdict=seen)
    with pytest.raises(Conflict, match="adjudicator has ruled on it: accepted"):
        reopen_decision(other, decision_on(DOG), disputed.pk)
    judge(other, arabic, DOG, "reject", is_final=True, seen_verdict=ruling.pk)
    assert outcome(DOG) == "rejected"


def test_a_mark_needs_the_quorum_and_is_blind_until_then(
    arabic, lexicographer, colleague, adjudicator
):
    set_quorum(adjudicator, arabic, 2)
    wordnet, only_school = find_wordnet(arabic.key), Filters(synset="ar-school")
    mark_synset(lexicographer, wordnet, "parentless", "ar-school")
    assert not hasattr(next_card(lexicographer, wordnet, only_school), "lead")
    assert next_card(colleague, wordnet, only_school).lead.change.edge == SCHOOL
    assert not visible_marks(colleague, wordnet).exists()
    mark_synset(colleague, wordnet, "parentless", "ar-school")
    assert SCHOOL not in open_edges(wordnet)
    set_quorum(adjudicator, arabic, 3)
    assert SCHOOL in open_edges(wordnet)


def test_a_synset_never_has_both_a_parent_and_a_mark_that_it_has_none(arabic, lexicographer):
    accept = judge(lexicographer, arabic, SCHOOL)
    change = judge(lexicographer, arabic, SCHOOL, "reject", replace=True)
    mark = mark_synset(lexicographer, arabic, "parentless", "ar-school")
    with pytest.raises(Refusal, match="no parent"):
        judge(lexicographer, arabic, ("ar-school", "hypernym", "ar-entity"))
    undo_verdict(lexicographer, change)
    assert states_of(find_wordnet(arabic.key), [mark]) == ["overtaken"]
    undo_verdict(lexicographer, accept)
    assert states_of(find_wordnet(arabic.key), [mark]) == ["in_force"]

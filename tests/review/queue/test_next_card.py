import pytest
from django.utils import timezone

from lexreview.review.candidates.filters import Filters, open_candidates
from lexreview.review.models import Hold
from lexreview.review.queue import dealing
from lexreview.review.queue.dealing import EmptyQueue, next_card
from lexreview.review.queue.skipping import clear_skips, skip_candidates
from lexreview.wordnets.models import Wordnet
from tests.factories import (
    DOG,
    DOOR,
    SCHOOL,
    SCHOOL_ENTITY,
    SCHOOL_HOUSE,
    VERSE,
    WOLF,
    candidate_key,
    judge,
    person,
)


def dealt(user, wordnet, **filters):
    card = next_card(user, wordnet, Filters(**filters))
    return None if isinstance(card, EmptyQueue) else card.lead.change.edge


def test_cards_come_best_first_down_to_the_floor(arabic, lexicographer):
    seen = []
    while edge := dealt(lexicographer, arabic):
        seen.append(edge)
        judge(lexicographer, arabic, edge, "reject")
    assert seen == [DOG, WOLF, SCHOOL, DOOR]
    assert next_card(lexicographer, arabic, Filters()).outside_filters == 3
    assert dealt(lexicographer, arabic, min_confidence=0) == VERSE


def test_rivals_share_a_card_even_under_the_floor(arabic, lexicographer):
    card = next_card(lexicographer, arabic, Filters(origin="model"))
    assert [rival.change.edge for rival in card.rivals] == [SCHOOL, SCHOOL_HOUSE, SCHOOL_ENTITY]


def test_a_card_is_held_for_one_person_until_it_expires(arabic, lexicographer, colleague):
    only = {"relation": "holo_part"}
    assert dealt(lexicographer, arabic, **only) == DOOR
    assert dealt(lexicographer, arabic, **only) == DOOR
    assert next_card(colleague, arabic, Filters(**only)).held_by_others == 1
    Hold.objects.update(expires_at=timezone.now())
    assert dealt(colleague, arabic, **only) == DOOR


def test_a_quorum_of_two_lets_two_hold_a_card_but_not_three(arabic, lexicographer, colleague):
    Wordnet.objects.update(quorum=2)
    third = person("third", "lexicographer")
    assert [dealt(user, arabic) for user in (lexicographer, colleague, third)] == [DOG, DOG, WOLF]


def test_nobody_is_asked_twice_while_a_second_opinion_is_awaited(arabic, lexicographer, colleague):
    Wordnet.objects.update(quorum=2)
    judge(lexicographer, arabic, SCHOOL)
    assert dealt(lexicographer, arabic, synset="ar-school", min_confidence=0) is None
    assert dealt(colleague, arabic, synset="ar-school") == SCHOOL


def test_two_people_who_chose_different_rivals_are_each_asked_the_others(
    arabic, lexicographer, colleague
):
    Wordnet.objects.update(quorum=2)
    judge(lexicographer, arabic, SCHOOL)
    judge(colleague, arabic, SCHOOL_HOUSE)
    for user, theirs in [(colleague, SCHOOL), (lexicographer, SCHOOL_HOUSE)]:
        card = next_card(user, arabic, Filters(synset="ar-school"))
        assert [rival.change.edge for rival in card.rivals] == [theirs]
        judge(user, arabic, theirs, "reject")
        assert dealt(user, arabic, synset="ar-school") is None


def test_a_skipped_card_goes_to_others_and_can_be_brought_back(arabic, lexicographer, colleague):
    skip_candidates(lexicographer, arabic, [candidate_key(arabic, DOOR)])
    assert next_card(lexicographer, arabic, Filters(relation="holo_part")).skipped == 1
    assert dealt(colleague, arabic, relation="holo_part") == DOOR
    Hold.objects.all().delete()
    clear_skips(lexicographer, arabic)
    assert dealt(lexicographer, arabic, relation="holo_part") == DOOR


def test_the_random_share_reaches_the_whole_default_queue(arabic, lexicographer, monkeypatch):
    monkeypatch.setattr(dealing, "RANDOM_SHARE", 1)
    dealing.random.seed(1)
    drawn = set()
    for _ in range(60):
        Hold.objects.all().delete()
        card = next_card(lexicographer, arabic, Filters())
        drawn |= {card.lead.change.edge} if card.is_sampled else set()
    assert drawn == {DOG, WOLF, SCHOOL, DOOR}


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(relation="parent", origin="model"), [SCHOOL]),
        (Filters(pos="v"), []),
        (Filters(min_confidence=0.15, max_confidence=0.7), [DOOR, VERSE]),
        (Filters(branch="ar-building", min_confidence=0), [SCHOOL, SCHOOL_HOUSE]),
        (Filters(skipped="i-canine"), [DOG, WOLF]),
    ],
)
def test_filters_narrow_the_queue(arabic, filters, expected):
    assert [candidate.change.edge for candidate in open_candidates(arabic, filters)] == expected

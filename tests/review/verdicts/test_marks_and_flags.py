import pytest

from lexreview.errors import Forbidden, Refusal
from lexreview.review.choices import MarkKind
from lexreview.review.verdicts.flags import close_flag, flag_relation, flag_synset
from lexreview.review.verdicts.marks import mark_synset, withdraw_mark
from tests.factories import (
    DOG,
    QUEUE,
    SCHOOL,
    SCHOOL_ENTITY,
    SCHOOL_HOUSE,
    WOLF,
    open_edges,
    publish,
)

ALL = {row[0] for row in QUEUE}


@pytest.mark.parametrize(
    ("kind", "synset", "closed"),
    [
        (MarkKind.PARENTLESS, "ar-school", {SCHOOL, SCHOOL_HOUSE, SCHOOL_ENTITY}),
        (MarkKind.BLOCKED, "ar-animal", {DOG, WOLF}),
    ],
)
def test_a_mark_outlasts_a_run_and_can_be_withdrawn(arabic, lexicographer, kind, synset, closed):
    mark = mark_synset(lexicographer, arabic, kind, synset)
    assert open_edges(arabic) == ALL - closed
    publish(arabic, QUEUE)
    assert open_edges(arabic) == ALL - closed
    withdraw_mark(lexicographer, mark)
    assert open_edges(arabic) == ALL


def test_a_synset_with_a_parent_cannot_be_said_to_have_none(arabic, lexicographer):
    with pytest.raises(Refusal, match="already has a parent"):
        mark_synset(lexicographer, arabic, MarkKind.PARENTLESS, "ar-puppy")


def test_only_a_known_relation_can_be_flagged(arabic, lexicographer):
    flag = flag_relation(lexicographer, arabic, ("ar-dog", "hyponym", "ar-puppy"))
    assert (flag.synset, flag.type, flag.target) == ("ar-puppy", "hypernym", "ar-dog")
    with pytest.raises(Refusal, match="Only a known"):
        flag_relation(lexicographer, arabic, DOG)


def test_a_flag_is_raised_once_and_closed_by_its_owner(arabic, lexicographer, colleague):
    flag = flag_synset(lexicographer, arabic, "ar-dog", "wrong_lemma")
    assert flag_synset(lexicographer, arabic, "ar-dog", "wrong_lemma") == flag
    with pytest.raises(Forbidden):
        close_flag(colleague, flag)
    close_flag(lexicographer, flag)
    assert not arabic.flags.filter(closed_at=None).exists()

import pytest

from lexreview.review.candidates.batches import Overtaken, publish_batch, stage_batch
from lexreview.review.choices import MarkKind
from lexreview.review.decisions.locking import live_batch
from lexreview.review.verdicts.marks import mark_synset
from lexreview.review.verdicts.undoing import undo_verdict
from lexreview.wordnets.models import Wordnet
from tests.factories import (
    DOG,
    DOOR,
    QUEUE,
    SCHOOL,
    SCHOOL_HOUSE,
    VERSE,
    WOLF,
    arabic_synsets,
    judge,
    load,
    open_edges,
    publish,
    suggestions,
)


def stage(wordnet, *edges):
    return stage_batch(wordnet, suggestions((e, "model", 0.9, {}) for e in edges), floor=0)


def test_a_staged_batch_is_unseen_until_published(arabic):
    batch = stage(arabic, DOOR)
    assert len(open_edges(arabic)) == len(QUEUE)
    publish_batch(None, batch)
    assert open_edges(arabic) == {DOOR}


def test_what_people_did_while_it_was_written_is_taken_in(arabic, lexicographer):
    earlier = judge(lexicographer, arabic, DOG)
    batch = stage(arabic, DOG, SCHOOL, SCHOOL_HOUSE, VERSE, WOLF)
    judge(lexicographer, arabic, SCHOOL)
    mark_synset(lexicographer, arabic, MarkKind.PARENTLESS, "ar-verse")
    undo_verdict(lexicographer, earlier)
    publish_batch(None, batch)
    assert open_edges(arabic) == {DOG, WOLF}


def test_going_back_to_an_earlier_batch_keeps_later_verdicts(arabic, lexicographer):
    earlier = live_batch(arabic)
    publish(arabic, [(SCHOOL, "model", 0.9, {})])
    judge(lexicographer, arabic, SCHOOL)
    publish_batch(None, earlier)
    assert open_edges(arabic) == {DOG, WOLF, DOOR, VERSE}


def test_a_candidate_that_awaits_a_second_opinion_is_carried_over(arabic, lexicographer):
    Wordnet.objects.update(quorum=2)
    judge(lexicographer, arabic, DOG)
    publish_batch(None, stage(arabic, DOOR))
    assert open_edges(arabic) == {DOG, DOOR}


def test_a_batch_made_from_an_older_release_is_refused(arabic):
    batch = stage(arabic, DOOR)
    load("test-ar", "arb", arabic_synsets().values(), version="2")
    with pytest.raises(Overtaken):
        publish_batch(None, batch)

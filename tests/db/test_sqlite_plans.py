"""Without statistics SQLite picks indexes by their shape, and a poor pick reads a whole table."""

import uuid

import pytest
from django.db import connection

from lexreview.review.candidates.filters import Filters
from lexreview.review.decisions.locking import live_batch
from lexreview.review.models import Candidate, Decision, Verdict
from lexreview.review.queue.dealing import next_card
from lexreview.review.verdicts.actions import last_action, verdicts_of_action
from tests.factories import DOG, WOLF, judge


def steps_of_a_cycle(user, wordnet, edge):
    """SQLite's own instructions, which are the same on every machine."""
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    judge(user, wordnet, edge)
    next_card(user, wordnet, Filters())
    verdicts_of_action(user, last_action(user, wordnet).key).standing().count()
    connection.connection.set_progress_handler(None, 1)
    return len(steps)


@pytest.mark.database_free  # So that the run on PostgreSQL leaves it out.
@pytest.mark.skipif(connection.vendor != "sqlite", reason="is about SQLite")
def test_a_cycle_reads_no_more_after_a_thousand_verdicts_and_candidates(arabic, lexicographer):
    few = steps_of_a_cycle(lexicographer, arabic, DOG)
    rows = [{"wordnet": arabic, "key": n, "source": n, "target": n} for n in range(1000)]
    given = {"user": lexicographer, "answer": "reject", "ends": []}
    Verdict.objects.bulk_create(Verdict(**row, **given, action=uuid.uuid4()) for row in rows)
    decided = {"release": arabic.release, "outcome": "rejected"}
    Decision.objects.bulk_create(Decision(**row, **decided, verdict_key=row["key"]) for row in rows)
    queued = {"batch": live_batch(arabic), "status": "open", "rank": 99}
    Candidate.objects.bulk_create(Candidate(**row, **queued) for row in rows)
    assert steps_of_a_cycle(lexicographer, arabic, WOLF) < few + 1000

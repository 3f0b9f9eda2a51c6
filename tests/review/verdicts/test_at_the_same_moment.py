import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from lexreview.review.changes.change import Obstacle
from lexreview.review.models import Decision
from lexreview.review.verdicts.undoing import undo_verdict
from tests.factories import judge


@pytest.mark.django_db(transaction=True)
def test_of_two_people_closing_a_cycle_together_one_is_refused(arabic, lexicographer, colleague):
    together = threading.Barrier(2)

    def accept(user, source, target):
        try:
            together.wait()
            return judge(user, arabic, (source, "hypernym", target))
        except Obstacle:
            return None
        finally:
            connection.close()

    ends = ("ar-dog", "ar-wolf")
    for _ in range(10):
        with ThreadPoolExecutor(2) as pool:
            [winner] = filter(None, pool.map(accept, (lexicographer, colleague), ends, ends[::-1]))
        assert Decision.objects.filter(outcome="accepted").get().change.edge == winner.change.edge
        undo_verdict(winner.user, winner)

"""Real threads and connections, on whichever database the suite runs on."""

import threading
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from lexreview.accounts.people import has_admin, set_admin
from lexreview.errors import Refusal
from lexreview.formats.records import SynsetRecord
from lexreview.review.candidates.filters import Filters
from lexreview.review.models import Decision, Verdict
from lexreview.review.queue.dealing import Card, next_card
from lexreview.review.wordnet_settings import set_quorum
from lexreview.training.models import Run
from lexreview.training.runs import start_run
from tests.factories import DOG, judge, load, person, publish

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(work, arguments):
    """What each call returned, or None where it was refused."""
    ready = threading.Barrier(len(arguments))

    def call(argument):
        ready.wait()
        try:
            return work(argument)
        except Refusal:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(call, arguments))


@pytest.mark.parametrize("quorum", [1, 2])
def test_a_team_gives_each_candidate_exactly_the_verdicts_asked_for(quorum, admin):
    wordnet = load("wide", "it", [SynsetRecord(f"s{n}", "n", "", [f"w{n}"]) for n in range(25)])
    publish(wordnet, [((f"s{n}", "hypernym", "s0"), "model", 0.9, {}) for n in range(1, 25)])
    set_quorum(admin, wordnet, quorum)

    def review(user):
        while isinstance(card := next_card(user, wordnet, Filters()), Card):
            judge(user, wordnet, card.lead.change.edge)

    team = [person(f"reviewer{n}", "lexicographer") for n in range(6)]
    at_once(review, team)
    for user in team:  # Someone may have left while the last cards were held.
        review(user)
    given = Counter(Verdict.objects.values_list("key", flat=True))
    assert list(given.values()) == [quorum] * 24
    assert set(Decision.objects.values_list("outcome", flat=True)) == {"accepted"}


def test_a_verdict_sent_several_times_at_once_is_recorded_once(arabic, lexicographer):
    def send(action):
        return judge(lexicographer, arabic, DOG, action=action).pk

    assert at_once(send, [uuid.uuid4()] * 6) == [Verdict.objects.get().pk] * 6


def test_two_halves_of_a_cycle_accepted_at_once_leave_one(arabic, lexicographer, colleague):
    halves = [(lexicographer, DOG), (colleague, DOG[::-1])]
    at_once(lambda half: judge(half[0], arabic, half[1]), halves)
    assert Verdict.objects.count() == Decision.objects.filter(outcome="accepted").count() == 1


def test_runs_started_at_once_make_one(arabic, admin):
    assert list(filter(None, at_once(start_run, [admin] * 4))) == [Run.objects.get()]


def test_two_admins_cannot_each_remove_the_other(admin):
    other = person("other", is_admin=True)
    at_once(lambda pair: set_admin(*pair, False), [(admin, other), (other, admin)])
    assert has_admin()

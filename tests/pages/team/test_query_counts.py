"""A page may ask a few queries for each wordnet, but none for each row that it shows."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from lexreview.accounts.tokens import create_token
from lexreview.exports.exporting import create_export
from lexreview.formats.records import SynsetRecord
from lexreview.jobs.models import Job, State
from lexreview.review.choices import MarkKind
from lexreview.review.queue.assignments import assign_filter
from lexreview.review.verdicts.flags import flag_synset
from lexreview.review.verdicts.marks import mark_synset
from lexreview.training.models import Schedule
from lexreview.training.schedules import save_schedule
from lexreview.wordnets.access import find_wordnet
from tests.factories import QUEUE, arabic_synsets, arabic_with_queue, judge, load, person
from tests.training.staged import finished_run

ROUNDS = 4
ANSWERS = ("accept", "reject", "unsure")
BREEDS = [f"ar-breed{number}" for number in range(ROUNDS * (len(ANSWERS) + 1))]


@pytest.fixture
def arabic(db):
    arabic_with_queue()
    breeds = [SynsetRecord(key, "n", lemmas=["كلب", key]) for key in BREEDS]
    return load("test-ar", "arb", [*arabic_synsets().values(), *breeds], version="2")


def add_some_of_everything(number, admin):
    """And candidates for this round and those before it."""
    wordnet, size = find_wordnet("test-ar"), len(ANSWERS) + 1
    edges = [(key, "hypernym", "ar-dog") for key in BREEDS[: (number + 1) * size]]
    finished_run(rows=QUEUE + [(edge, "bridged", 0.9, {"skipped": [edge[0]]}) for edge in edges])
    newcomer = person(f"newcomer{number}", "lexicographer", wordnet)
    own = edges[number * size :]
    for edge, answer in zip(own, ANSWERS, strict=False):
        judge(admin if answer == "accept" else newcomer, wordnet, edge, answer)
    mark_synset(admin, wordnet, MarkKind.BLOCKED, own[0][0])
    flag_synset(newcomer, wordnet, "ar-dog", "duplicate")
    assign_filter(admin, wordnet, admin, f"Filter {number}", "")
    create_token(admin, f"script {number}")
    create_export(admin, wordnet)
    save_schedule(admin, Schedule())
    Job.objects.create(kind="import", queue="short", state=State.DONE, user=admin)


def query_counts(client, paths):
    counts, query = {}, {"wordnet": "test-ar", "q": "كلب", "search": "كلب"}
    for name, path in paths.items():
        if client.get(path, query).status_code == 200:  # The first visit fills caches.
            with CaptureQueriesContext(connection) as queries:
                client.get(path, query)
            counts[name] = len(queries)
    return counts


def test_no_address_asks_more_queries_of_more_data(paths, admin, as_admin, monkeypatch):
    monkeypatch.setattr("lexreview.exports.exporting.KEPT_EXPORTS", 2 * ROUNDS)
    del paths["api:schema"]  # It is slow to write, and reads no table.
    add_some_of_everything(0, admin)
    few = query_counts(as_admin, paths)
    for number in range(1, ROUNDS):
        add_some_of_everything(number, admin)
    many = query_counts(as_admin, paths)
    assert few.keys() == many.keys()
    assert len(few) > 50
    assert {name: (few[name], many[name]) for name in few if many[name] > few[name]} == {}

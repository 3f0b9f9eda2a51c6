import uuid

import pytest
from django.test import Client
from django.urls import reverse

from lexreview.accounts.links import issue_link
from lexreview.accounts.tokens import create_token
from lexreview.exports.exporting import create_export
from lexreview.review.choices import MarkKind
from lexreview.review.models import Flag
from lexreview.review.queue.assignments import assign_filter
from lexreview.review.verdicts.marks import mark_synset
from lexreview.training.models import Schedule
from lexreview.training.schedules import save_schedule
from lexreview.wordnets.models import Question
from tests.factories import DOG, judge
from tests.pages.team.addresses import addresses
from tests.training.staged import finished_run


@pytest.fixture
def client_of(db):
    def logged_in(user):
        client = Client()
        client.force_login(user)
        return client

    return logged_in


@pytest.fixture
def as_admin(client_of, admin):
    return client_of(admin)


@pytest.fixture
def as_adjudicator(client_of, adjudicator):
    return client_of(adjudicator)


@pytest.fixture
def paths(arabic, colleague, adjudicator):
    run, verdict = finished_run(), judge(colleague, arabic, DOG)
    create_token(colleague, "script")
    ids = {
        "job": run.job_id,
        "run": run.pk,
        "verdict": verdict.pk,
        "schedule": save_schedule(None, Schedule()).pk,
        "export": create_export(None, arabic).pk,
        "token": colleague.tokens.get().pk,
        "flag": Flag.objects.create(wordnet=arabic, synset="ar-dog", user=colleague).pk,
        "mark": mark_synset(colleague, arabic, MarkKind.PARENTLESS, "ar-walk").pk,
        "team:withdraw": assign_filter(adjudicator, arabic, colleague, "All", "").pk,
        "files:answer": Question.objects.create(
            job=run.job, release=arabic.release, surprise={"key": "test-ar"}, answer="discard"
        ).pk,
        "files:": arabic.release_id,
        "team:": colleague.pk,
    }
    values = {"key": "test-ar", "candidate": verdict.key, "synset": "ar-dog", "extension": "csv"}

    def value(name, parameter):
        if parameter == "pk":
            return next(pk for word, pk in ids.items() if word in name)
        if parameter == "token":
            return issue_link(colleague) if name == "link" else uuid.uuid4()
        return values[parameter]

    return {
        name: reverse(name, kwargs={each: value(name, each) for each in parameters})
        for name, parameters in addresses()
    }

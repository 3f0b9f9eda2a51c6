"""No error is a bare page, and a database that does not answer is a 503."""

import sqlite3
from contextlib import closing, contextmanager

import pytest
from django.db import OperationalError, connection
from django.test import Client

from lexreview.accounts.tokens import create_token
from lexreview.pages.sending.problems import is_outage
from lexreview.training.models import Schedule
from tests.factories import PASSWORD
from tests.pages.sending.tabs import browser, form_in, open_form, text_of


def failing(part=""):
    def execute(run, sql, *rest):
        if part in sql:
            raise OperationalError("database is locked")
        return run(sql, *rest)

    return connection.execute_wrapper(execute)


@contextmanager
def write_lock_taken(monkeypatch):
    """Another connection holds it, and ours waits for a moment only."""
    if connection.vendor == "sqlite":
        monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.05)
        connection.close()
        with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
            other.execute("BEGIN IMMEDIATE")
            yield
    else:
        connection.cursor().execute("SET lock_timeout = 50")
        with closing(connection.copy()) as other:
            other.cursor().execute("BEGIN; LOCK accounts_sentrequest IN EXCLUSIVE MODE")
            yield
    connection.close()


def is_unavailable(response, kind):
    is_of_kind = response["Content-Type"].startswith(kind)
    return response.status_code == 503 and is_of_kind and int(response["Retry-After"]) > 0


@pytest.mark.parametrize("part", ["", "accounts_user", "training_schedule"])
def test_a_database_that_does_not_answer_is_a_503_in_each_askers_form(part, admin):
    client, bearer = browser(admin), f"Bearer {create_token(admin, 'test')}"
    with failing(part):
        page = client.get("/schedules/")
        fragment = client.get("/schedules/", headers={"HX-Request": "true"})
        data = Client().get("/api/v1/schedules/", headers={"Authorization": bearer})
    assert is_unavailable(page, "text/html") and "busy" in text_of(page)
    assert is_unavailable(fragment, "text/plain")
    assert is_unavailable(data, "application/json") and "busy" in data.json()["detail"]


def test_a_session_that_cannot_be_saved_is_a_503(lexicographer):
    form = open_form(browser(), "/login/", "Log in")
    with failing('UPDATE "django_session"'):
        answer = form.send(username="lexicographer", password=PASSWORD)
    assert is_unavailable(answer, "text/html") and PASSWORD not in answer.text


def test_an_outage_under_an_error_page_is_a_503(lexicographer):
    client = browser(lexicographer)
    client.raise_request_exception = False
    with failing():
        assert is_unavailable(client.get("/nothing/"), "text/html")


def test_a_form_that_met_a_busy_database_can_be_sent_again(transactional_db, admin, monkeypatch):
    form = open_form(browser(admin), "/schedules/", "Save")
    with write_lock_taken(monkeypatch):
        busy = form.send(at="07:45")
    assert is_unavailable(busy, "text/html")
    assert form_in(busy, "Send it again").send().url == form.send(at="07:45").url
    assert Schedule.objects.get().at.minute == 45


def test_a_fault_in_a_statement_is_no_outage(db):
    with pytest.raises(Exception, match="nowhere") as caught:
        connection.cursor().execute("SELECT * FROM nowhere")
    assert not is_outage(caught.value)


def test_no_refusal_is_a_bare_page(admin, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    client = browser(admin)
    form = open_form(client, "/account/", "Create a token")
    answers = [
        (client.get("/", headers={"Host": "localhost.localdomain"}), 400, "LEXREVIEW_URL"),
        (client.get("/search/?q=%00"), 400, "null"),
        (client.post("/account/tokens/"), 403, "older than your login"),
        (client.get("/account/tokens/"), 405, "only takes a form"),
        (form.send(name="x", once="x"), 409, "damaged"),
        (form.send(name="x" * 2000), 413, "too much"),
    ]
    for answer, status, words in answers:
        assert answer.status_code == status
        assert words in text_of(answer)


def test_an_unknown_address_in_the_api_is_json(client, db):
    assert "nothing" in client.get("/api/v1/nothing/").json()["detail"]

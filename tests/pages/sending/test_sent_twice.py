import uuid
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from lexreview.accounts.links import find_link, issue_link
from lexreview.accounts.models import AccessLink, ApiToken, AuditEvent, SentRequest, User
from lexreview.accounts.tokens import create_token, token_user
from lexreview.jobs.control import cancel_job
from lexreview.jobs.models import Job
from lexreview.training.models import Run, Schedule
from lexreview.training.schedules import save_schedule
from tests.factories import PASSWORD
from tests.pages.sending.tabs import browser, form_in, is_logged_in, open_form, text_of

NEW = dict.fromkeys(["new_password1", "new_password2"], "another long password")


def test_two_clicks_at_one_moment_save_one_schedule(transactional_db, admin):
    client = browser(admin)
    for count in range(1, 4):
        answers = open_form(client, "/schedules/", "Save").send_twice_at_once()
        assert [answer.url for answer in answers] == ["/schedules/"] * 2
        assert Schedule.objects.count() == count


def test_two_clicks_at_one_moment_show_one_token(transactional_db, admin):
    form = open_form(browser(admin), "/account/", "Create a token")
    first, second = form.send_twice_at_once(name="script")
    shown = {answer.text.split('value="lexreview_')[1].split('"')[0] for answer in (first, second)}
    assert [token_user("lexreview_" + secret) for secret in shown] == [admin]
    assert ApiToken.objects.count() == 1


def test_a_repeat_gets_the_first_answers_message_once(admin, lexicographer):
    form = open_form(browser(admin), f"/people/{lexicographer.pk}/", "Save")
    form.twin().send(everywhere="")
    form.send(everywhere="")
    assert text_of(form.send(everywhere="", follow=True)).count("Saved.") == 1
    assert AuditEvent.objects.filter(user=admin).count() == 1


def test_the_same_action_with_other_content_is_refused_and_can_be_sent_as_a_new_one(admin):
    form = open_form(browser(admin), "/schedules/", "Save")
    form.send(at="03:00")
    refused = form.send(at="04:30")
    assert (refused.status_code, Schedule.objects.count()) == (409, 1)
    assert "04:30" in text_of(refused)
    form_in(refused, "Send it again").send()
    assert [f"{each.at:%H:%M}" for each in Schedule.objects.order_by("pk")] == ["03:00", "04:30"]


def test_a_form_that_was_refused_can_be_corrected_under_the_same_action(admin):
    form = open_form(browser(admin), "/schedules/", "Save")
    assert form.send(at="noon").status_code == 200
    assert form.send(at="12:00").status_code == 302


def test_a_form_whose_view_crashed_is_not_begun_again(admin):
    form = open_form(browser(admin), "/schedules/", "Save")
    form.client.raise_request_exception = False
    with mock.patch("lexreview.pages.team.schedules.redirect", side_effect=KeyError):
        assert form.send().status_code == 500
    assert "failed" in text_of(form.send())
    assert Schedule.objects.count() == 1


def test_an_upload_is_known_again_by_its_bytes(admin):
    client, once = browser(admin), uuid.uuid4()
    token = open_form(client, "/account/", "Create a token").fields["csrfmiddlewaretoken"]

    def upload(lemma):
        file = SimpleUploadedFile("a.tab", b"# a\tita\t-\tCC0\n00001740-n\tita:lemma\t" + lemma)
        given = {"files": file, "once": once, "csrfmiddlewaretoken": token}
        return client.post("/import/upload/", given).status_code

    assert [upload(b"cosa"), upload(b"cosa"), upload(b"casa")] == [302, 302, 409]
    assert Job.objects.count() == 1


@pytest.mark.parametrize("is_invitation", [True, False])
def test_a_reload_shows_the_same_link_until_it_is_used(is_invitation, admin, lexicographer):
    if is_invitation:
        form = open_form(browser(admin), "/people/", "Invite")
        form.fields["name"] = "new"
    else:
        form = open_form(browser(admin), f"/people/{lexicographer.pk}/", "Make a one-time link")
    url = form.send().context["url"]
    assert form.send().context["url"] == url
    token = url.split("/")[-2]
    assert find_link(token)
    stored = str([list(model.objects.values()) for model in (SentRequest, AccessLink, AuditEvent)])
    assert token not in stored and form.fields["once"] not in stored
    open_form(browser(), url, "Save and log in").send(**NEW)
    assert (form.send().status_code, AccessLink.objects.count()) == (409, 0)


def test_a_reload_does_not_bring_back_a_revoked_token(admin):
    form = open_form(browser(admin), "/account/", "Create a token")
    revoke = form_in(form.send(name="script"), "Revoke")
    other_tab = open_form(form.client, "/account/", "Revoke")
    assert [each.send().url for each in (revoke, revoke, other_tab)] == ["/account/"] * 3
    assert "revoked" in text_of(form.send(name="script"))
    assert not ApiToken.objects.exists()


@pytest.mark.parametrize("is_first_admin", [True, False])
def test_a_second_click_on_a_link_logs_in_too(is_first_admin, lexicographer):
    token = issue_link(None if is_first_admin else lexicographer)
    form = open_form(browser(), f"/link/{token}/", "Save and log in")
    form.fields |= NEW | ({"username": "founder"} if is_first_admin else {})
    lost, stranger = form.twin(), form.twin()
    lost.send()
    assert form.send().url == form.send().url == "/"
    assert is_logged_in(form.client)
    assert stranger.send(new_password1="a guess", new_password2="a guess").status_code == 404
    assert not is_logged_in(stranger.client)


def test_two_clicks_on_a_link_at_one_moment_both_log_in(transactional_db):
    form = open_form(browser(), f"/link/{issue_link(None)}/", "Save and log in")
    answers = form.send_twice_at_once(username="founder", **NEW)
    assert [is_logged_in(answer.client) for answer in answers] == [True, True]
    assert User.objects.count() == 1


def test_logging_in_and_out_twice_is_harmless(lexicographer):
    form = open_form(browser(), "/login/?next=/history/", "Log in")
    form.fields |= {"username": "lexicographer", "password": PASSWORD}
    assert form.send().url == form.send().url == "/history/"
    out = open_form(form.client, "/", "Log out")
    assert [out.send().url, out.send().url] == ["/login/", "/login/?next=/"]


def test_a_changed_password_sent_again_is_not_called_wrong(lexicographer):
    form = open_form(browser(lexicographer), "/account/", "Change the password")
    form.fields |= NEW | {"old_password": PASSWORD}
    assert form.send().url == form.send().url == "/account/"


def test_a_late_repeat_of_pause_does_not_undo_resume(admin):
    save_schedule(None, Schedule())
    pause = open_form(browser(admin), "/schedules/", "Pause")
    pause.send(pause="")
    open_form(pause.client, "/schedules/", "Resume").send(resume="")
    pause.send(pause="")
    assert Schedule.objects.get().is_enabled


@pytest.fixture
def post(admin):
    client = APIClient(HTTP_AUTHORIZATION=f"Bearer {create_token(admin, 'test')}")
    return lambda path, **body: client.post(f"/api/v1/{path}/", body, format="json")


def test_the_api_creates_once_for_an_action_and_each_time_without(post):
    action = uuid.uuid4()
    assert post("schedules", trigger="never", action=action).status_code == 400
    first, again = (post("schedules", trigger="daily", action=action) for _ in range(2))
    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    assert post("schedules", trigger="hourly", action=action).status_code == 409
    assert post("schedules", trigger="daily", action="x").status_code == 400
    assert [post("schedules", trigger="daily").status_code for _ in range(2)] == [201, 201]
    assert Schedule.objects.count() == 3


def test_a_late_repeat_starts_no_second_run(post, arabic):
    action = uuid.uuid4()
    number = post("runs", action=action).json()["id"]
    cancel_job(None, Run.objects.get().job)
    assert (post("runs", action=action).json()["id"], Run.objects.count()) == (number, 1)

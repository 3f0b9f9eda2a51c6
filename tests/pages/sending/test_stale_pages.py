import pytest

from lexreview.formats.records import SynsetRecord
from lexreview.training.models import Schedule
from lexreview.training.schedules import save_schedule
from lexreview.wordnets.access import roles_of, set_role
from tests.factories import PASSWORD, load
from tests.pages.sending.tabs import browser, form_in, open_form, text_of

SETTINGS = "/w/test-ar/settings/"


def two_tabs(user, path, button):
    client = browser(user)
    return open_form(client, path, button), open_form(client, path, button)


def stored(wordnet, name):
    wordnet.refresh_from_db()
    return getattr(wordnet, name)


def test_a_removed_role_does_not_come_back_from_another_tab(arabic, admin, lexicographer):
    first, second = two_tabs(admin, f"/people/{lexicographer.pk}/", "Save")
    here = f"in_{arabic.pk}"
    first.send(everywhere="")
    refused = second.send(**{here: "adjudicator"})
    assert refused.status_code == 409
    assert "All wordnets: No role" in text_of(refused)
    assert not lexicographer.memberships.exists()
    form_in(refused, "Save").send()
    assert roles_of(lexicographer) == {"is_admin": False, "everywhere": "", here: "adjudicator"}


def test_an_admin_who_was_stepped_down_is_not_made_one_again(admin, colleague):
    client, path = browser(admin), f"/people/{colleague.pk}/"
    open_form(client, path, "Save").send(is_admin="on")
    first, second = two_tabs(admin, path, "Save")
    first.send(is_admin=None)
    form_in(second.send(everywhere=""), "Save").send()
    assert roles_of(colleague) == {"is_admin": False, "everywhere": ""}


def test_a_role_in_a_wordnet_that_the_page_did_not_show_stays(admin, lexicographer):
    form = open_form(browser(admin), f"/people/{lexicographer.pk}/", "Save")
    italian = load("test-it", "it", [SynsetRecord("it-dog", "n", "i-dog", ["cane"])])
    set_role(None, lexicographer, italian, "adjudicator")
    form.send(everywhere="")
    assert lexicographer.memberships.get().wordnet == italian


def test_guidelines_from_a_stale_page_show_both_texts(arabic, adjudicator):
    first, second = two_tabs(adjudicator, SETTINGS, "Save the guidelines")
    first.send(guidelines="Theirs <b>\r\nin two lines")
    refused = second.send(guidelines="Mine")
    assert (refused.status_code, stored(arabic, "guidelines")[:6]) == (409, "Theirs")
    assert "Theirs <b>" in text_of(refused)
    form_in(refused, "Save the guidelines").send()
    assert stored(arabic, "guidelines") == "Mine"


def test_a_stale_quorum_keeps_what_each_of_two_changed(arabic, adjudicator):
    first, second = two_tabs(adjudicator, SETTINGS, "Save")
    first.send(quorum=3)
    refused = second.send(share=40)
    assert "Verdicts per candidate: 3" in text_of(refused)
    form_in(refused, "Save").send()
    assert (stored(arabic, "quorum"), arabic.quorum_share) == (3, 0.4)


def test_the_same_change_from_two_tabs_is_no_conflict(arabic, adjudicator):
    tabs = two_tabs(adjudicator, SETTINGS, "Save")
    assert [tab.send(quorum=2).status_code for tab in tabs] == [302, 302]


def test_a_stale_page_does_not_bring_a_reference_back(arabic, admin):
    form = form_in(browser(admin).get(SETTINGS), "Save", place=1)
    form.send(reference="", inherits=None, once=None)
    assert "Reference: none" in text_of(form.send(inherits=None))
    assert stored(arabic, "reference") is None


def test_a_schedule_that_was_changed_meanwhile_is_not_overwritten_or_deleted(admin):
    path = f"/schedules/{save_schedule(None, Schedule()).pk}/"
    first, second = two_tabs(admin, path, "Save")
    delete = open_form(first.client, path, "Delete")
    delete.address = path + "delete/"
    first.send(at="05:00")
    assert delete.send().status_code == 409
    form_in(second.send(time_zone="Asia/Amman"), "Save").send()
    schedule = Schedule.objects.get()
    assert (schedule.at.hour, schedule.time_zone) == (5, "Asia/Amman")
    schedule.delete()
    assert "06:15" in text_of(second.send(at="06:15", once=None))
    assert delete.send().status_code == 302


def log_in(page, name):
    return form_in(page, "Log in").send(username=name, password=PASSWORD, follow=True)


def test_what_was_typed_lasts_through_an_expired_login(arabic, adjudicator):
    form = open_form(browser(adjudicator), SETTINGS, "Save the guidelines")
    form.client.session.flush()
    kept = log_in(form.send(guidelines="طويل\r\nlong", follow=True), "adjudicator")
    assert (kept.status_code, stored(arabic, "guidelines")) == (200, "")
    assert "طويل long" in text_of(kept)
    assert form_in(kept, "Send it again").send().url == SETTINGS
    assert stored(arabic, "guidelines").splitlines() == ["طويل", "long"]


def test_a_password_is_not_kept_through_an_expired_login(lexicographer):
    form = open_form(browser(lexicographer), "/account/", "Change the password")
    form.client.session.flush()
    assert form.send(old_password=PASSWORD).url == "/login/?next=/account/"
    assert PASSWORD not in str(dict(form.client.session))


def test_what_was_typed_lasts_through_a_login_in_another_tab(arabic, adjudicator):
    form = open_form(browser(adjudicator), SETTINGS, "Save the guidelines")
    log_in(form.client.get("/login/"), "adjudicator")
    refused = form.send(guidelines="Mine")
    assert (refused.status_code, stored(arabic, "guidelines")) == (403, "")
    form_in(refused, "Send it again").send()
    assert stored(arabic, "guidelines") == "Mine"


def test_another_sites_form_is_not_offered_for_sending(admin):
    refused = browser(admin).post("/people/", {"name": "x"}, HTTP_ORIGIN="http://localhost:1")
    assert refused.status_code == 403
    assert "LEXREVIEW_URL" in text_of(refused) and "Send it again" not in refused.text


@pytest.mark.parametrize(
    ("path", "button", "typed"),
    [
        (SETTINGS, "Save", {"quorum": 0}),
        ("/account/", "Create a token", {"name": "script"}),
        ("/account/", "Change the password", {}),
    ],
)
def test_switching_language_after_a_post_leads_to_the_forms_page(
    path, button, typed, arabic, admin
):
    page = open_form(browser(admin), path, button).send(**typed)
    page = form_in(page, button).send(**typed)
    switched = form_in(page, "Deutsch").send(language="de", follow=True)
    assert (switched.status_code, switched.wsgi_request.path) == (200, path)


def test_switching_language_on_a_refusal_keeps_what_was_typed(arabic, adjudicator):
    form = open_form(browser(adjudicator), SETTINGS, "Save the guidelines")
    set_role(None, adjudicator, None, "lexicographer")
    refused = form.send(guidelines="My long text")
    switched = form_in(refused, "Deutsch").send(language="de", follow=True)
    assert (refused.status_code, switched.status_code) == (403, 200)
    assert "My long text" in text_of(switched)

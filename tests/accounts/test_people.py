import io
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from lexreview.accounts.links import issue_link
from lexreview.accounts.models import AccessLink, ApiToken, AuditEvent, User
from lexreview.accounts.people import create_user, set_active, set_admin
from lexreview.accounts.tokens import create_token, token_user
from lexreview.errors import Refusal
from lexreview.wordnets.access import role_in
from tests.factories import DOG, PASSWORD, judge, outcome

NEW = dict.fromkeys(["new_password1", "new_password2"], "another long password")


def log_in(name, password=PASSWORD, address="127.0.0.1"):
    client = Client(REMOTE_ADDR=address)
    return client, client.post("/login/", {"username": name, "password": password}).status_code


def is_logged_in(client):
    return client.get("/account/").status_code == 200


def command(*arguments):
    call_command(*arguments, stdout=(output := io.StringIO()))
    return output.getvalue().strip()


def test_an_invitation_gives_one_role_and_works_once(arabic, admin, client):
    given = {"name": "مراجع", "role": "adjudicator", "wordnet": arabic.pk}
    link = log_in("admin")[0].post("/people/", given).context["url"]
    assert link.split("/")[-2] not in str(AccessLink.objects.values())
    client.post(link, NEW)
    assert is_logged_in(client)
    invited = User.objects.get(username="مراجع")
    assert (role_in(invited, arabic), role_in(invited, arabic.reference)) == ("adjudicator", None)
    assert Client().post(link, NEW).status_code == 404


@pytest.mark.parametrize(("name", "why"), [("ADMIN", "already a user"), ("a b", "valid username")])
def test_a_taken_or_malformed_name_is_explained(name, why, admin):
    assert why in log_in("admin")[0].post("/people/", {"name": name, "role": "admin"}).text
    assert User.objects.count() == 1


def test_a_link_stops_working_when_replaced_or_old(lexicographer, client):
    replaced, current = issue_link(lexicographer), issue_link(lexicographer)
    assert [client.get(f"/link/{t}/").status_code for t in (replaced, current)] == [404, 200]
    AccessLink.objects.update(expires_at=timezone.now())
    assert client.get(f"/link/{current}/").status_code == 404


def test_the_first_admins_link_is_dead_once_there_is_an_admin(db, client):
    client.post(f"/link/{issue_link(None)}/", NEW | {"username": "founder"})
    assert User.objects.get().is_admin
    assert Client().get(f"/link/{issue_link(None)}/").status_code == 404


def test_a_new_password_ends_other_logins_and_open_links(lexicographer):
    here, elsewhere = log_in("lexicographer")[0], log_in("lexicographer")[0]
    issue_link(lexicographer)
    assert "incorrectly" in here.post("/account/password/", NEW | {"old_password": "wrong"}).text
    here.post("/account/password/", NEW | {"old_password": PASSWORD})
    assert (is_logged_in(here), is_logged_in(elsewhere)) == (True, False)
    assert not AccessLink.objects.exists()


def test_five_wrong_passwords_lock_that_name_at_that_address_for_a_while(lexicographer, colleague):
    assert [log_in("lexicographer", "wrong")[1] for _ in range(5)] == [200] * 4 + [429]
    assert log_in("lexicographer")[1] == 429
    assert log_in("colleague")[1] == log_in("lexicographer", address="127.0.0.2")[1] == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert log_in("lexicographer")[1] == 302


def test_a_locked_out_admin_gets_back_in_through_the_command(admin, client):
    for _ in range(5):
        log_in("admin", "wrong")
    client.post("/link/" + command("reset_password", "Admin").split("/link/")[1], NEW)
    assert log_in("admin", NEW["new_password1"])[1] == 302
    with pytest.raises(CommandError, match=r"no user named nobody\. Admins: admin"):
        command("reset_password", "nobody")


def test_add_user_with_an_unknown_wordnet_adds_nobody(arabic):
    with pytest.raises(CommandError, match="no wordnet test-xx"):
        command("add_user", "new", "--role=lexicographer", "--wordnet=test-xx")
    assert "/link/" in command("add_user", "new", "--role=Lexicographer", "--wordnet=test-ar")
    assert role_in(User.objects.get(), arabic) == "lexicographer"


def test_deactivation_ends_all_access_and_keeps_the_verdicts(arabic, admin, lexicographer):
    judge(lexicographer, arabic, DOG)
    own, token = log_in("lexicographer")[0], create_token(lexicographer, "script")
    link, path = issue_link(lexicographer), f"/people/{lexicographer.pk}/switch/"
    log_in("admin")[0].post(path, {"deactivate": ""})
    assert (is_logged_in(own), log_in("lexicographer")[1], outcome(DOG)) == (False, 200, "accepted")
    log_in("admin")[0].post(path, {"activate": ""})
    assert log_in("lexicographer")[1] == 302
    assert (token_user(token), Client().get(f"/link/{link}/").status_code) == (None, 404)


@pytest.mark.parametrize("change", [set_admin, set_active])
def test_the_last_admin_who_can_log_in_stays_one(change, admin):
    create_user(admin, "invited", is_admin=True)
    with pytest.raises(Refusal, match="only admin"):
        change(admin, admin, False)
    assert User.objects.get(pk=admin.pk).is_admin


def test_only_the_roles_that_changed_are_saved_and_audited(arabic, admin, lexicographer):
    given = {"everywhere": "lexicographer", f"in_{arabic.pk}": "adjudicator"}
    log_in("admin")[0].post(f"/people/{lexicographer.pk}/", given)
    assert role_in(lexicographer, arabic) == "adjudicator"
    assert AuditEvent.objects.get(user=admin).detail == "adjudicator in test-ar"


def test_a_token_is_shown_once_stored_hashed_and_revoked_only_by_its_owner_or_an_admin(
    lexicographer, adjudicator
):
    own = log_in("lexicographer")[0]
    secret = own.post("/account/tokens/", {"name": "script"}).context["secret"]
    assert secret not in own.get("/account/").text + str(ApiToken.objects.values())
    path = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert log_in("adjudicator")[0].post(path).status_code == 403
    assert token_user(secret) == lexicographer
    own.post(path)
    assert token_user(secret) is None

from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.hashers import make_password
from django.test import Client

from lexreview.accounts.links import find_link, issue_link, redeem_link
from lexreview.accounts.models import User
from lexreview.accounts.people import create_user, find_user, set_active
from lexreview.accounts.tokens import create_token, token_user
from lexreview.errors import Refusal
from tests.factories import PASSWORD, person
from tests.pages.sending.tabs import browser, is_logged_in


def upgrade():
    import_module("lexreview.accounts.migrations.0003_fill_name_keys").fill(apps, None)


def who_logs_in(name, password=PASSWORD):
    client = Client()
    client.post("/login/", {"username": name, "password": password})
    return client.get("/account/").wsgi_request.user.username


def test_reactivation_brings_no_login_back(lexicographer):
    for _ in range(2):
        client = browser(lexicographer)
        assert is_logged_in(client)
        set_active(None, lexicographer, False)
        set_active(None, lexicographer, True)
        assert not is_logged_in(client)


def test_an_upgrade_keeps_logins_but_not_those_of_the_deactivated(
    lexicographer, colleague, monkeypatch
):
    with monkeypatch.context() as before:
        before.setattr(User, "get_session_auth_hash", AbstractBaseUser.get_session_auth_hash)
        clients = browser(lexicographer), browser(colleague)
    User.objects.filter(pk=colleague.pk).update(is_active=False)
    upgrade()
    set_active(None, colleague, True)
    assert [is_logged_in(client) for client in clients] == [True, False]


def test_a_new_password_by_link_revokes_tokens(lexicographer):
    secret, link = create_token(lexicographer, "script"), find_link(issue_link(lexicographer))
    assert token_user(secret) == lexicographer
    redeem_link(link, "", "another long password")
    assert token_user(secret) is None


@pytest.mark.parametrize(
    ("name", "other"), [("Ömer", "ömer"), ("Ömer", "o\u0308MER"), ("Weiß", "WEISS"), ("Ян", "яН")]
)
def test_names_that_differ_only_in_case_are_one(name, other, db):
    person(name)
    with pytest.raises(Refusal, match=f"already a user named {name}"):
        create_user(None, other)
    assert who_logs_in(other) == name


def test_failed_logins_count_together_in_every_spelling(db):
    person("Ömer")
    for name in ("ömer", "ÖMER", "öMer", "ömEr", "ömeR"):
        who_logs_in(name, "a guess")
    assert who_logs_in("Ömer") == ""


def test_two_people_who_already_share_a_name_each_keep_theirs(db):
    password = make_password(PASSWORD)
    User.objects.bulk_create(User(username=name, password=password) for name in ("Ömer", "ömer"))
    upgrade()
    assert [who_logs_in(name) for name in ("Ömer", "ömer", "ÖMER")] == ["Ömer", "ömer", "Ömer"]
    find_user("ömer").save()
    with pytest.raises(Refusal):
        create_user(None, "ÖMER")

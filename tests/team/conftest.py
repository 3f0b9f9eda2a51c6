import pytest
from django.test import Client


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

import pytest
from django.core.cache import cache
from rest_framework.test import APIClient

from lexreview.accounts.tokens import create_token


class JsonClient(APIClient):
    def generic(self, method, path, *arguments, **options):
        return super().generic(method, "/api/v1/" + path, *arguments, **options)


@pytest.fixture
def api(db):
    """A client with a person's token, whose paths start below /api/v1/."""
    cache.clear()

    def client_of(user):
        client = JsonClient(enforce_csrf_checks=True)
        client.default_format = "json"
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_token(user, 'test')}")
        return client

    return client_of

from datetime import timedelta
from unittest import mock

from django.db import OperationalError
from django.utils import timezone

from lexreview.serving.models import Part, Pulse


def pulse(part, seconds_ago=0):
    Pulse.objects.create(part=part, process=part, at=timezone.now() - timedelta(0, seconds_ago))


def test_a_site_whose_parts_all_live_is_healthy(db, client):
    for part in Part:
        pulse(part)
    assert client.get("/health/").status_code == 200


def test_a_silent_or_missing_part_is_named(db, client):
    pulse(Part.SHORT)
    pulse(Part.BEAT, seconds_ago=60)
    response = client.get("/health/")
    down = [name for name, is_up in response.json().items() if not is_up]
    assert (response.status_code, down) == (503, ["training_worker", "beat"])


def test_a_pulse_from_before_the_clock_was_set_back_is_no_sign_of_life(db, client):
    pulse(Part.BEAT, seconds_ago=-3600)
    assert client.get("/health/").json()["beat"] is False


def test_a_database_that_is_down_is_reported_not_crashed_on(client):
    with mock.patch("lexreview.serving.health.silent_parts", side_effect=OperationalError):
        response = client.get("/health/")
    assert (response.status_code, response.json()["database"]) == (503, False)

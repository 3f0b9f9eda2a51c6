"""A short `make bench NAME=faults`, on the kind of database that the suite is running on."""

from contextlib import ExitStack

import pytest
from django.db import connection

from tests.faults.ordeal import Ordeal
from tests.faults.surroundings import Servers
from tests.ntnmodel.worlds import write_encoder
from tests.running_site import Site


@pytest.mark.django_db  # So that it is not left out of the suite's run on PostgreSQL.
def test_nothing_is_lost_or_left_half_done_and_each_check_can_fail(tmp_path):
    with ExitStack() as stack:
        servers = stack.enter_context(Servers()) if connection.vendor == "postgresql" else None
        variables = {"LEXREVIEW_ENCODER": write_encoder(tmp_path / "encoder")}
        variables |= servers.environment if servers else {}
        ordeal = Ordeal(stack.enter_context(Site(tmp_path, **variables)), seed=0)
        with ordeal.people_at_work():
            if servers:
                for _ in range(2):  # Celery lowers a prefetch limit when it first reconnects.
                    ordeal.restart(servers, "redis", "training", seconds=2)
                ordeal.restart(servers, "postgres", "training", seconds=0)
            else:
                ordeal.kill("web server", "training")
                ordeal.kill("worker", "training")
                ordeal.fill_the_disk("training", seconds=1)
                assert ordeal.seen["requests failed for a full disk"]
            ordeal.kill("worker" if servers else "whole app", "importing")
        ordeal.await_the_last_run()
        assert not any(ordeal.findings().values())
        assert ordeal.site.rows("SELECT id FROM jobs_job WHERE attempt > 1")
        assert not any(ordeal.unnoticed_plants())

import os
import re
import subprocess
import sys

import pytest
import schemathesis
from django.core import signals
from django.core.cache import cache
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi import checks

from lexreview.accounts.tokens import create_token
from lexreview.exports.exporting import create_export
from lexreview.training.models import Schedule
from lexreview.training.schedules import save_schedule
from tests.factories import DOG, DOOR, WOLF, judge, outcome
from tests.support import ROOT
from tests.training.staged import finished_run

EXAMPLES = int(os.environ.get("LEXREVIEW_API_EXAMPLES", 12))
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.response_schema_conformance,
]


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yml")


@pytest.fixture
def kept_connection():
    """The real WSGI handler would close the connection that holds the test's transaction."""
    both = signals.request_started, signals.request_finished
    for signal in both:
        signal.disconnect(close_old_connections)
    yield
    for signal in both:
        signal.connect(close_old_connections)


def test_schemathesis_finds_no_server_error_and_no_response_outside_the_schema(
    api, arabic, admin, kept_connection
):
    ids = {
        "runs": finished_run().pk,
        "verdicts": judge(admin, arabic, DOG).pk,
        "schedules": save_schedule(admin, Schedule()).pk,
    }
    headers = {"Authorization": f"Bearer {create_token(admin, 'test')}"}
    schema = schemathesis.openapi.from_wsgi("/api/schema/", get_wsgi_application())
    operations = [result.ok() for result in schema.get_all_operations()]
    succeeded = set()

    for operation in sorted(operations, key=lambda operation: operation.method == "delete"):
        if "exports/{id}" in operation.path:  # New exports push the old ones out.
            ids["exports"] = create_export(admin, arabic).pk
        modes = [operation.as_strategy(generation_mode=m) for m in schemathesis.GenerationMode]

        @given(st.one_of(modes), st.booleans())
        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def try_case(case, is_left_random):
            if not is_left_random:
                _name_what_exists(case, ids)
            response = case.call_and_validate(headers=headers, checks=CHECKS)
            if response.status_code < 300:
                succeeded.add(case.operation.label)

        cache.clear()  # Many examples would reach the rate limit.
        try_case()
    assert {operation.label for operation in operations} == succeeded


def _name_what_exists(case, ids):
    """Random names alone would get no further than 404."""
    real = {"wordnet": "test-ar", "key": "test-ar", "id": ids.get(case.path.split("/")[3])}
    real |= dict(zip(("source", "type", "target"), WOLF, strict=True))
    for part in (case.path_parameters, case.query, case.body):
        if isinstance(part, dict):
            part.update({name: real[name] for name in real.keys() & part.keys() if real[name]})


def test_the_script_in_the_docs_works(live_server, arabic, admin, tmp_path):
    script = re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)[1]
    (tmp_path / "review.py").write_text(script)
    subprocess.run(
        [sys.executable, "review.py", live_server.url, "test-ar"],
        input="a\nr\ns\nu\n\n",
        text=True,
        cwd=tmp_path,
        env=os.environ | {"LEXREVIEW_TOKEN": create_token(admin, "docs")},
        check=True,
    )
    assert [outcome(edge) for edge in (DOG, WOLF, DOOR)] == ["accepted", "rejected", "disputed"]
    assert 'target="ar-dog"' in next(tmp_path.glob("*.xml")).read_text()

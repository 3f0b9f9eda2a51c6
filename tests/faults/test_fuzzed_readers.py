"""A short, seeded run of what `make bench NAME=faults` does at length."""

import random

import pytest

from lexreview.formats.records import FormatError
from tests.faults import fuzzing
from tests.running_site import Site


def test_each_spoilt_input_is_read_or_clearly_refused(tmp_path):
    results = fuzzing.fuzz(Site(tmp_path), share=0.02)
    assert {name: result["faults"] for name, result in results.items() if result["faults"]} == {}
    assert [name for name, result in results.items() if not result["read"]] in ([], ["backup"])


def refuse_for_memory(_):
    raise FormatError("damaged") from MemoryError()


@pytest.mark.parametrize(
    ("reader", "outcome"),
    [
        (lambda _: {}["id"], "KeyError"),
        (refuse_for_memory, "unclear"),
        (lambda _: any(False for _ in iter(int, 1)), "TooSlow"),
    ],
)
def test_a_crash_a_lack_of_memory_and_a_hang_each_count_as_a_fault(reader, outcome, monkeypatch):
    monkeypatch.setattr(fuzzing, "CPU_SECONDS", 0.05)
    assert fuzzing.try_input(reader, random.Random(), FormatError).startswith(outcome)

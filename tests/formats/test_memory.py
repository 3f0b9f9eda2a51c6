import gc
from contextlib import ExitStack

from lexreview.formats.memory import collector_paused


def test_a_pause_that_begins_as_another_ends_leaves_the_collector_on(monkeypatch):
    is_enabled, other_thread = gc.isenabled, ExitStack()
    other_thread.enter_context(collector_paused())
    assert not is_enabled()

    def ask_just_before_the_other_ends():
        with other_thread:
            return is_enabled()

    monkeypatch.setattr(gc, "isenabled", ask_just_before_the_other_ends)
    with collector_paused():
        pass
    assert is_enabled()

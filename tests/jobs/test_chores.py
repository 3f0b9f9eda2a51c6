import threading

from django.db import OperationalError

from lexreview.jobs.chores import keep_doing


def test_a_chore_outlasts_failures_and_a_lasting_one_is_logged_once(caplog):
    failures = [OperationalError("down"), ValueError("lasting"), ValueError("lasting")]
    succeeded = threading.Event()

    def chore():
        if failures:
            raise failures.pop(0)
        succeeded.set()
        threading.Event().wait()

    keep_doing(chore, 0)
    assert succeeded.wait(30)
    assert [str(record.exc_info[1]) for record in caplog.records] == ["lasting"]

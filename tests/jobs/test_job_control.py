import errno
import signal
import sqlite3
from contextlib import closing
from unittest import mock

import pytest
from django.db import OperationalError

from lexreview.accounts.models import AuditEvent
from lexreview.errors import Forbidden, Refusal
from lexreview.jobs import control, recovery, running, tasks, workspaces
from lexreview.jobs.broker import prepare_broker
from lexreview.jobs.models import Job, Queue
from lexreview.jobs.running import execute, run_in_foreground
from tests.jobs.clock import clock_moved

pytestmark = pytest.mark.django_db


def add(context, first, second):
    context.progress("Reading", 0.5)
    context.progress("Adding", 0)
    return first + second


def refuse(context):
    raise Refusal("the file is empty")


def fill_the_disk(context):
    raise OSError(errno.ENOSPC, "No space left on device")


def get_cancelled(context):
    control.cancel_job(None, context.job)
    context.confirm()
    raise AssertionError("went on after it was cancelled")


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(control, "send", lambda job: messages.append((job.pk, job.attempt)))
    return messages


def claimed(work=add, queue=Queue.SHORT, **arguments):
    job = control.create_job(None, "test", work, arguments, queue=queue)
    assert control.claim(job)
    return job


def watch_a_silent_minute():
    watcher = recovery.Watcher(clock=iter([0, 60]).__next__)
    watcher.recover_jobs()
    watcher.recover_jobs()


def test_a_job_records_its_stages_and_result():
    job = run_in_foreground(control.create_job(None, "sum", add, {"first": 1, "second": 2}))
    assert (job.state, job.result, job.stages) == ("done", 3, [["Reading", 1], ["Adding", 1]])


def test_a_job_is_claimed_once_however_often_its_message_comes():
    assert not control.claim(claimed())


@pytest.mark.parametrize(
    ("work", "state", "error"),
    [
        (refuse, "failed", "the file is empty"),
        (fill_the_disk, "failed", "No space left on device"),
        (add, "failed", "TypeError"),
        (get_cancelled, "cancelled", ""),
    ],
)
def test_a_job_that_does_not_finish_says_why(work, state, error):
    execute(claimed(work))
    job = Job.objects.get()
    assert (job.state, job.error.split(":")[0]) == (state, error)


def test_a_job_is_cancelled_only_by_its_owner_or_an_admin(lexicographer, colleague):
    job = control.create_job(lexicographer, "test", add)
    with pytest.raises(Forbidden):
        control.cancel_job(colleague, job)
    control.cancel_job(lexicographer, job)
    assert Job.objects.get().state == "cancelled"


def test_a_job_that_fails_or_is_cancelled_is_in_the_audit_trail_once(admin):
    execute(failing := claimed(refuse))
    waiting = control.create_job(None, "import", add, subject="zoo.xml")
    for job in (failing, waiting, waiting):
        control.cancel_job(admin, job)
    events = AuditEvent.objects.exclude(subject="admin").order_by("pk")
    assert list(events.values_list("user", "action", "subject", "detail")) == [
        (None, "test failed", f"job {failing.pk}", "the file is empty"),
        (admin.pk, "import cancelled", "zoo.xml", ""),
    ]


@pytest.mark.parametrize("hours", [-1, 1])
def test_a_clock_that_jumps_neither_doubles_nor_strands_a_job(sent, hours):
    beating, dead, waiting = claimed(), claimed(), control.create_job(None, "test", add)
    watcher = recovery.Watcher(clock=iter([0, 1, 60]).__next__)
    watcher.recover_jobs()
    with clock_moved(hours=hours):
        watcher.recover_jobs()
        assert sent == []
        control.heartbeat(beating)
        watcher.recover_jobs()
    assert sorted(sent) == [(dead.pk, 2), (waiting.pk, 1)]


def test_a_command_waits_out_a_job_of_another_machine_that_has_died(monkeypatch, sent):
    beating, dead = claimed(), claimed()
    monkeypatch.setattr(recovery, "STALE_SECONDS", 1e-9)
    monkeypatch.setattr(recovery.time, "sleep", lambda seconds: control.heartbeat(beating))
    recovery.recover_without_a_worker()
    assert sent == [(dead.pk, 2)]


def test_a_lexicographer_watches_only_their_own_job(client, lexicographer, admin):
    own = control.create_job(lexicographer, "sheet", add)
    other = control.create_job(admin, "import", add)
    Job.objects.update(state="running", stages=[["Reading private.xml", 0.5]])
    client.force_login(lexicographer)
    answers = [client.get(f"/jobs/{job.pk}/").status_code for job in (own, other)]
    assert answers == [200, 403]
    assert client.post(f"/jobs/{other.pk}/cancel/").status_code == 403
    control.cancel_job(lexicographer, own)
    assert "private.xml" not in client.get("/").text


def test_a_silent_job_is_retried_and_its_old_attempt_can_no_longer_finish(sent):
    old = claimed(first=1, second=2)
    watch_a_silent_minute()
    assert (old.pk, 2) in sent
    assert control.claim(Job.objects.get())
    execute(old)
    assert Job.objects.values_list("state", "result").get() == ("running", None)


def test_a_job_that_keeps_crashing_fails_with_the_cause(sent):
    control.create_job(None, "test", add)
    for _ in range(control.MOST_CRASHES):
        assert control.claim(Job.objects.get())
        watch_a_silent_minute()
    assert Job.objects.get(state="failed").error == recovery.VANISHED


def test_a_job_interrupted_by_a_stop_waits_for_the_next_start(sent):
    job = claimed()
    control.retry(job)
    assert (sent, Job.objects.values_list("state", "crashes").get()) == ([], ("queued", 0))
    tasks.resume_jobs()
    assert sent == [(job.pk, 2)]


def test_a_lost_message_is_sent_again(sent):
    job = control.create_job(None, "test", add)
    recovery.Watcher().recover_jobs()
    assert sent == []
    watch_a_silent_minute()
    assert sent == [(job.pk, 1)]


def test_exclusive_jobs_never_pile_up():
    first = control.create_job(None, "test", add, is_exclusive=True)
    with pytest.raises(Refusal, match="already under way"):
        control.create_job(None, "test", add, is_exclusive=True)
    control.cancel_job(None, first)
    assert control.create_job(None, "test", add, is_exclusive=True).is_active


def test_a_job_whose_worker_died_here_is_retried_at_once_and_its_scratch_files_go(sent, settings):
    job = claimed()
    (left := settings.DATA / f"jobs/{job.pk}-1-left").mkdir(parents=True)
    (left / "model").write_bytes(b"half")
    recovery.Watcher().recover_jobs()
    assert (sent, left.exists()) == ([(job.pk, 2)], False)


def test_a_job_that_lives_here_is_left_alone_though_the_machine_slept(sent):
    with workspaces.occupied(claimed()):
        watch_a_silent_minute()
    assert Job.objects.values_list("state", "attempt").get() == ("running", 1)


def test_a_command_killed_before_it_began_does_not_block_the_next():
    control.create_job(None, "test", add, queue=Queue.FOREGROUND, is_exclusive=True)
    watch_a_silent_minute()
    assert Job.objects.get(state="failed").error == recovery.VANISHED


@pytest.mark.django_db(transaction=True)
def test_a_job_goes_on_while_its_progress_cannot_be_written():
    job = claimed(first=1, second=2)
    down = OperationalError("the database system is starting up")
    with mock.patch.object(Job, "change", side_effect=[down] * 4 + [True]) as change:
        execute(job)
    assert change.call_args.kwargs["result"] == 3


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ({"return_value": running.OUTAGE_STATUS}, "its disk was full"),
        ({"return_value": -signal.SIGTERM}, "ended with status -15"),
        ({"side_effect": OSError(errno.ENOMEM, "Cannot allocate memory")}, "allocate memory"),
    ],
)
def test_a_process_that_keeps_ending_unheard_fails_its_job_with_the_cause(sent, ending, cause):
    job = control.create_job(None, "test", add)
    with mock.patch.object(running, "_watch", **ending):
        for attempt in range(control.MOST_CRASHES):
            tasks.run_job(job.pk, attempt + 1)
    assert cause in Job.objects.get(state="failed").error


def test_a_damaged_embedded_broker_is_replaced(settings, tmp_path):
    settings.EMBEDDED_BROKER = path = tmp_path / "broker.sqlite3"
    settings.CELERY_BROKER_URL = f"sqla+sqlite:///{path}"
    path.write_bytes(b"no database" * 100)
    prepare_broker()
    with closing(sqlite3.connect(path)) as broker:
        assert broker.execute("PRAGMA quick_check").fetchone() == ("ok",)

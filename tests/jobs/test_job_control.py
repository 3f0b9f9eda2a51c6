from datetime import timedelta

import pytest
from django.utils import timezone

from lexreview.errors import Forbidden, Refusal
from lexreview.jobs import control
from lexreview.jobs.models import Job, Queue
from lexreview.jobs.running import execute, run_in_foreground

pytestmark = pytest.mark.django_db


def add(context, first, second):
    context.progress("Reading", 0.5)
    context.progress("Adding", 0)
    return first + second


def refuse(context):
    raise Refusal("the file is empty")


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


def fall_silent():
    Job.objects.update(heard_at=timezone.now() - timedelta(minutes=1))


def test_a_job_records_its_stages_and_result():
    job = run_in_foreground(control.create_job(None, "sum", add, {"first": 1, "second": 2}))
    assert (job.state, job.result, job.stages) == ("done", 3, [["Reading", 1], ["Adding", 1]])


def test_a_job_is_claimed_once_however_often_its_message_comes():
    assert not control.claim(claimed())


@pytest.mark.parametrize(
    ("work", "state", "error"),
    [
        (refuse, "failed", "the file is empty"),
        (add, "failed", "TypeError"),
        (get_cancelled, "cancelled", ""),
    ],
)
def test_a_job_that_does_not_finish_says_why(work, state, error):
    execute(claimed(work))
    job = Job.objects.get()
    assert (job.state, job.error.split(":")[0]) == (state, error)


def test_only_an_admin_cancels(lexicographer):
    with pytest.raises(Forbidden):
        control.cancel_job(lexicographer, claimed())


def test_a_silent_job_is_retried_and_its_old_attempt_can_no_longer_finish(sent):
    old = claimed(first=1, second=2)
    fall_silent()
    control.recover_jobs()
    assert (old.pk, 2) in sent
    assert control.claim(Job.objects.get())
    execute(old)
    assert Job.objects.values_list("state", "result").get() == ("running", None)


def test_a_job_that_keeps_crashing_fails_with_the_cause(sent):
    control.create_job(None, "test", add)
    for _ in range(control.MOST_CRASHES):
        assert control.claim(Job.objects.get())
        fall_silent()
        control.recover_jobs()
    assert Job.objects.get(state="failed").error == "The process that ran it stopped answering."


def test_a_job_interrupted_by_a_stop_waits_for_the_next_start(sent):
    job = claimed()
    control.retry(job)
    assert (sent, Job.objects.values_list("state", "crashes").get()) == ([], ("queued", 0))
    control.resume_jobs()
    assert sent == [(job.pk, 2)]


def test_a_lost_message_is_sent_again(sent):
    job = control.create_job(None, "test", add)
    control.recover_jobs()
    assert sent == []
    fall_silent()
    control.recover_jobs()
    assert sent == [(job.pk, 1)]


def test_exclusive_jobs_never_pile_up():
    first = control.create_job(None, "test", add, is_exclusive=True)
    with pytest.raises(Refusal, match="already under way"):
        control.create_job(None, "test", add, is_exclusive=True)
    control.cancel_job(None, first)
    assert control.create_job(None, "test", add, is_exclusive=True).is_active

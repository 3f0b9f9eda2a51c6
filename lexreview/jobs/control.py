"""Starting, cancelling and recovering jobs."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.celery_app import app
from lexreview.errors import Refusal
from lexreview.jobs import workspaces
from lexreview.jobs.broker import connected
from lexreview.jobs.models import ACTIVE, Job, Queue, State

logger = logging.getLogger(__name__)

STALE_AFTER = timedelta(seconds=30)
# A tick runs only when its worker is free, so a job that waits this long has lost its message.
RESEND_AFTER = timedelta(seconds=3)
MOST_CRASHES = 3
VANISHED = "The process that ran it was killed, or stopped answering."


def create_job(
    user: User | None,
    kind: str,
    work: Callable[..., Any],
    arguments: dict[str, Any] | None = None,
    *,
    queue: Queue = Queue.SHORT,
    is_exclusive: bool = False,
) -> Job:
    """Have a worker call `work(context, **arguments)`, which must be safe to run again.

    Its return value becomes the job's result. A FOREGROUND job waits for `run_in_foreground`.
    """
    try:
        with transaction.atomic():
            job = Job.objects.create(
                user=user,
                kind=kind,
                work=f"{work.__module__}.{work.__name__}",
                arguments=arguments or {},
                queue=queue,
                is_exclusive=is_exclusive,
            )
    except IntegrityError as error:
        raise Refusal(_("This is already under way. Wait for it, or cancel it.")) from error
    transaction.on_commit(lambda: send(job))
    return job


def send(job: Job) -> None:
    if job.queue == Queue.FOREGROUND:
        return
    try:
        with connected() as broker:
            task, arguments = "lexreview.jobs.tasks.run_job", (job.pk, job.attempt)
            app.send_task(task, arguments, queue=job.queue, connection=broker, retry=False)
    except Exception as error:  # Each broker has errors of its own; `recover_jobs` sends again.
        logger.warning("Job %s waits for the broker: %s", job.pk, error)


def claim(job: Job) -> bool:
    now = timezone.now()
    return job.change(State.QUEUED, state=State.RUNNING, started_at=now, heard_at=now, stages=[])


def heartbeat(job: Job) -> bool:
    return job.change(State.RUNNING, heard_at=timezone.now())


def fail(job: Job, cause: str) -> None:
    job.change(State.RUNNING, state=State.FAILED, error=cause, finished_at=timezone.now())


def cancel_job(user: User | None, job: Job) -> None:
    require_admin(user)
    active = Job.objects.filter(pk=job.pk, state__in=ACTIVE)
    active.update(state=State.CANCELLED, finished_at=timezone.now())


def retry(job: Job, crash: str = "") -> None:
    """Queue a new attempt of an interrupted job, unless it keeps crashing."""
    crashes = job.crashes + bool(crash)
    if job.queue == Queue.FOREGROUND or crashes >= MOST_CRASHES:
        fail(job, crash)
    elif job.change(State.RUNNING, state=State.QUEUED, attempt=job.attempt + 1, crashes=crashes):
        job.attempt += 1
        # With no crash the app is stopping, and its worker must not take the job up again.
        if crash:
            send(job)


def recover_jobs(resend_after: timedelta = RESEND_AFTER) -> None:
    """Retry jobs whose worker has died, and resend messages that may have been lost.

    Of an attempt on another machine, only its silence tells.
    """
    now, lives = timezone.now(), workspaces.survey()
    for job in Job.objects.filter(state=State.RUNNING):
        if not lives.get((job.pk, job.attempt), job.heard_at >= now - STALE_AFTER):
            retry(job, VANISHED)
    waiting = Job.objects.filter(state=State.QUEUED)
    commands = waiting.filter(queue=Queue.FOREGROUND, created_at__lt=now - STALE_AFTER)
    commands.update(state=State.FAILED, error=VANISHED, finished_at=now)
    for job in waiting.filter(heard_at__lt=now - resend_after):
        job.change(State.QUEUED, heard_at=now)
        send(job)

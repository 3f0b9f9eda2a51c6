"""Starting, retrying and ending jobs."""

import logging
from collections.abc import Callable
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.celery_app import app
from lexreview.errors import Refusal
from lexreview.jobs.broker import connected
from lexreview.jobs.models import ACTIVE, Job, Queue, State

logger = logging.getLogger(__name__)

MOST_CRASHES = 3
# The audit trail's word for a kind of job, where it is not the kind itself.
_NOUNS = {"train": "run", "starter": "import"}


def create_job(
    user: User | None,
    kind: str,
    work: Callable[..., Any],
    arguments: dict[str, Any] | None = None,
    *,
    queue: Queue = Queue.SHORT,
    is_exclusive: bool = False,
    subject: str = "",
) -> Job:
    """Have a worker call `work(context, **arguments)`, which must be safe to run again.

    Its return value becomes the job's result. A FOREGROUND job waits for `run_in_foreground`.
    `subject` names it in the audit trail, should it fail or be cancelled.
    """
    try:
        with transaction.atomic():
            job = Job.objects.create(
                user=user,
                kind=kind,
                subject=subject,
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
    except Exception as error:  # Each broker has errors of its own; a watcher sends again.
        logger.warning("Job %s waits for the broker: %s", job.pk, error)


def claim(job: Job) -> bool:
    now = timezone.now()
    return job.change(State.QUEUED, state=State.RUNNING, started_at=now, heard_at=now, stages=[])


def heartbeat(job: Job) -> bool:
    return job.change(State.RUNNING, heard_at=timezone.now())


@transaction.atomic
def fail(job: Job, cause: str, expected: State = State.RUNNING) -> None:
    if job.change(expected, state=State.FAILED, error=cause, finished_at=timezone.now()):
        _audit_end(job.user, job, State.FAILED, cause)


@transaction.atomic
def cancel_job(user: User | None, job: Job) -> None:
    """One's own job; anyone's for an admin. One that has ended is left as it is."""
    if user and not job.is_open_to(user):
        require_admin(user)
    active = Job.objects.filter(pk=job.pk, state__in=ACTIVE)
    if active.update(state=State.CANCELLED, finished_at=timezone.now()):
        _audit_end(user, job, State.CANCELLED)


def _audit_end(user: User | None, job: Job, state: State, cause: str = "") -> None:
    noun = _NOUNS.get(job.kind, job.kind)
    audit(user, f"{noun} {state.value}", job.subject or f"job {job.pk}", cause)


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

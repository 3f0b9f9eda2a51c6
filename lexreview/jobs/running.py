"""Doing a job's work: in a worker's fresh subprocess, or in a command's own process."""

import logging
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from celery.worker import state as worker
from django.db import connection
from django.utils.module_loading import import_string

from lexreview.errors import Refusal
from lexreview.formats.records import FormatError
from lexreview.host import lifeline
from lexreview.jobs import control, workspaces
from lexreview.jobs.context import OUTAGES, JobContext, Stopped, despite_outage
from lexreview.jobs.models import Job, State
from ntnmodel.records import ModelError

logger = logging.getLogger(__name__)

T = TypeVar("T")

HEARTBEAT_SECONDS = 2
EXPLAINED_ERRORS = (Refusal, FormatError, ModelError, OSError)
OUTAGE_STATUS = os.EX_TEMPFAIL
"""That of a job's process which lost the database, and so could not say how it ended."""

_CRASHES = {
    OUTAGE_STATUS: "The database could not be used: it was down or locked, or its disk was full.",
    -signal.SIGKILL: "Its process was killed, perhaps for lack of memory.",
}


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) if isinstance(error, EXPLAINED_ERRORS) else f"{type(error).__name__}: {error}"


def execute(job: Job, echo: Callable[[str, float], None] | None = None) -> None:
    """Call a claimed job's function here, and record how it ended, unless the database is out."""
    context = JobContext(job, echo)
    try:
        with suppress(Stopped):
            context.finish(import_string(job.work)(context, **job.arguments))
    except OUTAGES:
        raise
    except Exception as error:
        if not isinstance(error, EXPLAINED_ERRORS):
            logger.exception("Job %s failed", job.pk)
        control.fail(job, cause_of(error))


def run_in_subprocess(job_id: int, attempt: int) -> None:
    """A fresh process gives its memory back, can be killed, and never forks after torch ran."""
    waiting = Job.objects.filter(pk=job_id, attempt=attempt, state=State.QUEUED)
    if not (job := _patiently(waiting.first)):
        return
    try:
        with workspaces.occupied(job) as scratch:
            if not _patiently(lambda: control.claim(job)):
                return
            status = _watch(job, scratch)
        crash = _CRASHES.get(status, f"Its process ended with status {status}.")
    except OSError as error:  # No room for its folder, or no memory for its process.
        _patiently(lambda: control.claim(job))
        crash = cause_of(error)
    # Stopping the app is no fault of the job's. One that has ended is left as it is.
    _patiently(lambda: control.retry(job, "" if _is_stopping() else crash))


def _watch(job: Job, scratch: Path) -> int:
    arguments = "run_job", str(job.pk), str(job.attempt)
    with lifeline.spawn(*arguments, variables={"TMPDIR": str(scratch)}) as child:
        while child.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                child.wait(HEARTBEAT_SECONDS)
            if not _is_still_wanted(job):
                child.kill()
    return child.returncode


def _is_stopping() -> bool:
    return worker.should_stop is not None


def _patiently(query: Callable[[], T]) -> T:
    """Wait for the database to come back: without it, a worker has nothing else to do."""
    while not _is_stopping():
        with despite_outage():
            return query()
        time.sleep(HEARTBEAT_SECONDS)
    return query()


def run_in_foreground(job: Job, echo: Callable[[str, float], None] | None = None) -> Job:
    """Run a job to its end in this process. Raises Refusal with the cause unless it is done."""
    with workspaces.occupied(job):
        if control.claim(job):
            _execute_beating(job, echo)
    job.refresh_from_db()
    if job.state != State.DONE:
        raise Refusal(job.error or job.get_state_display())
    return job


def _execute_beating(job: Job, echo: Callable[[str, float], None] | None) -> None:
    ended = threading.Event()
    threading.Thread(target=_beat_until, args=(job, ended), daemon=True).start()
    try:
        execute(job, echo)
    except OUTAGES:
        with suppress(*OUTAGES):
            control.fail(job, _CRASHES[OUTAGE_STATUS])
        raise
    except KeyboardInterrupt:
        control.cancel_job(None, job)
        raise
    finally:
        ended.set()


def _is_still_wanted(job: Job) -> bool:
    with despite_outage():
        return control.heartbeat(job)
    return True


def _beat_until(job: Job, ended: threading.Event) -> None:
    while not ended.wait(HEARTBEAT_SECONDS) and _is_still_wanted(job):
        pass
    connection.close()

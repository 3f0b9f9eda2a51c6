"""Doing a job's work: in a worker's fresh subprocess, or in a command's own process."""

import logging
import signal
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress

from django.db import DatabaseError, connection
from django.utils.module_loading import import_string

from lexreview import lifeline
from lexreview.errors import Refusal
from lexreview.formats.records import FormatError
from lexreview.jobs import control
from lexreview.jobs.context import JobContext, Stopped
from lexreview.jobs.models import Job, State
from ntnmodel.records import ModelError

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 2
EXPLAINED_ERRORS = (Refusal, FormatError, ModelError)


def execute(job: Job, echo: Callable[[str, float], None] | None = None) -> None:
    """Call a claimed job's function here, and record how it ended."""
    context = JobContext(job, echo)
    try:
        with suppress(Stopped):
            context.finish(import_string(job.work)(context, **job.arguments))
    except EXPLAINED_ERRORS as error:
        control.fail(job, str(error))
    except Exception as error:
        logger.exception("Job %s failed", job.pk)
        control.fail(job, f"{type(error).__name__}: {error}")


def run_in_subprocess(job: Job) -> None:
    """A fresh process gives its memory back, can be killed, and never forks after torch ran."""
    if not control.claim(job):
        return
    with lifeline.spawn("run_job", str(job.pk), str(job.attempt)) as child:
        while child.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                child.wait(HEARTBEAT_SECONDS)
            if not _is_still_wanted(job):
                child.kill()
                return
    control.retry(job, _crash_cause(child.returncode))


def run_in_foreground(job: Job, echo: Callable[[str, float], None] | None = None) -> Job:
    """Run a job to its end in this process. Raises Refusal with the cause unless it is done."""
    if control.claim(job):
        ended = threading.Event()
        threading.Thread(target=_beat_until, args=(job, ended), daemon=True).start()
        try:
            execute(job, echo)
        finally:
            ended.set()
            control.cancel_job(None, job)  # Still active only after Ctrl-C.
    job.refresh_from_db()
    if job.state != State.DONE:
        raise Refusal(job.error or job.get_state_display())
    return job


def _is_still_wanted(job: Job) -> bool:
    try:
        return control.heartbeat(job)
    except DatabaseError:  # A busy or restarting database is no reason to lose the work.
        connection.close()
        return True


def _beat_until(job: Job, ended: threading.Event) -> None:
    while not ended.wait(HEARTBEAT_SECONDS) and _is_still_wanted(job):
        pass
    connection.close()


def _crash_cause(code: int) -> str:
    if code == -signal.SIGTERM:  # The app is being stopped, which is no fault of the job.
        return ""
    if code == -signal.SIGKILL:
        return "Its process was killed, perhaps for lack of memory."
    return f"Its process ended with status {code}."

"""The Celery task behind every job."""

from typing import Any

from celery.signals import worker_ready

from lexreview.celery_app import app
from lexreview.jobs.chores import keep_doing
from lexreview.jobs.recovery import LOOK_EVERY_SECONDS, Watcher
from lexreview.jobs.running import run_in_subprocess


@app.task
def run_job(job_id: int, attempt: int) -> None:
    run_in_subprocess(job_id, attempt)


@worker_ready.connect
def resume_jobs(**_signal: Any) -> None:
    """The worker before this one may have ended with a job, or a message, in its hands."""
    Watcher().recover_jobs(resend_after=0)


@worker_ready.connect
def start_watching(**_signal: Any) -> None:
    keep_doing(Watcher().recover_jobs, LOOK_EVERY_SECONDS)

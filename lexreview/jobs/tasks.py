"""The Celery tasks behind every job."""

from datetime import timedelta
from typing import Any

from celery.signals import worker_ready

from lexreview.celery_app import app
from lexreview.jobs.broker import prune_delivered_messages
from lexreview.jobs.control import recover_jobs
from lexreview.jobs.running import run_in_subprocess


@app.task
def run_job(job_id: int, attempt: int) -> None:
    run_in_subprocess(job_id, attempt)


@app.task
def tick() -> None:
    recover_jobs()
    prune_delivered_messages()


@worker_ready.connect
def resume_jobs(**_signal: Any) -> None:
    """The worker before this one may have ended with a job, or a message, in its hands."""
    recover_jobs(resend_after=timedelta(0))

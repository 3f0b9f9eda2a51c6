"""The Celery tasks behind every job."""

import threading
from typing import Any

from celery.signals import worker_ready

from lexreview.accounts.repeats import prune_actions
from lexreview.celery_app import app
from lexreview.jobs.broker import prune_delivered_messages
from lexreview.jobs.recovery import Watcher, watch_for_ever
from lexreview.jobs.running import run_in_subprocess


@app.task
def run_job(job_id: int, attempt: int) -> None:
    run_in_subprocess(job_id, attempt)


@app.task
def tick() -> None:
    prune_delivered_messages()
    prune_actions()


@worker_ready.connect
def resume_jobs(**_signal: Any) -> None:
    """The worker before this one may have ended with a job, or a message, in its hands."""
    Watcher().recover_jobs(resend_after=0)


@worker_ready.connect
def start_watching(**_signal: Any) -> None:
    threading.Thread(target=watch_for_ever, daemon=True).start()

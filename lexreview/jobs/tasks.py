"""The Celery tasks behind every job."""

import sqlite3
from contextlib import closing

from django.conf import settings

from lexreview.celery_app import app
from lexreview.jobs.control import recover_jobs
from lexreview.jobs.models import Job
from lexreview.jobs.running import run_in_subprocess


@app.task
def run_job(job_id: int, attempt: int) -> None:
    if job := Job.objects.filter(pk=job_id, attempt=attempt).first():
        run_in_subprocess(job)


@app.task
def tick() -> None:
    recover_jobs()
    if settings.CELERY_BROKER_URL.endswith(str(settings.EMBEDDED_BROKER)):
        _prune_delivered_messages()


def _prune_delivered_messages() -> None:
    with closing(sqlite3.connect(settings.EMBEDDED_BROKER)) as broker, broker:
        broker.execute("DELETE FROM kombu_message WHERE NOT visible")

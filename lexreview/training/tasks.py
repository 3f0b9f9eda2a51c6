"""The Celery task behind schedules."""

from lexreview.celery_app import app
from lexreview.training.schedules import tick_schedules


@app.task
def tick() -> None:
    tick_schedules()

"""The Celery application."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lexreview.settings")
# Django's checks import every page, which a worker never needs.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("lexreview", include=["lexreview.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")

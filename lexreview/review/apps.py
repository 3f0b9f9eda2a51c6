from django.apps import AppConfig
from django.db.models.signals import post_migrate

from lexreview.review.triggers import guard_verdicts


class ReviewConfig(AppConfig):
    name = "lexreview.review"

    def ready(self) -> None:
        post_migrate.connect(guard_verdicts, sender=self)

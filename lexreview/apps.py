from django.apps import AppConfig


class LexReviewConfig(AppConfig):
    name = "lexreview"

    def ready(self) -> None:
        from lexreview.db import lookups  # noqa: F401

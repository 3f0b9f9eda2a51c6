from django.apps import AppConfig


class ServingConfig(AppConfig):
    name = "lexreview.serving"

    def ready(self) -> None:
        from lexreview.serving.preloads import await_preloads
        from lexreview.wordnets.preloading import about_to_be_current

        about_to_be_current.connect(await_preloads)

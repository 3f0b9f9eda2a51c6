from django.apps import AppConfig


class ServingConfig(AppConfig):
    name = "lexreview.serving"

    def ready(self) -> None:
        from lexreview.imports.releases.preloading import about_to_be_current
        from lexreview.serving.preloads import await_preloads

        about_to_be_current.connect(await_preloads)

import io

from django.core.management import call_command

from lexreview.backup.layout import kept_models
from tests.formats.samples import zipped


def command(*arguments):
    call_command(*map(str, arguments), stdout=(output := io.StringIO()))
    return output.getvalue()


def every_row():
    models = (model for model in kept_models() if model.__name__ != "AuditEvent")
    return {model.__name__: list(model.objects.order_by("pk").values_list()) for model in models}


def rewrite(path, contents):
    path.write_bytes(zipped(contents))

import unicodedata
from typing import Any

from django.db import migrations


def name_key(name: str) -> str:
    """A copy, so that what this migration does never changes with the models."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def fill(apps: Any, _editor: Any) -> None:
    people = apps.get_model("accounts", "User").objects
    people.filter(is_active=False).update(deactivations=1)
    taken = set()
    for pk, name in list(people.order_by("-is_active", "pk").values_list("pk", "username")):
        if (key := name_key(name)) not in taken:
            taken.add(key)
            people.filter(pk=pk).update(name_key=key)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_sent_requests_and_name_keys")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]

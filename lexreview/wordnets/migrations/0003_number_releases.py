from django.apps.registry import Apps
from django.db import migrations


def number_releases(apps: Apps, _editor: object) -> None:
    """By id: a release was published only over the one that was live before it was written."""
    releases = apps.get_model("wordnets", "Release").objects
    counts: dict[str, int] = {}
    latest: dict[str, int] = {}
    for pk, key, published_at in releases.order_by("pk").values_list(
        "pk", "wordnet__key", "published_at"
    ):
        release = releases.filter(pk=pk)
        release.update(lexicon_id=key, previous=latest.get(key))
        if published_at:
            counts[key], latest[key] = counts.get(key, 0) + 1, pk
            release.update(number=counts[key])


class Migration(migrations.Migration):
    dependencies = [("wordnets", "0002_order_releases_and_ask")]

    operations = [migrations.RunPython(number_releases, migrations.RunPython.noop)]

from typing import Any

from django.db import migrations
from django.db.models import Value
from django.db.models.functions import Replace

MOVED = {
    "lexreview.training.after_import.": "lexreview.imports.work.",
    "lexreview.training.first_start.": "lexreview.imports.first_start.",
}


def follow(apps: Any, schema_editor: Any) -> None:
    for old, new in MOVED.items():
        jobs = apps.get_model("jobs", "Job").objects.filter(work__startswith=old)
        jobs.update(work=Replace("work", Value(old), Value(new)))


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_job_subject")]

    operations = [migrations.RunPython(follow)]

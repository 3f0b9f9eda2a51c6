from datetime import datetime
from typing import Any

from django.db import migrations, models


def count_from_ids(apps: Any, schema_editor: Any) -> None:
    def last_before(moment: datetime) -> int:
        earlier = apps.get_model("review", "Verdict")._base_manager.filter(created_at__lte=moment)
        return earlier.aggregate(last=models.Max("pk", default=0))["last"]

    runs, schedules = (apps.get_model("training", name).objects for name in ("Run", "Schedule"))
    if run := runs.exclude(job=None).order_by("pk").last():
        runs.filter(pk=run.pk).update(last_verdict=last_before(run.job.created_at))
    for schedule in schedules.exclude(ticked_at=None):
        schedules.filter(pk=schedule.pk).update(last_verdict=last_before(schedule.ticked_at))


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0002_index_verdicts_by_action_and_user"),
        ("training", "0003_count_publications"),
    ]

    operations = [
        migrations.AddField(
            "run",
            "last_verdict",
            models.BigIntegerField(default=0, help_text="The highest id when it began."),
        ),
        migrations.AddField(
            "schedule",
            "last_verdict",
            models.BigIntegerField(
                default=0, editable=False, help_text="The highest id when it last ticked."
            ),
        ),
        migrations.RunPython(count_from_ids),
    ]

from typing import Any

from django.db import migrations, models


def leave_the_clock(apps: Any, schema_editor: Any) -> None:
    """The order that the times gave is kept, so the run that was live stays live."""
    runs = apps.get_model("training", "Run").objects
    published = runs.exclude(published_at=None).order_by("published_at", "pk")
    for number, pk in enumerate(list(published.values_list("pk", flat=True)), 1):
        runs.filter(pk=pk).update(publication=number)
    jobs = apps.get_model("jobs", "Job").objects
    for pk, job in list(runs.values_list("pk", "job")):
        jobs.filter(pk=job).update(subject=f"run {pk}")


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_job_subject"), ("training", "0002_schedule_preset")]

    operations = [
        migrations.AlterField(
            "run",
            "timeline",
            models.JSONField(default=list, help_text="[stage, second of its start] pairs."),
        ),
        migrations.AlterField(
            "run",
            "published_at",
            models.DateTimeField(help_text="To show; it orders nothing.", null=True),
        ),
        migrations.AddField(
            "run",
            "publication",
            models.PositiveIntegerField(
                help_text="Counts up with each publishing. The highest is live.",
                null=True,
                unique=True,
            ),
        ),
        migrations.RunPython(leave_the_clock),
    ]

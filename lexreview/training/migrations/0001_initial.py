import datetime

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import lexreview.accounts.zones


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("review", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("settings", models.JSONField()),
                (
                    "chosen",
                    models.JSONField(
                        default=dict, help_text="The settings that were not the defaults."
                    ),
                ),
                (
                    "is_warm",
                    models.BooleanField(default=False, help_text="It started from the live model."),
                ),
                (
                    "timeline",
                    models.JSONField(
                        default=list, help_text="[stage, Unix time of its start] pairs."
                    ),
                ),
                (
                    "snapshot",
                    models.JSONField(
                        default=dict, help_text="The releases and verdicts that it read."
                    ),
                ),
                (
                    "files",
                    models.JSONField(
                        default=list, help_text="Its model files' names in the storage."
                    ),
                ),
                (
                    "counts",
                    models.JSONField(default=dict, help_text="Candidates by wordnet and origin."),
                ),
                ("metrics", models.JSONField(default=list)),
                ("losses", models.JSONField(default=list)),
                ("notes", models.JSONField(default=list)),
                (
                    "regression",
                    models.TextField(blank=True, help_text="Why it was not published by itself."),
                ),
                ("published_at", models.DateTimeField(null=True)),
                ("batches", models.ManyToManyField(related_name="runs", to="review.batch")),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="run",
                        to="jobs.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("hourly", "Every hour"),
                            ("daily", "Every day"),
                            ("weekly", "Every week"),
                            ("verdicts", "After a number of new verdicts"),
                        ],
                        default="daily",
                        max_length=10,
                        verbose_name="Retrain",
                    ),
                ),
                (
                    "weekday",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Monday"),
                            (1, "Tuesday"),
                            (2, "Wednesday"),
                            (3, "Thursday"),
                            (4, "Friday"),
                            (5, "Saturday"),
                            (6, "Sunday"),
                        ],
                        default=0,
                        verbose_name="Day",
                    ),
                ),
                ("at", models.TimeField(default=datetime.time(2, 0), verbose_name="Time")),
                (
                    "time_zone",
                    models.CharField(
                        choices=lexreview.accounts.zones.zone_choices,
                        default="UTC",
                        max_length=64,
                        verbose_name="Time zone",
                    ),
                ),
                (
                    "verdicts",
                    models.PositiveIntegerField(
                        default=200,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="New verdicts",
                    ),
                ),
                ("is_enabled", models.BooleanField(default=True)),
                ("due_at", models.DateTimeField(editable=False, null=True)),
                ("ticked_at", models.DateTimeField(editable=False, null=True)),
                (
                    "last_tick",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("started", "Started a run."),
                            ("nothing_new", "Skipped: nothing was new since the last run."),
                            ("busy", "Skipped: another run was under way."),
                        ],
                        editable=False,
                        max_length=15,
                    ),
                ),
                (
                    "last_run",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="training.run",
                    ),
                ),
            ],
        ),
    ]

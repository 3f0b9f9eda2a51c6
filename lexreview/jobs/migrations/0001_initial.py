import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                (
                    "work",
                    models.CharField(
                        help_text="The dotted path of the function to call.", max_length=200
                    ),
                ),
                ("arguments", models.JSONField(default=dict)),
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("training", "Training"),
                            ("short", "Short"),
                            ("foreground", "Foreground"),
                        ],
                        max_length=10,
                    ),
                ),
                ("is_exclusive", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempt", models.PositiveIntegerField(default=1)),
                ("crashes", models.PositiveIntegerField(default=0)),
                (
                    "stages",
                    models.JSONField(default=list, help_text="[name, share done] pairs, in order."),
                ),
                ("log", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("result", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                (
                    "heard_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Last heartbeat or message."
                    ),
                ),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(
                            ("is_exclusive", True), ("state__in", ("queued", "running"))
                        ),
                        fields=("kind",),
                        name="one_active_exclusive_job",
                    )
                ],
            },
        ),
    ]

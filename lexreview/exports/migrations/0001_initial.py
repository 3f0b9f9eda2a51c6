import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("wordnets", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("whole", "Whole"),
                            ("extension", "Extension"),
                            ("converted", "Whole, as WN-LMF 1.4"),
                        ],
                        max_length=10,
                    ),
                ),
                ("with_names", models.BooleanField()),
                ("with_inherited", models.BooleanField()),
                ("file", models.FileField(max_length=255, upload_to="exports")),
                ("file_name", models.TextField(help_text="The name to download it under.")),
                ("checksum", models.CharField(help_text="SHA-256.", max_length=64)),
                ("size", models.PositiveBigIntegerField()),
                ("added_count", models.PositiveIntegerField()),
                ("left_out_count", models.PositiveIntegerField()),
                (
                    "report",
                    models.JSONField(
                        default=dict, help_text="The additions, those left out, the checks."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="wordnets.release",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "wordnet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="exports",
                        to="wordnets.wordnet",
                    ),
                ),
            ],
        ),
    ]

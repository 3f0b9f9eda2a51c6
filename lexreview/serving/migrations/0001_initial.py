from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Pulse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "part",
                    models.CharField(
                        choices=[
                            ("training", "the training worker"),
                            ("short", "the short-job worker"),
                            ("beat", "beat"),
                        ],
                        max_length=10,
                    ),
                ),
                ("process", models.TextField(unique=True)),
                ("at", models.DateTimeField()),
            ],
        ),
    ]

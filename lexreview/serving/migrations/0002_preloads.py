from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("serving", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Preload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("server", models.TextField(help_text="As its pulse names it.")),
                ("releases", models.JSONField()),
            ],
        ),
        migrations.AlterField(
            model_name="pulse",
            name="part",
            field=models.CharField(
                choices=[
                    ("training", "the training worker"),
                    ("short", "the short-job worker"),
                    ("beat", "beat"),
                    ("web", "the web server"),
                ],
                max_length=10,
            ),
        ),
    ]

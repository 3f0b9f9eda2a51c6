from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.AddField(
            "job",
            "subject",
            models.TextField(blank=True, db_default="", help_text="For the audit trail."),
        ),
    ]

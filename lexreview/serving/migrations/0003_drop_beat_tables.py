"""0.1.0 had django-celery-beat, whose tables held only a copy of its fixed ticks."""

from django.db import migrations

TABLES = ["periodictask", "periodictasks"] + [
    f"{kind}schedule" for kind in ("clocked", "crontab", "interval", "solar")
]


class Migration(migrations.Migration):
    dependencies = [("serving", "0002_preloads")]

    operations = [
        migrations.RunSQL(
            [f"DROP TABLE IF EXISTS django_celery_beat_{table}" for table in TABLES]
            + ["DELETE FROM django_migrations WHERE app = 'django_celery_beat'"],
            migrations.RunSQL.noop,
        )
    ]

"""0.1.0 had django-celery-beat, whose tables held only a copy of its fixed ticks."""

from django.db import migrations

SCHEDULES = ("clockedschedule", "crontabschedule", "intervalschedule", "solarschedule")
STATEMENTS = (
    *(
        f"DROP TABLE IF EXISTS django_celery_beat_{table}"
        for table in ("periodictask", "periodictasks", *SCHEDULES)
    ),
    "DELETE FROM django_migrations WHERE app = 'django_celery_beat'",
)


class Migration(migrations.Migration):
    dependencies = [("serving", "0002_preloads")]

    operations = [migrations.RunSQL(STATEMENTS, migrations.RunSQL.noop)]

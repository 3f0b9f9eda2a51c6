from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0006_be_about_a_change"),
        ("wordnets", "0005_senses"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="verdict",
            name="review_verd_key_a73523_idx",
        ),
        migrations.AddIndex(
            model_name="verdict",
            index=models.Index(fields=["key", "user"], name="review_verd_key_db0517_idx"),
        ),
    ]

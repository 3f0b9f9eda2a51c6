import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0004_fill_actions_and_releases")]

    operations = [
        migrations.AlterField(
            model_name="decision",
            name="release",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="wordnets.release",
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                fields=["release", "outcome"], name="review_deci_release_4b8fd9_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                fields=["release", "revision"], name="review_deci_release_422ca9_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(fields=["release", "source"], name="review_deci_release_50c1b5_idx"),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(fields=["release", "target"], name="review_deci_release_842470_idx"),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                fields=("release", "key"), name="one_decision_per_candidate"
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                fields=("release", "verdict_key"), name="one_set_of_verdicts"
            ),
        ),
    ]

import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0002_index_verdicts_by_action_and_user"),
        ("wordnets", "0003_number_releases"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Action",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.UUIDField()),
                (
                    "card",
                    models.TextField(
                        blank=True, help_text="The candidate that undoing it brings back."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Backlog",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.UUIDField(
                        help_text="Only the decisions that the user's touched.", null=True
                    ),
                ),
                (
                    "last_verdict",
                    models.BigIntegerField(default=0, help_text="Null after the last.", null=True),
                ),
                ("last_candidate", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                ("token", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("action", models.UUIDField()),
                ("is_abandoned", models.BooleanField(default=False)),
                ("heard_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="decision",
            name="one_decision_per_candidate",
        ),
        migrations.RemoveConstraint(
            model_name="mark",
            name="one_standing_mark",
        ),
        migrations.RemoveConstraint(
            model_name="skip",
            name="one_skip_each",
        ),
        migrations.RemoveIndex(
            model_name="decision",
            name="review_deci_wordnet_bdde25_idx",
        ),
        migrations.RemoveIndex(
            model_name="decision",
            name="review_deci_wordnet_14db9a_idx",
        ),
        migrations.RemoveIndex(
            model_name="verdict",
            name="review_verd_source_ac6a96_idx",
        ),
        migrations.RemoveIndex(
            model_name="verdict",
            name="review_verd_target_485169_idx",
        ),
        migrations.AddField(
            model_name="batch",
            name="turn",
            field=models.PositiveIntegerField(
                help_text="Counts the wordnet's publications.", null=True
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="is_displaced",
            field=models.BooleanField(default=False, help_text="Its ids are another decision's."),
        ),
        migrations.AddField(
            model_name="decision",
            name="is_outgrown",
            field=models.BooleanField(default=False, help_text="A release made it redundant."),
        ),
        migrations.AddField(
            model_name="decision",
            name="lost",
            field=models.JSONField(
                help_text="Each end that could not be followed, as it was.", null=True
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="lost_after",
            field=models.BigIntegerField(default=0, help_text="The last verdict before that."),
        ),
        migrations.AddField(
            model_name="decision",
            name="release",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="wordnets.release",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="removed_after",
            field=models.BigIntegerField(default=0, help_text="The last before a file lost it."),
        ),
        migrations.AddField(
            model_name="decision",
            name="verdict_key",
            field=models.TextField(
                default="", help_text="Its verdicts' key, which outlasts new ids."
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="decision",
            name="void_until",
            field=models.BigIntegerField(default=0, help_text="The last one on another concept."),
        ),
        migrations.AddField(
            model_name="flag",
            name="lost",
            field=models.JSONField(
                help_text="Each end that could not be followed, as it was.", null=True
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="first_id",
            field=models.TextField(
                default="", help_text="The synset's when it was marked: it sets the quorum."
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="mark",
            name="lost",
            field=models.JSONField(
                help_text="The synset as it was, if it was not followed.", null=True
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="note",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="skip",
            name="action",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="skip",
            name="note",
            field=models.TextField(
                blank=True, help_text="What was typed on the card, for its return."
            ),
        ),
        migrations.AddField(
            model_name="verdict",
            name="is_blind",
            field=models.BooleanField(default=True, help_text="No other's answer could be known."),
        ),
        migrations.AddField(
            model_name="verdict",
            name="replaces",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="review.verdict",
            ),
        ),
        migrations.AddField(
            model_name="verdict",
            name="stage",
            field=models.UUIDField(help_text="The token of the stage that wrote it.", null=True),
        ),
        migrations.AlterField(
            model_name="decision",
            name="cause",
            field=models.CharField(
                blank=True,
                choices=[
                    ("gone", "A synset is gone from the wordnet, or could not be followed."),
                    ("other_concept", "A synset's id may now name another concept."),
                    ("cycle", "It would close a cycle."),
                    ("part_of_speech", "It cannot join these parts of speech."),
                    ("rule", "It would break a rule for relations of its type."),
                    ("removed", "A release had it, and a later one removed it."),
                ],
                max_length=15,
            ),
        ),
        migrations.AlterField(
            model_name="verdict",
            name="retracts",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="review.verdict",
            ),
        ),
        migrations.AddIndex(
            model_name="skip",
            index=models.Index(fields=["user", "action"], name="review_skip_user_id_3b9821_idx"),
        ),
        migrations.AddConstraint(
            model_name="mark",
            constraint=models.UniqueConstraint(
                condition=models.Q(("lost__isnull", True), ("withdrawn_at", None)),
                fields=("wordnet", "kind", "synset", "user"),
                name="one_standing_mark_each",
            ),
        ),
        migrations.AddField(
            model_name="action",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="action",
            name="wordnet",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="wordnets.wordnet",
            ),
        ),
        migrations.AddField(
            model_name="backlog",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="backlog",
            name="wordnet",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="backlog",
                to="wordnets.wordnet",
            ),
        ),
        migrations.AddField(
            model_name="stage",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(
                fields=["user", "wordnet", "-id"], name="review_acti_user_id_8029c2_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="action",
            constraint=models.UniqueConstraint(fields=("key", "user"), name="one_action_per_key"),
        ),
    ]

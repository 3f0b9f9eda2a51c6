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
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("run_number", models.PositiveIntegerField(null=True)),
                ("is_scored", models.BooleanField(default=False)),
                ("floor", models.FloatField(default=0)),
                (
                    "revision",
                    models.PositiveBigIntegerField(
                        help_text="The wordnet's, when this was written."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("published_at", models.DateTimeField(null=True)),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="wordnets.release",
                    ),
                ),
                (
                    "wordnet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="wordnets.wordnet",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Flag",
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
                            ("wrong_lemma", "wrong lemma"),
                            ("duplicate", "duplicate"),
                            ("bad_ili", "bad ILI link"),
                            ("wrong_relation", "wrong relation"),
                        ],
                        max_length=15,
                    ),
                ),
                ("synset", models.TextField()),
                ("type", models.TextField(blank=True)),
                ("target", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "wordnet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="flags",
                        to="wordnets.wordnet",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Candidate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("source", models.TextField()),
                ("type", models.TextField()),
                ("target", models.TextField()),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("copied", "copied"),
                            ("bridged", "bridged"),
                            ("model", "model"),
                            ("person", "person"),
                        ],
                        max_length=10,
                    ),
                ),
                ("confidence", models.FloatField(null=True)),
                ("run_number", models.PositiveIntegerField(null=True)),
                ("evidence", models.JSONField(default=dict)),
                ("pos", models.TextField(help_text="The source's part of speech.")),
                (
                    "skipped",
                    models.TextField(
                        blank=True, help_text="The first concept that a bridge skips."
                    ),
                ),
                (
                    "rank",
                    models.PositiveIntegerField(help_text="Its place in the batch, best first."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "open"), ("decided", "decided"), ("moot", "moot")],
                        help_text="Recomputed, never final.",
                        max_length=10,
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="candidates",
                        to="review.batch",
                    ),
                ),
                (
                    "wordnet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="wordnets.wordnet",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["batch", "status", "rank"], name="review_cand_batch_i_577751_idx"
                    ),
                    models.Index(fields=["batch", "source"], name="review_cand_batch_i_1467df_idx"),
                    models.Index(fields=["batch", "target"], name="review_cand_batch_i_c9af50_idx"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("batch", "key"), name="once_per_batch")
                ],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("source", models.TextField()),
                ("type", models.TextField()),
                ("target", models.TextField()),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("copied", "copied"),
                            ("bridged", "bridged"),
                            ("model", "model"),
                            ("person", "person"),
                        ],
                        max_length=10,
                    ),
                ),
                ("confidence", models.FloatField(null=True)),
                ("run_number", models.PositiveIntegerField(null=True)),
                ("evidence", models.JSONField(default=dict)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("open", "open"),
                            ("pending", "needs more verdicts"),
                            ("disputed", "with an adjudicator"),
                            ("held", "held for another look"),
                            ("accepted", "accepted"),
                            ("rejected", "rejected"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unrelated", "unrelated"),
                            ("reversed", "reversed"),
                            ("too_general", "too general"),
                            ("wrong_type", "wrong type"),
                            ("bad_ili", "bad ILI link"),
                        ],
                        max_length=15,
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("gone", "A synset is no longer in the wordnet."),
                            ("other_concept", "A synset's id now names another concept."),
                            ("cycle", "It would close a cycle."),
                            ("part_of_speech", "The parent is of another part of speech."),
                        ],
                        max_length=15,
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                (
                    "wordnet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="wordnets.wordnet",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["wordnet", "outcome"], name="review_deci_wordnet_bdde25_idx"
                    ),
                    models.Index(
                        fields=["wordnet", "revision"], name="review_deci_wordnet_14db9a_idx"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("key",), name="one_decision_per_candidate")
                ],
            },
        ),
        migrations.CreateModel(
            name="Hold",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("card", models.TextField()),
                ("key", models.TextField(help_text="The candidate that leads the card.")),
                ("is_sampled", models.BooleanField(default=False)),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "wordnet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holds",
                        to="wordnets.wordnet",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("wordnet", "user"), name="one_hold_each")
                ],
            },
        ),
        migrations.CreateModel(
            name="Mark",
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
                            ("parentless", "rightly has no parent"),
                            ("blocked", "blocked as a target"),
                        ],
                        max_length=10,
                    ),
                ),
                ("synset", models.TextField()),
                ("action", models.UUIDField(db_index=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "wordnet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="marks",
                        to="wordnets.wordnet",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("withdrawn_at", None)),
                        fields=("wordnet", "kind", "synset"),
                        name="one_standing_mark",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SavedFilter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "query",
                    models.TextField(blank=True, help_text="The query string of the review page."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "wordnet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="saved_filters",
                        to="wordnets.wordnet",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("wordnet", "user", "name"), name="one_filter_per_name"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Skip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "wordnet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skips",
                        to="wordnets.wordnet",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("user", "key"), name="one_skip_each")
                ],
            },
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("source", models.TextField()),
                ("type", models.TextField()),
                ("target", models.TextField()),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("copied", "copied"),
                            ("bridged", "bridged"),
                            ("model", "model"),
                            ("person", "person"),
                        ],
                        max_length=10,
                    ),
                ),
                ("confidence", models.FloatField(null=True)),
                ("run_number", models.PositiveIntegerField(null=True)),
                (
                    "answer",
                    models.CharField(
                        choices=[
                            ("accept", "accepted"),
                            ("reject", "rejected"),
                            ("unsure", "unsure"),
                            ("retract", "undone"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unrelated", "unrelated"),
                            ("reversed", "reversed"),
                            ("too_general", "too general"),
                            ("wrong_type", "wrong type"),
                            ("bad_ili", "bad ILI link"),
                        ],
                        max_length=15,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "is_final",
                    models.BooleanField(default=False, help_text="An adjudicator's ruling."),
                ),
                (
                    "action",
                    models.UUIDField(
                        help_text="Shared by verdicts given as one; makes a retry harmless."
                    ),
                ),
                (
                    "ends",
                    models.JSONField(help_text="The ILI and lemmas of source and target, as seen."),
                ),
                (
                    "is_sampled",
                    models.BooleanField(default=False, help_text="Its card was drawn at random."),
                ),
                ("seconds", models.FloatField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "retracts",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="retraction",
                        to="review.verdict",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="verdicts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "wordnet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="wordnets.wordnet",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["key"], name="review_verd_key_a73523_idx"),
                    models.Index(fields=["action"], name="review_verd_action_25bc6c_idx"),
                    models.Index(
                        fields=["source", "wordnet"], name="review_verd_source_ac6a96_idx"
                    ),
                    models.Index(
                        fields=["target", "wordnet"], name="review_verd_target_485169_idx"
                    ),
                    models.Index(fields=["user", "-id"], name="review_verd_user_id_94a13f_idx"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("retracts", None)),
                        fields=("action", "user", "key"),
                        name="once_per_action",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("answer", "retract"), ("retracts__isnull", False)),
                            models.Q(
                                ("answer__in", ["accept", "reject", "unsure"]), ("retracts", None)
                            ),
                            _connector="OR",
                        ),
                        name="only_a_retraction_retracts",
                    ),
                ],
            },
        ),
    ]

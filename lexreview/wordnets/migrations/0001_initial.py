import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.TextField()),
                ("format", models.CharField(max_length=10)),
                ("metadata", models.JSONField(default=dict)),
                ("file_name", models.TextField(blank=True)),
                (
                    "checksum",
                    models.CharField(help_text="Of the unpacked file as it came.", max_length=64),
                ),
                ("original", models.FileField(blank=True, max_length=255, upload_to="originals")),
                ("original_checksum", models.CharField(blank=True, max_length=64)),
                (
                    "extensions",
                    models.JSONField(
                        default=list, help_text="Each one's id, version, file, checksum."
                    ),
                ),
                (
                    "is_pruned",
                    models.BooleanField(default=False, help_text="Only its report is left."),
                ),
                ("synset_count", models.PositiveIntegerField()),
                ("relation_count", models.PositiveIntegerField()),
                ("report", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("published_at", models.DateTimeField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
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
            ],
        ),
        migrations.CreateModel(
            name="Relation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.TextField()),
                ("type", models.TextField()),
                ("target", models.TextField()),
                ("source_concept", models.TextField(blank=True)),
                ("target_concept", models.TextField(blank=True)),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="relations",
                        to="wordnets.release",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Wordnet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.TextField(help_text="The lexicon's id in the user's file.", unique=True),
                ),
                ("label", models.TextField()),
                ("language", models.TextField()),
                ("is_reference", models.BooleanField(default=False)),
                ("inherits", models.BooleanField(default=False)),
                (
                    "quorum",
                    models.PositiveSmallIntegerField(
                        default=1, help_text="Verdicts per candidate."
                    ),
                ),
                (
                    "quorum_share",
                    models.FloatField(default=1.0, help_text="The share that needs the quorum."),
                ),
                ("guidelines", models.TextField(blank=True)),
                (
                    "revision",
                    models.PositiveBigIntegerField(
                        default=0, help_text="Counts changes to decisions."
                    ),
                ),
                ("graph_token", models.UUIDField(default=uuid.uuid4)),
                (
                    "reference",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="wordnets.wordnet",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="wordnets.release",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="release",
            name="wordnet",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="releases",
                to="wordnets.wordnet",
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("lexicographer", "Lexicographer"),
                            ("adjudicator", "Adjudicator"),
                        ],
                        max_length=15,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "wordnet",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="wordnets.wordnet",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SearchKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.BinaryField()),
                (
                    "kind",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Lemma"), (1, "Form"), (2, "Later Word"), (3, "Repeated Ili")]
                    ),
                ),
                ("synset", models.TextField()),
                (
                    "release",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="wordnets.release",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["release", "text"], name="wordnets_se_release_5cdd80_idx")
                ],
            },
        ),
        migrations.CreateModel(
            name="Synset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField(help_text="The synset's id in the user's file.")),
                ("pos", models.TextField()),
                ("ili", models.TextField(blank=True)),
                (
                    "concept",
                    models.TextField(
                        blank=True, help_text="The ILI, unless this release repeats it."
                    ),
                ),
                ("lemmas", models.JSONField(default=list)),
                ("roots", models.JSONField(default=list)),
                ("plurals", models.JSONField(default=list)),
                ("definitions", models.JSONField(default=list)),
                ("examples", models.JSONField(default=list)),
                ("lexfile", models.TextField(blank=True)),
                (
                    "release",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="synsets",
                        to="wordnets.release",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["release", "concept"], name="wordnets_sy_release_099aec_idx"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("release", "key"), name="one_synset_per_id")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="wordnet",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("quorum__gte", 1), ("quorum_share__gte", 0), ("quorum_share__lte", 1)
                ),
                name="quorum_in_range",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                fields=("user", "wordnet"), name="one_role_per_wordnet"
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                condition=models.Q(("wordnet", None)), fields=("user",), name="one_role_everywhere"
            ),
        ),
    ]

from django.db import migrations, models


def _change_columns(model: str) -> list[migrations.operations.base.Operation]:
    relation = models.TextField(blank=True, db_column="type")
    return [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField(model, "type", "relation"),
                migrations.AlterField(model, "relation", relation),
                migrations.AlterField(model, "target", models.TextField(blank=True)),
            ]
        ),
        migrations.AddField(model, "kind", models.CharField(default="add_relation", max_length=30)),
        migrations.AddField(model, "details", models.TextField(blank=True)),
    ]


def _contest(model: str) -> list[migrations.operations.base.Operation]:
    parents = "type IN ('hypernym', 'instance_hypernym')"
    return [
        migrations.AddField(model, "contest", models.CharField(blank=True, max_length=20)),
        migrations.RunSQL(f"UPDATE review_{model} SET contest = 'parent' WHERE {parents}"),
    ]


class Migration(migrations.Migration):
    dependencies = [("review", "0005_decide_per_release")]

    operations = [
        *_change_columns("candidate"),
        *_change_columns("decision"),
        *_change_columns("verdict"),
        migrations.AlterField(
            "verdict",
            "ends",
            models.JSONField(help_text="The ILI and lemmas of each of its synsets, as seen."),
        ),
        *_contest("candidate"),
        *_contest("decision"),
    ]

"""backup_at_0001.txt is a real backup of the first schema, unzipped. It must never be remade."""

import io
import json
import re
import shutil
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader

from lexreview.accounts.models import User
from lexreview.backup.layout import MANIFEST
from lexreview.exports.exporting import create_export, export_bytes
from lexreview.exports.models import Export
from lexreview.review import migrations
from lexreview.review.models import Verdict
from lexreview.wordnets.access import find_wordnet
from tests.factories import DOG, SCHOOL, WOLF, judge, open_edges, outcome
from tests.formats.samples import zipped
from tests.upgrade.old_site import table_in

pytestmark = pytest.mark.django_db(transaction=True)

_TEXT = Path(__file__).with_name("backup_at_0001.txt").read_text(encoding="utf-8")
OLD = dict(re.findall(r"==> (\S+)\n(.*?)\n(?===> |\Z)", _TEXT, re.S))

# What releases do: rewrite rows, then change their table, and add to the guarded verdicts.
LATER = {
    "9001_later": """[migrations.RunSQL(
        ["UPDATE review_decision SET wordnet_id = wordnet_id"] * 2, migrations.RunSQL.noop)]""",
    "9002_later": """[
        migrations.AddField(model, "later", models.IntegerField(db_default=7))
        for model in ("decision", "verdict")]""",
}


@pytest.fixture(autouse=True)
def later_migrations(settings, tmp_path, monkeypatch):
    """Beside any real ones, so that this tests something whichever those are."""
    settings.MEDIA_ROOT, settings.DATA = tmp_path / "files", tmp_path
    [leaf] = MigrationLoader(None).graph.leaf_nodes("review")
    package = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "later_migrations")
    previous = leaf
    for name, operations in LATER.items():
        (package / f"{name}.py").write_text(
            "from django.db import migrations, models\n"
            "class Migration(migrations.Migration):\n"
            f"    dependencies = [{previous}]\n"
            f"    operations = {operations}\n"
        )
        previous = "review", name
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"review": package.name}
    yield
    call_command("migrate", *leaf, verbosity=0)


def test_a_backup_of_the_first_schema_restores_whole_and_review_goes_on(tmp_path):
    assert ["review", "0001_initial"] in json.loads(OLD[MANIFEST])["migrations"]
    (tmp_path / "old.zip").write_bytes(zipped(OLD))
    call_command("restore", tmp_path / "old.zip", stdout=io.StringIO())
    call_command("migrate", check_unapplied=True)

    # Its model file is a stand-in, which no checksum bears out.
    given = [(row["id"], row["key"], row["answer"]) for row in table_in(OLD, "review_verdict")]
    assert list(Verdict.objects.order_by("pk").values_list("pk", "key", "answer")) == given
    with connection.cursor() as cursor:
        cursor.execute("SELECT later FROM review_verdict")
        assert cursor.fetchall() == [(7,)] * 4

    arabic, exported = find_wordnet("test-ar"), export_bytes(None, Export.objects.get())
    anew = export_bytes(None, create_export(None, arabic))
    assert anew.partition(b"<LexicalEntry")[2] == exported.partition(b"<LexicalEntry")[2]
    assert open_edges(arabic) & {DOG, SCHOOL, WOLF} == {SCHOOL, WOLF}
    judge(User.objects.get(username="lexicographer"), arabic, WOLF)
    assert outcome(WOLF) == "accepted"
    with pytest.raises(DatabaseError, match="append-only"):
        Verdict.objects.update(note="")

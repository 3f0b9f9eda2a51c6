"""Backups of a damaged site, and restores over one."""

import hashlib
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection
from django.db.models import FileField

from lexreview.backup import writing
from lexreview.backup.layout import kept_models
from lexreview.db.sqlite.damage import database_file
from lexreview.exports.exporting import create_export
from lexreview.exports.models import Export
from lexreview.review.models import Verdict
from lexreview.serving import health, soundness
from lexreview.training.models import Run
from lexreview.wordnets.models import Release
from tests.backup.backups import command, every_row, rewrite
from tests.formats.samples import members_of
from tests.support import ROOT

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("own_storage")]


def stored(name):
    return Path(default_storage.path(str(name)))


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def test_each_damaged_file_is_named_and_the_verdicts_are_saved_under_another_name(
    backup, arabic, tmp_path
):
    extension = {"id": "x", "version": "1", "checksum": hashlib.sha256(b"<x/>").hexdigest()}
    extension["file"] = default_storage.save("originals/x.xml", ContentFile(b"<y/>"))
    Release.objects.filter(wordnet=arabic.reference).update(extensions=[extension])
    original, export = arabic.release.original, create_export(None, arabic).file
    [model] = Run.objects.get().files
    stored(original).unlink()
    cut_short(stored(export))
    stored(model).write_bytes(stored(model).read_bytes().replace(b"run", b"ran"))
    sound = backup.read_bytes()

    with pytest.raises(CommandError) as refusal:
        command("backup", "-o", backup, "--replace")
    said = str(refusal.value)
    assert f"{original}, the file of test-ar 1, is missing" in said
    assert said.count(", is damaged") == 3
    assert all(str(name) in said for name in (export, model, extension["file"]))
    assert backup.read_bytes() == sound

    said = command("restore", tmp_path / "backup-incomplete.zip", "--replace")
    assert (said.count("Still lacking"), Verdict.objects.count()) == (4, 4)
    assert command("backup", "-o", tmp_path / "lost.zip", "--allow-damage").count("Left out") == 4
    assert "Still lacking" not in command("restore", backup, "--replace")


def test_no_stored_file_has_a_column_that_backups_do_not_know():
    fields = (field for model in kept_models() for field in model._meta.fields)
    columns = {(f.model, f.name) for f in fields if isinstance(f, FileField)}
    assert {each for each in columns if each[0] is not Export} == {(Release, "original")}


def test_an_archive_that_does_not_read_back_is_not_kept(arabic, tmp_path):
    write = writing._write

    def on_a_bad_disk(draft, progress):
        contents = write(draft, progress)
        draft.write_bytes(draft.read_bytes()[:200] + bytes(50) + draft.read_bytes()[250:])
        return contents

    with (
        mock.patch.object(writing, "_write", on_a_bad_disk),
        pytest.raises(CommandError, match="did not read back"),
    ):
        command("backup", "-o", tmp_path / "backup.zip")
    assert [*tmp_path.glob("*.zip"), *tmp_path.glob(".*")] == []


def wipe_root_page(path, name):
    with closing(sqlite3.connect(path)) as file:
        [[page]] = file.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [name])
        [[size]] = file.execute("PRAGMA page_size")
    data = bytearray(path.read_bytes())
    data[(page - 1) * size : page * size] = b"\xff" * size
    path.write_bytes(data)


DAMAGE = {
    "garbage": lambda path: path.write_bytes(b"not a database " * 999),
    "cut short": cut_short,
    "a corrupt page": lambda path: wipe_root_page(path, "wordnets_synset"),
}
if connection.vendor == "postgresql":
    DAMAGE = {"a table gone": lambda _: connection.cursor().execute("DROP TABLE review_flag")}


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_database_is_noticed_and_restored_over_and_kept(how, backup, tmp_path):
    then, file = every_row(), database_file()
    connection.close()
    DAMAGE[how](file)
    damaged = file and file.read_bytes()

    with pytest.raises(CommandError, match="database is damaged"):
        command("backup", "-o", tmp_path / "second.zip")
    if file:
        with mock.patch.object(health, "is_sound", soundness.Soundness(patience=60)):
            assert not health.check_health()["database"]
        with pytest.raises(CommandError, match=r"is damaged .* Add --replace"):
            command("restore", backup)
    if how in ("garbage", "a table gone"):
        rewrite(tmp_path / "bad.zip", members_of(backup) | {"tables/review_verdict.jsonl": b""})
        with pytest.raises(CommandError, match=r"bad\.zip"):
            command("restore", tmp_path / "bad.zip", "--replace")

    said = command("restore", backup, "--replace")
    assert every_row() == then
    if file:
        assert [path.read_bytes() for path in tmp_path.glob(f"damaged-*/{file.name}")] == [damaged]
    else:
        schema = said.split("schema ")[1].split()[0]
        with connection.cursor() as cursor:
            assert cursor.execute(f"SELECT count(*) FROM {schema}.review_verdict").fetchone() == (
                4,
            )
            cursor.execute(f"DROP SCHEMA {schema} CASCADE")


def test_no_output_overwrites_what_cannot_be_made_again(backup, arabic, settings, tmp_path):
    settings.DATA = tmp_path / "data"
    settings.DATA.mkdir()
    (settings.DATA / "secret_key").write_text("secret")
    (tmp_path / "link.csv").symlink_to(backup)
    kept = [settings.DATA / "secret_key", stored(arabic.release.original)]
    kept += [settings.DATA / name for name in ("broker.sqlite3-journal", "encodings/a.safetensors")]
    kept += [file, Path(f"{file}-journal")] if (file := database_file()) else []
    for path in [backup, tmp_path / "link.csv", *kept]:
        for words in (["export_lmf", "test-ar"], ["export_verdicts"], ["export_candidates"]):
            with pytest.raises(CommandError, match="no command overwrites"):
                command(*words, "-o", path)
    for path in kept:
        with pytest.raises(CommandError, match="no command overwrites"):
            command("backup", "--replace", "-o", path)
    for _ in range(2):
        command("backup", "--replace", "-o", settings.DATA / "nightly.zip")
        command("export_verdicts", "-o", tmp_path / "verdicts.csv")
        command("export_lmf", "test-ar", "-o", settings.DATA / "nightly.xml")


_WRITING = """
import sys, time
from pathlib import Path
import django; django.setup()
from lexreview.management.base import LexReviewCommand
from lexreview.management.files import output_file

class Command(LexReviewCommand):
    def prepare(self, options): pass
    def handle(self, **options):
        with output_file(Path(sys.argv[1])):
            print("writing", flush=True)
            time.sleep(60)

Command().run_from_argv(["lexreview", "write"])
"""


@pytest.mark.database_free
def test_sigterm_leaves_no_draft(machine, tmp_path):
    site, folder = machine(DJANGO_SETTINGS_MODULE="lexreview.settings"), tmp_path / "out"
    folder.mkdir()
    line = [site.program[0], "-c", _WRITING, folder / "file"]
    with subprocess.Popen(line, env=site.environment, cwd=ROOT, stdout=subprocess.PIPE) as child:
        assert (child.stdout.readline(), len(list(folder.iterdir()))) == (b"writing\n", 1)
        child.terminate()
    assert (child.returncode, list(folder.iterdir())) == (128 + signal.SIGTERM, [])

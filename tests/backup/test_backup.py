import json
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import DatabaseError, OperationalError, connection

from lexreview.backup.writing import write_backup
from lexreview.exports.exporting import create_export, export_bytes
from lexreview.review.models import Verdict
from lexreview.training.modelfiles import delete_model
from tests.backup.backups import command, every_row, rewrite
from tests.factories import DOG, DOOR, SCHOOL, WOLF, judge, outcome
from tests.formats.samples import members_of
from tests.training.staged import finished_run

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("own_storage")]


def test_a_site_moves_to_postgresql_and_to_sqlite_with_the_same_rows_and_export(
    backup, arabic, machine, postgres_url, tmp_path
):
    def verdict_rows(path):
        return list(map(json.loads, members_of(path)["tables/review_verdict.jsonl"].splitlines()))

    on_postgres, on_sqlite = machine(DATABASE_URL=postgres_url), machine()
    assert "verdicts: 4" in on_postgres.command("restore", backup).stdout
    on_postgres.command("backup", "-o", tmp_path / "again.zip")
    on_sqlite.command("restore", tmp_path / "again.zip")
    on_sqlite.command("export_lmf", "test-ar", "-o", tmp_path / "export.xml")
    assert verdict_rows(tmp_path / "again.zip") == verdict_rows(backup)
    assert (tmp_path / "export.xml").read_bytes() == export_bytes(None, create_export(None, arabic))


def test_restoring_over_data_must_be_asked_for_and_keeps_a_backup_of_it(
    backup, arabic, lexicographer, tmp_path
):
    then = every_row()
    judge(lexicographer, arabic, SCHOOL)
    with pytest.raises(CommandError, match="database is not empty"):
        command("restore", backup)
    assert outcome(SCHOOL) == "accepted"

    command("restore", backup, "--replace")
    assert every_row() == then
    assert (
        b"ar-school" in members_of(next(tmp_path.glob("replaced-*")))["tables/review_verdict.jsonl"]
    )
    judge(lexicographer, arabic, WOLF)
    with pytest.raises(DatabaseError, match="append-only"):
        Verdict.objects.update(note="")


def test_a_backup_that_fails_halfway_in_leaves_the_site_as_it_was(backup):
    before, contents = every_row(), members_of(backup)
    header, _, *rest = contents["tables/review_verdict.jsonl"].splitlines(keepends=True)
    rewrite(backup, contents | {"tables/review_verdict.jsonl": b"".join([header, *rest])})
    with pytest.raises(CommandError, match=r"backup\.zip: .* review_verdict lacks rows"):
        command("restore", backup, "--replace")
    assert every_row() == before


def test_what_is_no_usable_backup_is_refused_with_the_cause(backup):
    whole, contents = backup.read_bytes(), members_of(backup)
    later = json.loads(contents["manifest.json"]) | {"lexreview": "9.0"}
    later["migrations"].append(["review", "9999_later"])
    faults = [
        (lambda: backup.write_bytes(whole[: len(whole) // 2]), "damaged"),
        (lambda: rewrite(backup, {"notes.txt": b""}), "not a LexReview backup"),
        (lambda: rewrite(backup, contents | {"files/../outside": b""}), "path traversal"),
        (lambda: rewrite(backup, {"manifest.json": json.dumps(later)}), "needs LexReview 9.0"),
        (backup.unlink, "No such file"),
    ]
    for spoil, cause in faults:
        spoil()
        with pytest.raises(CommandError, match=cause):
            command("restore", backup, "--replace")


def test_no_backup_is_overwritten_unasked_or_open_to_others(backup):
    with pytest.raises(CommandError, match="exists already"):
        command("backup", "-o", backup)
    assert backup.stat().st_mode & 0o077 == 0


def test_verdicts_go_on_during_a_backup_which_holds_one_moment(arabic, lexicographer, tmp_path):
    waiting = [DOG, WOLF]

    def give(edge):
        judge(lexicographer, arabic, edge)
        connection.close()

    def meanwhile(stage, share):
        if waiting and stage.startswith("Copying"):
            reviewer = threading.Thread(target=give, args=[waiting.pop()])
            reviewer.start()
            reviewer.join()

    judge(lexicographer, arabic, DOOR)
    rows = write_backup(tmp_path / "backup.zip", meanwhile).rows
    assert (rows["review_verdict"], rows["review_decision"], Verdict.objects.count()) == (1, 1, 3)


@pytest.mark.parametrize("when", ["Checking the files", "Copying the files"])
def test_files_pruned_during_a_backup_are_no_damage(arabic, tmp_path, when):
    run, upload = finished_run(), default_storage.save("uploads/a", ContentFile(b"soon gone"))

    def prune():
        delete_model(run)
        default_storage.delete(upload)
        connection.close()

    def meanwhile(stage, share):
        if stage == when and run.files:
            with ThreadPoolExecutor() as pool:
                pool.submit(prune).result()

    written = write_backup(tmp_path / "backup.zip", meanwhile)
    assert (written.path.name, written.damaged_files) == ("backup.zip", {})
    assert not any(b"runs/" in member for member in members_of(written.path).values())


def test_a_site_whose_disk_is_full_can_be_backed_up(arabic, tmp_path):
    full = OperationalError("database or disk is full")
    with mock.patch("lexreview.backup.writing.audit", side_effect=full):
        assert "wordnets: 2" in command("backup", "-o", tmp_path / "backup.zip")

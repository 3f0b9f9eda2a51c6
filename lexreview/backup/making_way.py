"""Keeping what a restore replaces: as a backup or, if it is damaged, as it lies."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from lexreview.accounts.models import User
from lexreview.backup.writing import Unreadable, write_backup
from lexreview.db.sqlite.base import error_code
from lexreview.db.sqlite.damage import damage_in, database_file
from lexreview.errors import Refusal
from lexreview.formats.records import one_line
from lexreview.wordnets.models import Wordnet
from ntnmodel.records import Progress


@contextmanager
def making_way(files: list[str], replace: bool, progress: Progress) -> Iterator[str]:
    """Yields where it is kept, if there was anything. `files` are about to be written."""
    stamp = f"{timezone.now():%Y%m%d-%H%M%S-%f}"
    overwritten = [name for name in files if default_storage.exists(name)]
    try:
        kept = _back_up(settings.DATA / f"replaced-{stamp}.zip", overwritten, replace, progress)
    except Unreadable as damage:
        if not replace:
            raise Refusal(f"{damage} Add --replace, which first sets it aside.") from damage
    else:
        yield kept
        return
    folder = settings.DATA / f"damaged-{stamp}"
    for name in overwritten:
        (folder / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(default_storage.path(name), folder / "files" / name)
    if database := database_file():
        with _file_aside(database, folder):
            yield str(folder)
    else:
        schema = f"damaged_{stamp.replace('-', '_')}"
        with _tables_aside(schema):
            yield f"the database's schema {schema}" + (f" and in {folder}" if overwritten else "")


def _back_up(path: Path, overwritten: list[str], replace: bool, progress: Progress) -> str:
    has_rows = _has_rows(progress)
    if not (has_rows or overwritten):
        return ""
    if not replace:
        raise Refusal(
            f"The {'database' if has_rows else 'file storage'} is not empty. Restore into an "
            "empty one, or add --replace, which first makes a backup of what is there."
        )
    call_command("migrate", verbosity=0, skip_checks=True)
    return str(write_backup(path, progress, allow_damage=True).path)


def _has_rows(progress: Progress) -> bool:
    progress("Checking the database", 0)
    database = database_file()
    if database and database.exists() and (damage := damage_in(database)):
        raise Unreadable(damage)
    try:
        if not own_tables():
            return False
        call_command("migrate", verbosity=0, skip_checks=True)
        return User.objects.exists() or Wordnet.objects.exists()
    except DatabaseError as error:
        if error_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL):
            raise
        raise Unreadable(one_line(str(error))) from error


def own_tables() -> list[str]:
    introspection = connection.introspection
    known = {*introspection.django_table_names(), MigrationRecorder.Migration._meta.db_table}
    return [table for table in introspection.table_names() if table in known]


@contextmanager
def _file_aside(database: Path, folder: Path) -> Iterator[None]:
    """With its log, which may hold the latest verdicts. All is put back if the restore fails."""
    parts = [Path(f"{database}{ending}") for ending in ("", "-wal", "-shm")]
    connection.close()
    folder.mkdir(mode=0o700, exist_ok=True)
    for part in filter(Path.exists, parts):
        shutil.move(part, folder)
    try:
        yield
    except BaseException:
        connection.close()
        for part in parts:
            part.unlink(missing_ok=True)
            if (folder / part.name).exists():
                shutil.move(folder / part.name, part)
        with suppress(OSError):
            folder.rmdir()
        raise


@contextmanager
def _tables_aside(schema: str) -> Iterator[None]:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"CREATE SCHEMA {schema}")
        for table in own_tables():
            cursor.execute(f"ALTER TABLE {connection.ops.quote_name(table)} SET SCHEMA {schema}")
        yield

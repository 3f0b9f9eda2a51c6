"""Restoring a backup, in one transaction: a failure leaves the database as it was."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, ProgrammingError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import CharField, Field, IntegerField, Model, TextField
from django.utils import timezone

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.backup import layout
from lexreview.backup.writing import write_backup
from lexreview.bulk import insert_rows
from lexreview.errors import Refusal
from lexreview.formats import containers
from lexreview.formats.records import one_line
from lexreview.serving.health import silent_parts
from lexreview.serving.models import Part
from lexreview.wordnets.models import Wordnet
from ntnmodel.records import Progress

Migration = tuple[str, str]

_DAMAGE = (
    *(*containers.DAMAGE, KeyError, TypeError, AttributeError),
    *(ValidationError, SuspiciousFileOperation, DataError, IntegrityError, ProgrammingError),
)


def restore_backup(
    path: Path, progress: Progress, *, replace: bool = False
) -> tuple[dict[str, int], Path | None]:
    """The rows restored by table, and the backup that was made of what they replaced."""
    try:
        with ZipFile(path) as archive:
            progress("Checking the backup", 0)
            manifest = _read_manifest(path, archive)
            migrations = _known_migrations(path, manifest)
            files = _files_to_write(archive)
            replaced = _make_way(files, replace, progress)
            with _as_one_change():
                models = _remake_tables(migrations)
                _load_tables(archive, models, manifest["rows"], progress)
                _migrate_forward()
                audit(None, "restore", path.name, f"made at {manifest['created_at']}")
                _write_files(archive, files, progress)
    except _DAMAGE as error:
        raise Refusal(
            one_line(f"{path}: not a LexReview backup, or a damaged one: {error}")
        ) from error
    return manifest["rows"], replaced


def _read_manifest(path: Path, archive: ZipFile) -> dict[str, Any]:
    manifest = json.loads(archive.read(layout.MANIFEST))
    if manifest["format"] != layout.FORMAT:
        raise _too_new(path, manifest)
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} fails its checksum")
    return manifest


def _known_migrations(path: Path, manifest: dict[str, Any]) -> list[Migration]:
    applied = [(app, name) for app, name in manifest["migrations"] if app in layout.kept_apps()]
    if not set(applied) <= MigrationLoader(None).graph.nodes.keys():
        raise _too_new(path, manifest)
    return applied


def _too_new(path: Path, manifest: dict[str, Any]) -> Refusal:
    return Refusal(one_line(f"{path}: it needs LexReview {manifest['lexreview']} or later."))


def _files_to_write(archive: ZipFile) -> list[str]:
    """Not those that are there already, as when only the database moves."""
    members = [name for name in archive.namelist() if name.startswith(layout.FILES)]
    names = [name.removeprefix(layout.FILES) for name in members if not name.endswith("/")]
    for name in names:
        validate_file_name(name, allow_relative_path=True)
    return [name for name in names if not _is_stored(archive, name)]


def _is_stored(archive: ZipFile, name: str) -> bool:
    if not default_storage.exists(name):
        return False
    with default_storage.open(name) as stored, archive.open(layout.FILES + name) as member:
        copies: tuple[Any, ...] = stored.file, member
        return len({hashlib.file_digest(copy, "sha256").digest() for copy in copies}) == 1


def _make_way(files: list[str], replace: bool, progress: Progress) -> Path | None:
    if len(silent_parts()) < len(Part):
        raise Refusal("LexReview is running on this database. Stop it, then restore.")
    has_rows = User.objects.exists() or Wordnet.objects.exists()
    if not (has_rows or any(map(default_storage.exists, files))):
        return None
    if not replace:
        raise Refusal(
            f"The {'database' if has_rows else 'file storage'} is not empty. Restore into an "
            "empty one, or add --replace, which first makes a backup of what is there."
        )
    replaced = settings.DATA / f"replaced-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    write_backup(replaced, progress)
    return replaced


@contextmanager
def _as_one_change() -> Iterator[None]:
    # SQLite changes a schema inside a transaction only if its keys were unchecked before it.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def _remake_tables(migrations: list[Migration]) -> list[type[Model]]:
    """Empty tables as the backup's release had them, and the models that fit those."""
    tables = connection.introspection.django_table_names(only_existing=True)
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in [*tables, MigrationRecorder.Migration._meta.db_table]:
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} {cascade}")
    executor = MigrationExecutor(connection)
    return list(layout.kept_models(executor.migrate(migrations).apps))


def _load_tables(
    archive: ZipFile, models: list[type[Model]], counts: dict[str, int], progress: Progress
) -> None:
    if left_over := counts.keys() - {model._meta.db_table for model in models}:
        raise ValueError(f"its migrations make no table {min(left_over)}")
    # On PostgreSQL this also defers them again, after migrations that made some immediate.
    connection.check_constraints()
    done = 0
    for model in models:
        progress("Restoring the database", done / (sum(counts.values()) or 1))
        with archive.open(layout.table_member(model)) as member:
            names = json.loads(member.readline())
            readers = [_reader(layout.columns_of(model)[name]) for name in names]
            rows = (
                [read(value) for read, value in zip(readers, json.loads(line), strict=True)]
                for line in member
            )
            insert_rows(model, names, rows)
        table = model._meta.db_table
        if model._base_manager.count() != counts[table]:
            raise ValueError(f"{table} lacks rows")
        done += counts[table]
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _reader(field: "Field[Any, Any]") -> Callable[[Any], Any]:
    """From a JSON value to the database's."""
    if field.is_relation or isinstance(field, CharField | TextField | IntegerField):
        return lambda value: value
    database = transaction.get_connection()  # Not the proxy, which is looked up at each use.
    return lambda value: field.get_db_prep_save(field.to_python(value), database)


def _migrate_forward() -> None:
    def after_each(action: str, *_: Any) -> None:
        # With no commit between two, PostgreSQL will not alter a table whose checks still wait.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, after_each)
    executor.migrate(executor.loader.graph.leaf_nodes())
    call_command("migrate", verbosity=0, skip_checks=True)  # Its signals add the triggers.


def _write_files(archive: ZipFile, names: list[str], progress: Progress) -> None:
    for done, name in enumerate(names):
        progress("Restoring the files", done / len(names))
        default_storage.delete(name)
        with archive.open(layout.FILES + name) as member:
            default_storage.save(name, File(member))

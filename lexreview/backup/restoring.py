"""Restoring a backup, in one transaction: a failure leaves the database as it was."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, ProgrammingError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import CharField, Field, IntegerField, Model, TextField

from lexreview.accounts.audit import audit
from lexreview.backup import layout
from lexreview.backup.making_way import making_way, own_tables
from lexreview.backup.named_files import damaged_files, named_files
from lexreview.db import presence
from lexreview.db.bulk import insert_rows
from lexreview.errors import Refusal
from lexreview.formats.encoding import containers
from lexreview.formats.records import one_line
from ntnmodel.records import Progress

Migration = tuple[str, str]

_DAMAGE = (
    *(*containers.DAMAGE, KeyError, TypeError, AttributeError),
    *(ValidationError, SuspiciousFileOperation, DataError, IntegrityError, ProgrammingError),
)


class Restored(NamedTuple):
    rows: dict[str, int]
    kept_in: str
    """Where what it replaced is now, if there was anything."""
    damaged_files: dict[str, str]


def restore_backup(path: Path, progress: Progress, *, replace: bool = False) -> Restored:
    with presence.alone(), ExitStack() as stack:
        with _blaming(path):
            archive = stack.enter_context(ZipFile(path))
            progress("Checking the backup", 0)
            manifest = _read_manifest(path, archive)
            migrations = _known_migrations(path, manifest)
            files = _files_to_write(archive)
        with making_way(files, replace, progress) as kept_in, _blaming(path), _as_one_change():
            models = _remake_tables(migrations)
            _load_tables(archive, models, manifest["rows"], progress)
            _migrate_forward()
            audit(None, "restore", path.name, f"made at {manifest['created_at']}")
            _write_files(archive, files, progress)
            damaged = damaged_files(named_files().values(), progress)
    return Restored(manifest["rows"], kept_in, damaged)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Refusal(
            one_line(f"{path}: not a LexReview backup, or a damaged one: {error}")
        ) from error


def _read_manifest(path: Path, archive: ZipFile) -> dict[str, Any]:
    manifest = json.loads(archive.read(layout.MANIFEST))
    if manifest["format"] != layout.FORMAT:
        raise _too_new(path, manifest)
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} fails its checksum")
    return manifest


def _known_migrations(path: Path, manifest: dict[str, Any]) -> list[Migration]:
    """The last ones only: Django would go back to a target that another has already applied."""
    applied = {(app, name) for app, name in manifest["migrations"] if app in layout.kept_apps()}
    graph = MigrationLoader(None).graph
    if not applied <= graph.nodes.keys():
        raise _too_new(path, manifest)
    earlier = {before for each in applied for before in graph.forwards_plan(each)[:-1]}
    return sorted(applied - earlier)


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


@contextmanager
def _as_one_change() -> Iterator[None]:
    # SQLite changes a schema inside a transaction only if its keys were unchecked before it.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def _remake_tables(migrations: list[Migration]) -> list[type[Model]]:
    """Empty tables as the backup's release had them, and the models that fit those."""
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in own_tables():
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
        with archive.open(layout.table_member(model._meta.db_table)) as member:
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

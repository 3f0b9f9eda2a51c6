"""Making a backup while people review."""

import base64
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone

from lexreview import __version__
from lexreview.accounts.audit import audit
from lexreview.backup.layout import FILES, FORMAT, MANIFEST, columns_of, kept_models, table_member
from lexreview.errors import Refusal
from lexreview.jobs.context import despite_outage
from lexreview.storage import replacing
from ntnmodel.records import Progress

TRIES = 3
_BEGIN = {
    # Not `atomic`, which here takes the write lock and would make every verdict wait.
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


def write_backup(path: Path, progress: Progress, *, replace: bool = False) -> dict[str, int]:
    """Write one moment of the site, and count its rows by table. It appears whole or not at all."""
    if path.is_dir() or not path.parent.is_dir():
        raise Refusal(f"{path}: name a file in a folder that exists.")
    if path.exists() and not replace:
        raise Refusal(f"{path}: it exists already. Choose another name, or add --replace.")
    with replacing(path, mode=0o600) as file:  # It holds the passwords' hashes.
        counts = _write_until_whole(file, progress)
    with despite_outage():  # A site whose disk is full can still be saved to another.
        audit(None, "backup", path.name)
    return counts


def _write_until_whole(file: IO[bytes], progress: Progress) -> dict[str, int]:
    for _ in range(TRIES - 1):
        try:
            return _write(file, progress)
        except FileNotFoundError:  # It was pruned meanwhile, and that moment's rows may name it.
            file.seek(0)
            file.truncate()
    return _write(file, progress)


def _write(file: IO[bytes], progress: Progress) -> dict[str, int]:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, _one_moment():
        # The first read fixes the moment. A row is written after its file, so files come next.
        migrations = sorted(MigrationRecorder(connection).applied_migrations())
        names = list(stored_files())
        for done, name in enumerate(names):
            progress("Copying the files", done / len(names))
            with default_storage.open(name) as stored, _member(archive, FILES + name) as copy:
                shutil.copyfileobj(stored, copy)
        counts: dict[str, int] = {}
        models = list(kept_models())
        for done, model in enumerate(models):
            progress("Copying the database", done / len(models))
            counts[model._meta.db_table] = _write_table(archive, model)
        manifest = {
            "format": FORMAT,
            "lexreview": __version__,
            "created_at": timezone.now().isoformat(),
            "migrations": migrations,
            "rows": counts,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return counts


@contextmanager
def _one_moment() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def stored_files(folder: str = "") -> Iterator[str]:
    if folder or default_storage.exists(""):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in sorted(files))
        for name in sorted(folders):
            yield from stored_files(f"{folder}{name}/")


def _member(archive: ZipFile, name: str) -> IO[bytes]:
    return archive.open(name, "w", force_zip64=True)


def _write_table(archive: ZipFile, model: type[Model]) -> int:
    columns = columns_of(model)
    rows = model._base_manager.order_by("pk").values_list(*(f.attname for f in columns.values()))
    count = 0
    with _member(archive, table_member(model)) as member:
        member.write(_line(list(columns)))
        for row in rows.iterator():
            member.write(_line(row))
            count += 1
    return count


def _as_text(value: Any) -> str:
    """As each field's `to_python` reads it. Django's own encoder would drop microseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode


def _line(values: Any) -> bytes:
    return (_encode(values) + "\n").encode()

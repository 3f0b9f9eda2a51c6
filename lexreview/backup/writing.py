"""Making a backup while people review."""

import base64
import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.storage import default_storage
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone

from lexreview import __version__
from lexreview.accounts.audit import audit
from lexreview.backup import layout
from lexreview.backup.named_files import Named, damaged_files, named_files
from lexreview.db.sqlite.damage import damage_in, database_file
from lexreview.errors import Refusal
from lexreview.formats.encoding import containers
from lexreview.formats.records import one_line
from lexreview.host.storage import draft_beside, put_in_place
from lexreview.jobs.context import despite_outage
from ntnmodel.records import Progress

TRIES = 3
_BEGIN = {
    # Not `atomic`, which here takes the write lock and would make every verdict wait.
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


class Unreadable(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The database is damaged ({cause}).")


class Written(NamedTuple):
    path: Path
    rows: dict[str, int]
    damaged_files: dict[str, str]
    """Those that are left out, each with a sentence."""
    database_damage: str


def write_backup(
    path: Path, progress: Progress, *, replace: bool = False, allow_damage: bool = False
) -> Written:
    """Write one moment of the site, checked. It appears whole or not at all.

    Where something is damaged, the rest is still saved, but under another name: it must neither
    pass for a sound backup nor replace one. `allow_damage` takes damaged files for lost.
    """
    if path.is_dir() or not path.parent.is_dir():
        raise Refusal(f"{path}: name a file in a folder that exists.")
    if path.exists() and not replace:
        raise Refusal(f"{path}: it exists already. Choose another name, or add --replace.")
    progress("Checking the database", 0)
    database = database_file()
    database_damage = damage_in(database) if database else ""
    with draft_beside(path, mode=0o600) as draft:  # It holds the passwords' hashes.
        try:
            rows, files, damaged = _write_until_whole(draft, progress)
        except (DatabaseError, ValueError) as error:  # The latter: a value not of its type.
            if not connection.is_usable():
                raise
            raise Unreadable(one_line(str(error))) from error
        progress("Reading the backup back", 0)
        _read_back(path, draft, rows, files)
        if database_damage or (damaged and not allow_damage):
            path = _name_for_incomplete(path, replace)
        put_in_place(draft, path)
    if not database_damage:
        with despite_outage():  # A site whose disk is full can still be saved to another.
            audit(None, "backup", path.name)
    return Written(path, rows, damaged, database_damage)


def _name_for_incomplete(path: Path, replace: bool) -> Path:
    endings = chain([""], (f"-{number}" for number in count(2)))
    paths = (path.with_stem(f"{path.stem}-incomplete{ending}") for ending in endings)
    return next(each for each in paths if not each.exists() or (replace and layout.is_backup(each)))


class _Contents(NamedTuple):
    rows: dict[str, int]
    files: list[Named]
    damaged: dict[str, str]


def _write_until_whole(draft: Path, progress: Progress) -> _Contents:
    """A file that was pruned meanwhile is no damage, but that moment's rows name it."""
    for _ in range(TRIES):
        contents = _write(draft, progress)
        if contents.damaged.keys() <= named_files().keys():
            break
    return contents


def _write(draft: Path, progress: Progress) -> _Contents:
    with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive, _one_moment():
        # The first read fixes the moment. A row is written after its file, so files come next.
        migrations = sorted(MigrationRecorder(connection).applied_migrations())
        named = named_files()
        damaged = damaged_files(named.values(), progress)
        gone = _copy_files(archive, sorted({*_stored_files(), *named} - damaged.keys()), progress)
        damaged |= damaged_files([named[name] for name in gone if name in named], progress)
        counts: dict[str, int] = {}
        models = list(layout.kept_models())
        for done, model in enumerate(models):
            progress("Copying the database", done / len(models))
            counts[model._meta.db_table] = _write_table(archive, model)
        manifest = {
            "format": layout.FORMAT,
            "lexreview": __version__,
            "created_at": timezone.now().isoformat(),
            "migrations": migrations,
            "rows": counts,
            "left_out": sorted(damaged),
        }
        archive.writestr(layout.MANIFEST, json.dumps(manifest, indent=1))
    return _Contents(counts, [named[name] for name in named.keys() - damaged.keys()], damaged)


def _copy_files(archive: ZipFile, names: list[str], progress: Progress) -> list[str]:
    """Returns those that have gone, as uploads and pruned files do."""
    gone = []
    for done, name in enumerate(names):
        progress("Copying the files", done / len(names))
        try:
            with default_storage.open(name) as file, _member(archive, layout.FILES + name) as copy:
                shutil.copyfileobj(file, copy)
        except FileNotFoundError:
            gone.append(name)
    return gone


def _read_back(path: Path, draft: Path, rows: dict[str, int], files: list[Named]) -> None:
    try:
        with ZipFile(draft) as archive:
            # Reading a member to its end checks it against the zip's own checksum.
            read = {name: _digest_and_lines(archive, name) for name in archive.namelist()}
        for file in files:
            if file.checksum not in (None, read[layout.FILES + file.name][0]):
                raise ValueError(f"{file.name} differs")
        for table, number in rows.items():
            if read[layout.table_member(table)][1] != 1 + number:
                raise ValueError(f"{table} lacks rows")
    except (*containers.DAMAGE, KeyError, ValueError) as error:
        raise Refusal(f"{path}: not written, since it did not read back: {error}") from error


def _digest_and_lines(archive: ZipFile, name: str) -> tuple[str, int]:
    digest, lines = hashlib.sha256(), 0
    with archive.open(name) as member:
        while block := member.read(2**20):
            digest.update(block)
            lines += block.count(b"\n")
    return digest.hexdigest(), lines


@contextmanager
def _one_moment() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _stored_files(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in sorted(files))
        for name in sorted(folders):
            yield from _stored_files(f"{folder}{name}/")


def _member(archive: ZipFile, name: str) -> IO[bytes]:
    return archive.open(name, "w", force_zip64=True)


def _write_table(archive: ZipFile, model: type[Model]) -> int:
    columns = layout.columns_of(model)
    rows = model._base_manager.order_by("pk").values_list(*(f.attname for f in columns.values()))
    written = 0
    with _member(archive, layout.table_member(model._meta.db_table)) as member:
        member.write(_line(list(columns)))
        for row in rows.iterator():
            member.write(_line(row))
            written += 1
    return written


def _as_text(value: Any) -> str:
    """As each field's `to_python` reads it. Django's own encoder would drop microseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode


def _line(values: Any) -> bytes:
    return (_encode(values) + "\n").encode()

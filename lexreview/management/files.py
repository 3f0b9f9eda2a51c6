"""What the commands that read and write files share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.conf import settings

from lexreview.backup.layout import is_backup
from lexreview.db.sqlite.damage import database_file
from lexreview.errors import Refusal
from lexreview.host.storage import replacing


def check_output(path: Path, *, is_for_backup: bool = False) -> None:
    """Refuse a name under which a command's output would destroy what cannot be made again."""
    if path.exists() and not path.is_file():
        return
    if kept := _kept_at(path.resolve(), is_for_backup):
        raise Refusal(f"{path}: {kept}, which no command overwrites. Choose another name.")


def _kept_at(path: Path, is_for_backup: bool) -> str:
    if path.is_relative_to(settings.MEDIA_ROOT):
        return "that is among the stored files"
    if is_backup(path):
        return "" if is_for_backup else "that is a backup"
    if (database := database_file()) and _belongs_to(path, database):
        return "that is the database"
    if path.is_relative_to(settings.DATA) and (
        path.exists() or _belongs_to(path, settings.EMBEDDED_BROKER)
    ):
        return "that is a file of the data folder"
    return ""


def _belongs_to(path: Path, database: Path) -> bool:
    """Its journals come and go, so their names are taken even while they are not there."""
    return path == database or str(path).startswith(f"{database}-")


@contextmanager
def output_file(path: Path) -> Iterator[IO[bytes]]:
    """For what `-o` names. A file appears whole or not at all."""
    check_output(path)
    is_pipe_or_terminal = path.exists() and not path.is_file()
    with path.open("wb") if is_pipe_or_terminal else replacing(path) as file:
        yield file


def write_file(path: Path, data: bytes) -> None:
    with output_file(path) as file:
        file.write(data)

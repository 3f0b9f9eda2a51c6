"""What the commands that read and write files share."""

from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import IO

from django.conf import settings

from lexreview.backup.layout import is_backup
from lexreview.db.sqlite.damage import database_file
from lexreview.errors import Refusal
from lexreview.host.storage import draft_beside, put_in_place

# Users keep their own files in the data folder too: in Docker it is the working directory.
_OWN_IN_DATA_FOLDER = (
    *("secret_key", "address", "*.lock", "lexreview.sqlite3*", "broker.sqlite3*"),
    *("jobs", "encodings", "vectors", "nltk_data", "huggingface", "damaged-[0-9]*"),
)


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
    # Its journals come and go, so their names are taken even while they are not there.
    if (database := database_file()) and f"{path}-".startswith(f"{database}-"):
        return "that is the database"
    if settings.DATA in path.parents:
        name = path.relative_to(settings.DATA).parts[0]
        if any(fnmatch(name, pattern) for pattern in _OWN_IN_DATA_FOLDER):
            return "that is one of the site's own files"
    return ""


@contextmanager
def output_file(path: Path) -> Iterator[IO[bytes]]:
    """For what `-o` names. A file appears whole or not at all."""
    check_output(path)
    if path.exists() and not path.is_file():  # A pipe or a terminal.
        with path.open("wb") as file:
            yield file
        return
    with draft_beside(path) as draft:
        with draft.open("wb") as file:
            yield file
        put_in_place(draft, path)

"""The stored files that rows name, and whether each is what its row says."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from django.core.files.storage import default_storage
from django.db.models import FileField

from lexreview.exports.models import Export
from lexreview.training.models import Run
from lexreview.wordnets.models import Release
from ntnmodel.records import Progress


class Named(NamedTuple):
    name: str
    checksum: str | None
    """SHA-256. A model's files hold checksums of their own."""
    role: str
    remedy: str


def named_files() -> dict[str, Named]:
    files = []
    remedy = "Copy it from an earlier backup, or import the same file again."
    releases = Release.objects.filter(is_pruned=False).order_by("pk")
    for key, version, name, checksum, extensions in releases.values_list(
        "wordnet__key", "version", "original", "original_checksum", "extensions"
    ):
        files.append(Named(name, checksum, f"the file of {key} {version}", remedy))
        role = f"an extension of {key} {version}"
        files += [Named(each["file"], each["checksum"], role, remedy) for each in extensions]

    remedy = "Copy it from an earlier backup, or delete that export."
    for field in (f for f in Export._meta.fields if isinstance(f, FileField)):
        columns = field.name, field.name.replace("file", "checksum")
        for key, pk, name, checksum in Export.objects.values_list("wordnet__key", "pk", *columns):
            files.append(Named(name, checksum, f"export {pk} of {key}", remedy))

    remedy = "Copy it from an earlier backup; or do without, since a run then trains anew."
    for pk, names in Run.objects.values_list("pk", "files"):
        files += [Named(name, None, f"the model of run {pk}", remedy) for name in names]
    return {file.name: file for file in files if file.name}


def damaged_files(files: Iterable[Named], progress: Progress) -> dict[str, str]:
    """A sentence for each, by its name."""
    files, damaged = list(files), {}
    for done, file in enumerate(files):
        progress("Checking the files", done / len(files))
        if fault := _fault(file):
            damaged[file.name] = f"{file.name}, {file.role}, {fault}. {file.remedy}"
    return damaged


def _fault(file: Named) -> str:
    path = Path(default_storage.path(file.name))
    try:
        with path.open("rb") as stored:
            checksum = hashlib.file_digest(stored, "sha256").hexdigest()
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    is_whole = _is_whole_model(path) if file.checksum is None else checksum == file.checksum
    return "" if is_whole else "is damaged"


def _is_whole_model(path: Path) -> bool:
    from ntnmodel.arrays import tensorfiles  # It imports numpy, which other commands are spared.

    try:
        tensorfiles.read(path)
    except tensorfiles.UnreadableError:
        return False
    return True

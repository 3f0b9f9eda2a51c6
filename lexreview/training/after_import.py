"""Imports as jobs. Those that a worker does are followed by a run on the new wordnets."""

import shutil
import uuid
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.formats.containers import check_size
from lexreview.formats.reading import naming
from lexreview.jobs.context import JobContext
from lexreview.jobs.control import create_job
from lexreview.jobs.models import ACTIVE, Job, Queue
from lexreview.review.releases import Imported, import_files
from lexreview.training.runs import start_run
from lexreview.wordnets.catalogue import download, find_published
from lexreview.wordnets.models import Wordnet

KIND = "import"
_UPLOADS = "uploads"


def start_upload(user: User, uploads: list[UploadedFile]) -> Job:
    """Keep the files where any worker finds them, and queue their import as one."""
    require_admin(user)
    for upload in uploads:
        with naming(upload.name or ""):
            check_size(upload.size or 0)
    _delete_left_uploads()
    files = [(default_storage.save(f"{_UPLOADS}/{uuid.uuid4()}", u), u.name) for u in uploads]
    return create_job(user, KIND, import_uploads, {"files": files})


def start_fetch(user: User, specifier: str) -> Job:
    require_admin(user)
    return create_job(user, KIND, fetch, {"specifiers": [find_published(specifier).specifier]})


def import_paths(context: JobContext, paths: list[str]) -> Imported:
    return _import(context, [(Path(path), path) for path in paths])


def import_uploads(context: JobContext, files: list[tuple[str, str]]) -> Imported:
    with TemporaryDirectory(prefix="lexreview-import-") as scratch:
        local = [(Path(scratch, str(number)), name) for number, (_, name) in enumerate(files)]
        for (stored, _), (path, _) in zip(files, local, strict=True):
            with default_storage.open(stored) as upload, path.open("wb") as copy:
                shutil.copyfileobj(upload, copy)
        return _import(context, local)


def fetch(context: JobContext, specifiers: list[str]) -> Imported:
    entries = [find_published(specifier) for specifier in specifiers]
    with TemporaryDirectory(prefix="lexreview-import-") as scratch:
        local = [(Path(scratch, str(n)), entry.specifier) for n, entry in enumerate(entries)]
        for entry, (path, _) in zip(entries, local, strict=True):
            download(entry, path, context.progress)
        return _import(context, local)


def _import(context: JobContext, files: list[tuple[Path, str]]) -> Imported:
    user = context.job.user
    imported = import_files(user, files, context)
    is_command = context.job.queue == Queue.FOREGROUND
    if imported["releases"] and not is_command and Wordnet.objects.reviewed().exists():
        with suppress(Refusal):  # A run under way takes the new wordnets in.
            start_run(user)
    return imported


def _delete_left_uploads() -> None:
    """An upload must outlive its job, which may be tried again, so the next upload clears it."""
    ended = Job.objects.filter(kind=KIND, arguments__has_key="files").exclude(state__in=ACTIVE)
    for arguments in ended.values_list("arguments", flat=True):
        for stored, _ in arguments["files"]:
            default_storage.delete(stored)

"""Imports as jobs. Those that a worker does are followed by a run on the new wordnets."""

import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.formats.encoding.containers import check_size
from lexreview.formats.reading.any_file import naming
from lexreview.imports import going_back
from lexreview.imports.importing import Imported, import_files
from lexreview.imports.planning.destinations import check_key
from lexreview.imports.planning.surprises import Surprise, Unconfirmed
from lexreview.imports.sources.catalogue import download, find_published
from lexreview.jobs.context import JobContext
from lexreview.jobs.control import create_job
from lexreview.jobs.models import ACTIVE, Job, Queue
from lexreview.review.decisions.locking import locked
from lexreview.review.wordnet_settings import set_reference
from lexreview.training.runs import start_run
from lexreview.wordnets.current import live_wordnets
from lexreview.wordnets.models import Question, Release, Wordnet

KIND = "import"
_UPLOADS = "uploads"


class Result(Imported, total=False):
    """That of a job. With `surprises`, nothing was imported."""

    surprises: list[Surprise]
    others: list[str]


def start_upload(user: User, uploads: list[UploadedFile], key: str = "") -> Job:
    """Keep the files where any worker finds them, and queue their import as one."""
    require_admin(user)
    if key and key not in live_wordnets():
        check_key(key)
    for upload in uploads:
        with naming(upload.name or ""):
            check_size(upload.size or 0)
    delete_left_uploads()
    files = [(default_storage.save(f"{_UPLOADS}/{uuid.uuid4()}", u), u.name) for u in uploads]
    names = ", ".join(str(name) for _stored, name in files)
    return create_job(user, KIND, import_uploads, {"files": files, "key": key}, subject=names)


def start_fetch(user: User, specifier: str) -> Job:
    require_admin(user)
    found = find_published(specifier).specifier
    return create_job(user, KIND, fetch, {"specifiers": [found]}, subject=found)


def start_going_back(user: User, wordnet: Wordnet, seen: int) -> None:
    """Queue the step back from the release `seen`, unless it is taken or under way."""
    require_admin(user)
    with locked(wordnet) as current:
        left = current.releases.defer("report").get(pk=seen)
        under_way = Job.objects.filter(kind=KIND, state__in=ACTIVE, arguments__left=seen)
        if not (going_back.has_gone_back(left) or under_way.exists()):
            going_back.check_way_back(left)
            queue_going_back(user, current)


def queue_going_back(user: User | None, wordnet: Wordnet, queue: Queue = Queue.SHORT) -> Job:
    """One at a time: two would write the decisions of the same release."""
    left = {"left": wordnet.current_release_id}
    return create_job(
        user, KIND, go_back, left, queue=queue, is_exclusive=True, subject=wordnet.key
    )


def start_reviewing(user: User, wordnet: Wordnet) -> None:
    """Give a reference a queue, and start the run that fills it."""
    require_admin(user)
    if wordnet.is_reference:
        give_a_queue(user, wordnet)
        _start_run(user)


def give_a_queue(user: User | None, wordnet: Wordnet) -> None:
    """Those that have it as their reference keep it."""
    reference = wordnet.reference
    inherits = wordnet.inherits and reference is not None
    set_reference(user, wordnet, reference=reference, inherits=inherits, is_reference=False)  # type: ignore[arg-type]


def import_paths(context: JobContext, paths: list[str], **choices: Any) -> Result:
    return _import(context, [(Path(path), path) for path in paths], choices)


def import_uploads(context: JobContext, files: list[tuple[str, str]], **choices: Any) -> Result:
    with TemporaryDirectory(prefix="lexreview-import-") as scratch:
        local = [(Path(scratch, str(number)), name) for number, (_, name) in enumerate(files)]
        for (stored, _), (path, _) in zip(files, local, strict=True):
            with default_storage.open(stored) as upload, path.open("wb") as copy:
                shutil.copyfileobj(upload, copy)
        return _import(context, local, choices)


def fetch(context: JobContext, specifiers: list[str], **choices: Any) -> Result:
    entries = [find_published(specifier) for specifier in specifiers]
    with TemporaryDirectory(prefix="lexreview-import-") as scratch:
        local = [(Path(scratch, str(n)), entry.specifier) for n, entry in enumerate(entries)]
        for entry, (path, _) in zip(entries, local, strict=True):
            download(entry, path, context.progress)
        return _import(context, local, choices)


def go_back(context: JobContext, left: int) -> None:
    going_back.go_back(context.job.user, Release.objects.get(pk=left), context)
    if context.job.queue != Queue.FOREGROUND:
        _start_run(context.job.user)


def _import(context: JobContext, files: list[tuple[Path, str]], choices: dict[str, Any]) -> Result:
    return import_or_ask(context, lambda: import_files(context.job.user, files, context, **choices))


def import_or_ask(context: JobContext, work: Callable[[], Imported]) -> Result:
    """A command shows a surprise itself; any other job leaves a question for the Import page."""
    is_command = context.job.queue == Queue.FOREGROUND
    try:
        imported = work()
    except Unconfirmed as refusal:
        result: Result = {"releases": [], "unchanged": [], "skipped": []}
        result["surprises"], result["others"] = refusal.surprises, refusal.others
        if not is_command:
            _ask(context, result)
        return result
    if imported["releases"] and not is_command:
        _start_run(context.job.user)
    return Result(**imported)


@transaction.atomic
def _ask(context: JobContext, result: Result) -> None:
    context.confirm()
    context.job.questions.all().delete()  # Those of an attempt that was killed just after this.
    Question.objects.bulk_create(
        Question(job=context.job, release_id=surprise["release"], surprise=surprise)
        for surprise in result["surprises"]
    )


def _start_run(user: User | None) -> None:
    if Wordnet.objects.reviewed().exists():
        with suppress(Refusal):  # A run under way takes the new wordnets in.
            start_run(user)


def delete_left_uploads() -> None:
    """An upload outlives its job, which may be tried again or wait for an answer."""
    jobs = Job.objects.filter(kind=KIND, arguments__has_key="files")
    needed: dict[str, bool] = {}
    # In one query, since an answer hands the files from one job to another.
    for arguments, state, answer in jobs.values_list("arguments", "state", "questions__answer"):
        for stored, _ in arguments["files"]:
            needed[stored] = needed.get(stored) or state in ACTIVE or answer == ""
    for stored in (stored for stored, is_needed in needed.items() if not is_needed):
        default_storage.delete(stored)

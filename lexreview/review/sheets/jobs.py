"""Sheets that come and go through the pages. Each has a token, and its last job tells its state.

A large one is left to a worker. For a small one, the same job is done at once, in this process.
"""

import shutil
import time
import uuid
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.formats.encoding.containers import check_size
from lexreview.formats.reading.any_file import naming
from lexreview.formats.sheets.sheet_reader import MAX_SHEET_BYTES, is_small
from lexreview.jobs.context import JobContext
from lexreview.jobs.control import create_job
from lexreview.jobs.models import ACTIVE, Job, Queue, State
from lexreview.jobs.running import run_in_foreground
from lexreview.review.candidates.filters import Filters
from lexreview.review.models import Action
from lexreview.review.sheets import importing
from lexreview.review.sheets.importing import Reading
from lexreview.review.sheets.lines import reading_lines, writing_lines
from lexreview.review.sheets.writing import Sheet, candidate_sheet, verdict_sheet
from lexreview.wordnets.access import find_wordnet, require_role
from lexreview.wordnets.models import Wordnet

KIND = "sheet"
PREVIEW, RECORD, WRITE = "preview", "record", "write"
"""A job's step, which also ends the name of the file that it makes."""
_UPLOAD = "upload"

SMALL_ROWS = 5000
KEPT = {PREVIEW: 20, WRITE: 3}
"""Of each person's latest."""
KEPT_FOR = timedelta(days=7)
WRITING = "Writing the sheet"


def jobs_of(user: User, wordnet: Wordnet) -> QuerySet[Job]:
    """The latest first."""
    own = Job.objects.filter(kind=KIND, user=user, arguments__wordnet=wordnet.key)
    return own.defer("log").order_by("-pk")


def steps_of(user: User, wordnet: Wordnet, token: uuid.UUID) -> list[Job]:
    """The latest first. The earliest previewed or wrote it."""
    if not (steps := list(jobs_of(user, wordnet).filter(arguments__token=str(token)))):
        raise _gone()
    return steps


def _gone() -> Refusal:
    return Refusal(_("This sheet is no longer here. Start again from the Sheets page."))


def _stored_name(job: Job, ending: str = "") -> str:
    return f"sheets/{job.user_id}/{job.arguments['token']}.{ending or job.arguments['step']}"


def has_file(job: Job) -> bool:
    return job.state == State.DONE and default_storage.exists(_stored_name(job))


def file_of(job: Job) -> Path:
    if not has_file(job):
        raise _gone()
    return Path(default_storage.path(_stored_name(job)))


def reading_of(job: Job) -> Reading:
    assert job.result
    return Reading(**job.result)


def start_preview(user: User, wordnet: Wordnet, upload: UploadedFile) -> uuid.UUID:
    require_role(user, wordnet)
    name, token = upload.name or "", uuid.uuid4()
    with naming(name):
        check_size(upload.size or 0, MAX_SHEET_BYTES)
    _prune(user)
    is_quick = is_small(upload, SMALL_ROWS)
    default_storage.save(f"sheets/{user.pk}/{token}.{_UPLOAD}", upload)
    _run_if_small(_create(user, wordnet, token, name, PREVIEW, is_quick))
    return token


def start_recording(user: User, wordnet: Wordnet, token: uuid.UUID) -> None:
    """Record what the preview listed as new. Asked again, it does nothing."""
    require_role(user, wordnet)
    first = steps_of(user, wordnet, token)[-1]
    with transaction.atomic():
        Job.objects.select_for_update().only("pk").get(pk=first.pk)
        last = steps_of(user, wordnet, token)[0]
        if first.arguments["step"] != PREVIEW or last.is_active:
            return
        if last != first and last.state == State.DONE:
            return
        with reading_lines(file_of(first)) as lines:
            is_quick = len(lines) <= SMALL_ROWS
        reading = reading_of(first)
        if not has_landed(user, token, reading):
            for key in reading.releases:
                importing.require_same_release(reading, find_wordnet(key))
        job = _create(user, wordnet, token, first.subject, RECORD, is_quick, reading=first.result)
    _run_if_small(job)


def actions_of(token: uuid.UUID, reading: Reading) -> list[uuid.UUID]:
    return [importing.action_of(token, key) for key in reading.releases]


def has_landed(user: User, token: uuid.UUID, reading: Reading) -> bool:
    return Action.objects.filter(user=user, key__in=actions_of(token, reading)).exists()


def wanted_sheet(user: User, wordnet: Wordnet, asked: dict[str, Any] | None) -> Sheet:
    """`asked` is the `filters` and `limit` of a sheet of candidates, or None for the verdicts."""
    if asked is None:
        return verdict_sheet(user, [wordnet])
    return candidate_sheet(user, [wordnet], Filters(**asked["filters"]), asked["limit"])


def start_writing(
    user: User, wordnet: Wordnet, name: str, asked: dict[str, Any] | None
) -> uuid.UUID:
    """The same request again, while the first is under way, gets the same token."""
    require_role(user, wordnet)
    for job in jobs_of(user, wordnet).filter(state__in=ACTIVE, subject=name):
        if job.arguments["step"] == WRITE and job.arguments["asked"] == asked:
            return uuid.UUID(job.arguments["token"])
    _prune(user)
    token = uuid.uuid4()
    _create(user, wordnet, token, name, WRITE, is_quick=False, asked=asked)
    return token


def _create(
    user: User,
    wordnet: Wordnet,
    token: uuid.UUID,
    name: str,
    step: str,
    is_quick: bool,
    **more: Any,
) -> Job:
    arguments = {"token": str(token), "wordnet": wordnet.key, "step": step, **more}
    arguments["language"] = translation.get_language()
    queue = Queue.FOREGROUND if is_quick else Queue.SHORT
    return create_job(user, KIND, work, arguments, queue=queue, subject=name)


def _run_if_small(job: Job) -> None:
    if job.queue == Queue.FOREGROUND:
        with suppress(Refusal):  # The sheet's page gives the cause.
            run_in_foreground(job)


def work(
    context: JobContext, token: str, wordnet: str, step: str, language: str, **more: Any
) -> Any:
    job, steps = context.job, {PREVIEW: _preview, RECORD: _record, WRITE: _write}
    assert job.user
    with translation.override(language), TemporaryDirectory(prefix="lexreview-sheet-") as scratch:
        made = Path(scratch, step)
        result = steps[step](context, job.user, find_wordnet(wordnet), made)
        default_storage.delete(_stored_name(job))  # An earlier attempt's.
        with made.open("rb") as file:
            default_storage.save(_stored_name(job), File(file))
    return result


def _preview(context: JobContext, user: User, wordnet: Wordnet, made: Path) -> Any:
    upload = Path(default_storage.path(_stored_name(context.job, _UPLOAD)))
    name, progress = context.job.subject, context.progress
    with writing_lines(made) as lines:
        reading = importing.read_lines(
            user, upload, lines, name=name, wordnet=wordnet, progress=progress
        )
        importing.check_lines(user, reading, lines, progress)
    return asdict(reading)


def _record(context: JobContext, user: User, wordnet: Wordnet, made: Path) -> Any:
    job = context.job
    shutil.copyfile(default_storage.path(_stored_name(job, PREVIEW)), made)
    reading, token = Reading(**job.arguments["reading"]), uuid.UUID(job.arguments["token"])
    with writing_lines(made) as lines:
        importing.record_lines(user, reading, lines, token, context.progress)
    return asdict(reading)


def _write(context: JobContext, user: User, wordnet: Wordnet, made: Path) -> Any:
    sheet = wanted_sheet(user, wordnet, context.job.arguments["asked"])
    with made.open("wb") as file:
        kind = context.job.subject.rpartition(".")[2]
        sheet.write(file, kind, lambda share: context.progress(WRITING, share))
    return {"rows": sheet.size}


def _prune(user: User) -> None:
    """To make room for one more: this person's oldest, and anyone's that were left for a week."""
    jobs = Job.objects.filter(kind=KIND).order_by("-pk")
    in_use = _tokens(jobs.filter(state__in=ACTIVE))
    surplus: set[str] = set()
    for step, kept in KEPT.items():
        surplus |= _tokens(jobs.filter(user=user, arguments__step=step)[kept - 1 : 10 * kept])
    for path in Path(default_storage.path("sheets")).glob("*/*"):
        with suppress(FileNotFoundError):
            is_old = time.time() - path.stat().st_mtime > KEPT_FOR.total_seconds()
            if path.stem not in in_use and (is_old or path.stem in surplus):
                path.unlink()


def _tokens(jobs: QuerySet[Job]) -> set[str]:
    return {arguments["token"] for arguments in jobs.values_list("arguments", flat=True)}

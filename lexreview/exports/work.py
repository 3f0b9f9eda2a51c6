"""Exports as jobs, so that the web server never holds a wordnet's file."""

import threading
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.exports.exporting import check_request, create_export
from lexreview.exports.models import JOB_KIND, Export
from lexreview.jobs.context import JobContext
from lexreview.jobs.control import create_job
from lexreview.jobs.models import Job, Queue, State
from lexreview.jobs.running import run_in_foreground, run_in_subprocess
from lexreview.wordnets.current import all_wordnets
from lexreview.wordnets.models import Wordnet

# Each export needs a few times its file's size in memory, so callers who wait take turns.
_turn = threading.Lock()


def start_export(
    user: User | None,
    wordnet: Wordnet,
    kind: str,
    *,
    with_names: bool = True,
    with_inherited: bool = False,
    queue: Queue = Queue.SHORT,
) -> Job:
    check_request(user, wordnet, kind, with_inherited)
    options = {"kind": kind, "with_names": with_names, "with_inherited": with_inherited}
    arguments = {"wordnet": wordnet.pk, **options}
    return create_job(user, JOB_KIND, make_export, arguments, queue=queue, subject=wordnet.key)


def make_export(context: JobContext, wordnet: int, **options: Any) -> int:
    """Returns the export's id. An earlier attempt may have got as far as keeping it."""
    job = context.job
    kept = Export.objects.filter(job=job).values_list("pk", flat=True).first()
    return kept or create_export(job.user, all_wordnets()[wordnet], **options, context=context).pk


def export_and_wait(user: User | None, wordnet: Wordnet, kind: str, **options: Any) -> Export:
    """In a process of its own, which needs no worker."""
    with _turn:
        job = start_export(user, wordnet, kind, **options, queue=Queue.FOREGROUND)
        if getattr(settings, "DATABASE_IS_PRIVATE", False):  # No other process could open it.
            run_in_foreground(job)
        else:
            run_in_subprocess(job.pk, job.attempt)
    job.refresh_from_db()
    if job.state != State.DONE:
        raise Refusal(job.error or job.get_state_display())
    return Export.objects.defer("report").get(job=job)


def export_jobs(wordnet: Wordnet) -> QuerySet[Job]:
    jobs = Job.objects.filter(kind=JOB_KIND, arguments__wordnet=wordnet.pk)
    return jobs.defer("log").order_by("-pk")

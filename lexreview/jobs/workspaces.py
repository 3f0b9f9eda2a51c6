"""A locked folder for each attempt that runs on this machine.

The system drops a lock when its process ends, however that happens. So the lock tells at once
whether an attempt lives, and the scratch files of a killed one can be cleared away.
"""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings

from lexreview.jobs.models import Job

Attempt = tuple[int, int]
"""A job's id and attempt."""


@contextmanager
def _locked(folder: Path, how: int = fcntl.LOCK_EX) -> Iterator[Path]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield folder
    finally:
        os.close(descriptor)


@contextmanager
def _all_workspaces() -> Iterator[Path]:
    """Held to add, remove or survey, so that a folder is never seen before its own lock."""
    with _locked(settings.DATA):
        yield settings.DATA / "jobs"


@contextmanager
def occupied(job: Job) -> Iterator[Path]:
    with ExitStack() as held:
        with _all_workspaces() as parent:
            parent.mkdir(exist_ok=True)
            made = tempfile.mkdtemp(prefix=f"{job.pk}-{job.attempt}-", dir=parent)
            folder = held.enter_context(_locked(Path(made)))
        try:
            yield folder
        finally:
            with _all_workspaces():
                shutil.rmtree(folder, ignore_errors=True)


def survey() -> dict[Attempt, bool]:
    """Whether each attempt that was begun here still lives. The folders of the dead are removed."""
    lives: dict[Attempt, bool] = {}
    with _all_workspaces() as parent:
        for folder in parent.glob("[0-9]*-[0-9]*-*"):
            job_id, attempt = map(int, folder.name.split("-")[:2])
            try:
                with _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    shutil.rmtree(folder, ignore_errors=True)
                lives.setdefault((job_id, attempt), False)
            except BlockingIOError:
                lives[job_id, attempt] = True
    return lives

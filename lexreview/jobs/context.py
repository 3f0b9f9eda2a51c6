"""What a job's function is handed: a way to report, and to learn that it must stop."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from django.db.models import F, TextField, Value
from django.db.models.functions import Concat
from django.utils import timezone

from lexreview.jobs.models import Job, State

REPORT_EVERY_SECONDS = 0.5
OUTAGES = (OperationalError, InterfaceError)
"""The database is down, locked or full, and may be back soon."""


class Stopped(BaseException):
    """The job was cancelled or overtaken. Not an Exception, so that no library swallows it."""


@contextmanager
def despite_outage() -> Iterator[None]:
    """For writes that long work can do without, so that it outlasts a restart of the database."""
    try:
        yield
    except OUTAGES:
        if connection.in_atomic_block:
            raise
        connection.close()


class JobContext:
    def __init__(self, job: Job, echo: Callable[[str, float], None] | None = None) -> None:
        self.job = job
        self._echo = echo
        self._stages: dict[str, float] = {}
        self._stage = ""
        self._reported_at = 0.0

    def progress(self, stage: str, share: float) -> None:
        """Report the share of `stage` that is done. Naming a new stage completes the last."""
        if stage == self._stage and time.monotonic() - self._reported_at < REPORT_EVERY_SECONDS:
            return
        if stage != self._stage:
            self.log(stage)
        self._stages = dict.fromkeys(self._stages, 1.0) | {stage: round(share, 3)}
        self._stage, self._reported_at = stage, time.monotonic()
        with despite_outage():
            self._update(stages=list(self._stages.items()))
        if self._echo:
            self._echo(stage, share)

    def log(self, message: str) -> None:
        line = f"{timezone.now():%H:%M:%S} {message}\n"
        with despite_outage():
            self._update(log=Concat(F("log"), Value(line), output_field=TextField()))

    def confirm(self) -> None:
        """Call inside a publishing transaction: it commits only if this attempt is current."""
        self._update()

    def finish(self, result: Any) -> None:
        stages = [(stage, 1.0) for stage in self._stages]
        self._update(state=State.DONE, result=result, stages=stages, finished_at=timezone.now())

    def _update(self, **fields: Any) -> None:
        if not self.job.change(State.RUNNING, heard_at=timezone.now(), **fields):
            raise Stopped

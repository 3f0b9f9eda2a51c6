"""Finding jobs whose worker has died or whose message was lost.

Silence is timed on the watcher's own monotonic clock, by how long a row stays as it was. The time
in the row is never compared with the wall clock, which may jump or differ between machines.
"""

import time
from collections.abc import Callable
from datetime import datetime

from django.utils import timezone

from lexreview.jobs import control, workspaces
from lexreview.jobs.models import ACTIVE, Job, Queue, State

LOOK_EVERY_SECONDS = 5
STALE_SECONDS = 30
RESEND_SECONDS = 3
VANISHED = "The process that ran it was killed, or stopped answering."

Sign = tuple[int, int, str, datetime]
"""A job's id, attempt, state and last word. Any sign of life changes it."""


def _sign(job: Job) -> Sign:
    return job.pk, job.attempt, job.state, job.heard_at


class Watcher:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._first_seen: dict[Sign, float] = {}

    def recover_jobs(self, resend_after: float = RESEND_SECONDS) -> set[Sign]:
        """Retry dead attempts and resend messages. Returns the running jobs still in doubt.

        An attempt on this machine is told by its lock, and one on another only by its silence.
        """
        lives = workspaces.survey()
        jobs, now = list(Job.objects.filter(state__in=ACTIVE).defer("log")), self._clock()
        self._first_seen = {sign: self._first_seen.get(sign, now) for sign in map(_sign, jobs)}
        in_doubt = set()
        for job in jobs:
            silence, is_alive = now - self._first_seen[_sign(job)], lives.get((job.pk, job.attempt))
            if job.state == State.QUEUED:
                _recover_waiting(job, silence, resend_after)
            elif is_alive is None and silence < STALE_SECONDS:
                in_doubt.add(_sign(job))
            elif not is_alive:
                control.retry(job, VANISHED)
        return in_doubt


def _recover_waiting(job: Job, silence: float, resend_after: float) -> None:
    if job.queue == Queue.FOREGROUND:
        if silence >= STALE_SECONDS:
            control.fail(job, VANISHED, State.QUEUED)
    elif silence >= resend_after and job.change(State.QUEUED, heard_at=timezone.now()):
        control.send(job)


def recover_without_a_worker() -> None:
    """Wait until each running job has either given a sign of life or been given up."""
    watcher = Watcher()
    in_doubt = watcher.recover_jobs()
    while in_doubt:
        time.sleep(1)
        in_doubt &= watcher.recover_jobs()

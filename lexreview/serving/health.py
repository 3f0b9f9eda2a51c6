"""Whether the database, the broker, the workers and beat are up."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import Error, connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from lexreview.db.sqlite.damage import database_file
from lexreview.jobs.broker import connected
from lexreview.serving.models import Part, Pulse
from lexreview.serving.soundness import is_sound

PULSE_SECONDS = 10
SILENT_AFTER = timedelta(seconds=35)
FAREWELL_SECONDS = 2


@contextmanager
def pulsing(part: Part, process: str = "") -> Iterator[None]:
    """Tell the database that this process lives. A thread does it, since a worker may be busy."""
    process, ended = process or uuid.uuid4().hex, threading.Event()
    thread = threading.Thread(target=_pulse_until, args=(part, process, ended), daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join(FAREWELL_SECONDS)


def _pulse_until(part: Part, process: str, ended: threading.Event) -> None:
    while not ended.is_set():
        try:
            # By the database's clock, since the machines' own may differ.
            if not Pulse.objects.filter(process=process).update(at=Now()):
                Pulse.objects.exclude(pk__in=living()).delete()
                Pulse.objects.create(part=part, process=process, at=Now())
        except Error:
            connection.close()
        ended.wait(PULSE_SECONDS)
    with suppress(Error):
        Pulse.objects.filter(process=process).delete()
    connection.close()


def living() -> QuerySet[Pulse]:
    """A pulse in the future is from before the clock was set back."""
    return Pulse.objects.filter(at__range=(Now() - SILENT_AFTER, Now() + SILENT_AFTER))


def silent_parts() -> list[Part]:
    """Of those that work in the background."""
    alive = set(living().values_list("part", flat=True))
    return [part for part in Part if part not in alive and part != Part.WEB]


def check_health() -> dict[str, bool]:
    try:
        silent, has_database = silent_parts(), True
    except Error:
        silent, has_database = list(Part), False
    file = database_file()
    return {
        "database": has_database and (file is None or is_sound(file)),
        "broker": _reaches_broker(),
        "training_worker": Part.TRAINING not in silent,
        "short_worker": Part.SHORT not in silent,
        "beat": Part.BEAT not in silent,
    }


def _reaches_broker() -> bool:
    with suppress(Exception), connected():  # Each broker has errors of its own.
        return True
    return False

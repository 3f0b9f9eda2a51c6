"""Reaching the broker, and keeping the embedded one. It holds nothing that jobs' rows lack."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from urllib.parse import quote

from django.conf import settings
from kombu import Connection

from lexreview.celery_app import app
from lexreview.db.sqlite.damage import damage_in
from lexreview.jobs.models import Queue

BROKER_SECONDS = 2


@contextmanager
def connected() -> Iterator[Connection]:
    """Raises at once if the broker is down, where Celery would keep a request waiting."""
    limits = {"socket_timeout": BROKER_SECONDS, "socket_connect_timeout": BROKER_SECONDS}
    is_redis = settings.CELERY_BROKER_URL.startswith("redis")
    with app.connection_for_write(transport_options=limits if is_redis else None) as broker:
        yield broker.ensure_connection(max_retries=0, timeout=BROKER_SECONDS)


def _is_embedded() -> bool:
    return settings.CELERY_BROKER_URL.endswith(quote(bytes(settings.EMBEDDED_BROKER)))


def prepare_broker() -> None:
    """Before the parts start, since they would race to create its tables."""
    if not _is_embedded():
        return
    with suppress(sqlite3.OperationalError):  # It is not there yet, or is in use.
        if damage_in(settings.EMBEDDED_BROKER, thorough=False):
            settings.EMBEDDED_BROKER.unlink()
    with connected() as broker:
        for queue in (Queue.TRAINING, Queue.SHORT):
            broker.default_channel.queue_declare(queue.value)


def prune_delivered_messages() -> None:
    if _is_embedded():
        with closing(sqlite3.connect(settings.EMBEDDED_BROKER)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")

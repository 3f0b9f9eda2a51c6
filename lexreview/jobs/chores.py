"""Small work that a process repeats. Each has a thread, so none waits for another or for a job."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection

from lexreview.jobs.context import despite_outage

logger = logging.getLogger(__name__)


def keep_doing(chore: Callable[[], object], seconds: float) -> None:
    """Now, and then with a rest of `seconds` that no change of the wall clock lengthens."""
    threading.Thread(target=_repeat, args=[chore, seconds], daemon=True).start()


def _repeat(chore: Callable[[], object], seconds: float) -> None:
    last_failure = ""
    while True:
        try:
            with despite_outage():
                chore()
            last_failure = ""
        except Exception as error:
            if repr(error) != last_failure:  # One that lasts must not fill the log.
                logger.exception("Work in the background failed, and is tried again")
            last_failure = repr(error)
            connection.close()
        time.sleep(seconds)

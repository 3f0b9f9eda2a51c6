"""Beat: the process that starts scheduled runs and tidies up. It needs no worker for either."""

import signal
import sys

from lexreview.accounts.repeats import prune_actions
from lexreview.jobs.broker import prune_delivered_messages
from lexreview.jobs.chores import keep_doing
from lexreview.review.tasks import tick as finish_bulk_work
from lexreview.training.schedules import tick_schedules

EVERY_SECONDS = 10


def serve_beat() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that it withdraws its pulse.
    for chore in (tick_schedules, finish_bulk_work, prune_actions, prune_delivered_messages):
        keep_doing(chore, EVERY_SECONDS)
    while True:
        signal.pause()

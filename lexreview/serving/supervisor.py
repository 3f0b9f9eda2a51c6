"""Keeping a few processes alive, and stopping them all together."""

import logging
import os
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from django.db import connection

from lexreview.host import lifeline

logger = logging.getLogger(__name__)

GRACE_SECONDS = 8
LONGEST_DELAY_SECONDS = 30


@dataclass
class _Child:
    name: str
    arguments: tuple[str, ...]
    descriptors: tuple[int, ...]
    process: "subprocess.Popen[bytes] | None" = None
    starts_at: float = 0
    delay: float = 0

    def keep_alive(self) -> None:
        now = time.monotonic()
        if self.process and self.process.poll() is not None:
            logger.warning(
                "The %s ended (%s) and is restarted.", self.name, self.process.returncode
            )
            self.reap(0)
            # One that keeps dying young is given ever more time.
            died_young = now - self.starts_at < LONGEST_DELAY_SECONDS / 3
            self.delay = min(2 * self.delay or 0.25, LONGEST_DELAY_SECONDS) if died_young else 0
            self.starts_at = now + self.delay
        if self.process is None and now >= self.starts_at:
            # In a session of its own, it gets Ctrl-C from us alone, along with its children.
            self.process = lifeline.spawn(
                *self.arguments, pass_fds=self.descriptors, start_new_session=True
            )
            self.starts_at = now

    def signal(self, number: int) -> None:
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)

    def reap(self, seconds: float) -> None:
        if self.process:
            with self.process:
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(max(seconds, 0))
                self.signal(signal.SIGKILL)
            self.process = None


class Supervisor:
    def __init__(self) -> None:
        self._children: list[_Child] = []

    def add(self, name: str, *arguments: str, listener: socket.socket | None = None) -> None:
        """Supervise the `lexreview` command `arguments`, handing it `listener` as `--socket`."""
        descriptors = (listener.fileno(),) if listener else ()
        arguments += tuple(f"--socket={descriptor}" for descriptor in descriptors)
        self._children.append(_Child(name, arguments, descriptors))

    def run(self) -> None:
        connection.close()
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: stopping.set())
        while not stopping.is_set():
            for child in self._children:
                child.keep_alive()
            time.sleep(0.2)
        for child in self._children:
            child.signal(signal.SIGTERM)
        deadline = time.monotonic() + GRACE_SECONDS
        for child in self._children:
            child.reap(deadline - time.monotonic())

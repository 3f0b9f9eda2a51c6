import os
import socket
import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from filelock import FileLock, Timeout

from lexreview.accounts.links import issue_link
from lexreview.accounts.people import has_admin
from lexreview.errors import Refusal
from lexreview.imports.first_start import begin_first_start
from lexreview.jobs.broker import prepare_broker
from lexreview.management.base import LexReviewCommand
from lexreview.serving import address
from lexreview.serving.health import pulsing
from lexreview.serving.models import Part
from lexreview.serving.supervisor import Supervisor

PARTS = ("web", "workers", "beat")


class Command(LexReviewCommand):
    help = "Start the web server, the workers and beat. SIGINT or SIGTERM stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=address.DEFAULT_PORT)
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on.")
        parser.add_argument(
            "--no-starter", action="store_true", help="Do not load the starter wordnets."
        )
        parser.add_argument(
            "--only", action="append", choices=PARTS, help="Start this part alone. May be repeated."
        )

    def handle(self, host: str, port: int, no_starter: bool, **options: Any) -> None:
        parts = options["only"] or PARTS
        supervisor = Supervisor()
        if "web" in parts:
            listener = address.listen(host, port)
            supervisor.add("web server", "run_part", "web", listener=listener)
        if "workers" in parts:
            supervisor.add("training worker", "run_part", "training")
            supervisor.add("short-job worker", "run_part", "short")
        if "beat" in parts:
            self._beat_lock = _lock_beat()
            supervisor.add("beat", "run_part", "beat")
        prepare_broker()
        if "web" in parts:
            begin_first_start(with_starter=not no_starter)
            self._announce(listener)
        else:
            self.stdout.write(f"LexReview is running: {', '.join(parts)}. Ctrl-C stops it.")
        sys.stdout.flush()
        with pulsing(Part.WEB, address.server_name(listener)) if "web" in parts else nullcontext():
            supervisor.run()

    def _announce(self, listener: socket.socket) -> None:
        local = address.remember(listener)
        where = f"{settings.SITE_URL}/ (here, {local}/)" if settings.SITE_URL else f"{local}/"
        self.stdout.write(f"LexReview is at {where} and keeps its data in {settings.DATA}")
        if not (settings.SITE_URL or ip_address(listener.getsockname()[0]).is_loopback):
            self.stdout.write("Other machines are refused until LEXREVIEW_URL names this one.")
        if os.geteuid() == 0:
            self.stdout.write("It is running as root, which it does not need.")
        if not has_admin():
            link = address.link_url(issue_link(None))
            self.stdout.write(f"Create the admin with this one-time link:\n\n  {link}\n")
        self.stdout.write("Ctrl-C stops it.")


def _lock_beat() -> FileLock:
    """One beat is enough, so a second means that the app was started twice by mistake."""
    lock = FileLock(settings.DATA / "beat.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise Refusal(f"LexReview is already running on the data in {settings.DATA}.") from error
    return lock

import socket
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.core.management import BaseCommand

from lexreview.celery_app import app
from lexreview.serving.health import pulsing
from lexreview.serving.models import Part


class Command(BaseCommand):
    help = "Used by serve: be the web server, one of the workers, or beat."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("part", choices=Part.values)
        parser.add_argument("--socket", type=int, help="The web server's listening descriptor.")

    def handle(self, part: str, **options: Any) -> None:
        # Each part imports only what it needs.
        if part == Part.WEB:
            from lexreview.serving.web import serve_web

            serve_web(socket.socket(fileno=options["socket"]))
        elif part == Part.BEAT:
            from lexreview.serving.beat import serve_beat

            with pulsing(Part.BEAT):
                serve_beat()
        else:
            with pulsing(Part(part)):
                _serve_queue(part)


def _serve_queue(queue: str) -> None:
    # Celery's page about running as root would push the admin's link off the screen.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    worker = ["worker", "--pool=solo", f"--queues={queue}", f"--hostname={queue}@%h"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", *worker, *alone, "--loglevel=WARNING"])

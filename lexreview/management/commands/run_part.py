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
        if part == Part.WEB:
            from lexreview.serving.web import serve_web

            serve_web(socket.socket(fileno=options["socket"]))
            return
        # Celery's page about running as root would push the admin's link off the screen.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        with pulsing(Part(part)):
            app.start(["--quiet", *_celery_command(part), "--loglevel=WARNING"])


def _celery_command(part: str) -> list[str]:
    if part == Part.BEAT:
        return ["beat", "--max-interval=5"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    return ["worker", "--pool=solo", f"--queues={part}", f"--hostname={part}@%h", *alone]

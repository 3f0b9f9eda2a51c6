import os
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from lexreview.serving.warming import send_loaded


class Command(BaseCommand):
    help = "Used by the web server: work out what its pages need of these wordnets."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ids", type=int, nargs="+")
        parser.add_argument(
            "--arriving", type=int, action="append", default=[], help="A release to take as live."
        )

    def handle(self, ids: list[int], arriving: list[int], **options: Any) -> None:
        os.nice(5)  # After a reviewer's next card, but before training.
        send_loaded(ids, sys.stdout.buffer, arriving)

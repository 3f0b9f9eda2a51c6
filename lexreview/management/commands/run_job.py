import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from lexreview.jobs.context import OUTAGES
from lexreview.jobs.models import Job
from lexreview.jobs.running import OUTAGE_STATUS, execute


class Command(BaseCommand):
    help = "Used by workers: do the work of a job that has been claimed."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", type=int)
        parser.add_argument("attempt", type=int)

    def handle(self, job: int, attempt: int, **options: Any) -> None:
        os.nice(10)  # Training takes every core, and a reviewer's next card comes first.
        # Beside a busy web server, threads that spin while they wait only slow each other down.
        # But waking them for each of torch's small operations is slow too, so they spin briefly.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        os.environ.setdefault("GOMP_SPINCOUNT", "1000")
        try:
            if claimed := Job.objects.filter(pk=job, attempt=attempt).first():
                execute(claimed)
        except OUTAGES as error:
            message = f"Job {job} lost the database: {error}"
            raise CommandError(message, returncode=OUTAGE_STATUS) from error

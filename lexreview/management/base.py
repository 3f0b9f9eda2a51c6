"""What every command shares: a ready database, progress bars and one-line errors."""

import signal
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, cast

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock
from tqdm import tqdm

from lexreview.db.sqlite.damage import is_damage
from lexreview.formats.records import FormatError
from lexreview.imports.after_migrating import create_upgrade, needs_upgrade
from lexreview.imports.importing import Imported
from lexreview.jobs.context import OUTAGES
from lexreview.jobs.models import Job
from lexreview.jobs.running import EXPLAINED_ERRORS, cause_of, run_in_foreground
from lexreview.management.files import check_output
from lexreview.management.import_reports import upgrade_report


class LexReviewCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def run_from_argv(self, argv: list[str]) -> None:
        # As Ctrl-C does, these let a command clear away what it had half written.
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:  # Under nohup, SIGHUP is ignored.
                signal.signal(number, _interrupt)
        super().run_from_argv(argv)

    def prepare(self, options: dict[str, Any]) -> None:
        if output := options.get("output"):
            check_output(Path(output))
        migrate_if_needed()
        upgrade_if_needed()

    def execute(self, *arguments: Any, **options: Any) -> Any:
        try:
            _require_utf_8(options)
            self.prepare(options)
            return super().execute(*arguments, **options)
        except EXPLAINED_ERRORS as error:
            raise CommandError(_unwrapped(cause_of(error))) from error
        except OUTAGES as error:
            raise CommandError(f"The database cannot be used: {_unwrapped(error)}") from error
        except (DatabaseError, sqlite3.DatabaseError) as error:
            if not is_damage(error):
                raise
            raise CommandError(
                f"The database is damaged ({_unwrapped(error)}). "
                "Restore a backup over it: lexreview restore --replace FILE"
            ) from error
        except KeyboardInterrupt as interrupt:
            [number] = interrupt.args or [signal.SIGINT]
            raise CommandError("Interrupted.", returncode=128 + number) from None

    def run_here(self, job: Job) -> Job:
        """Do a FOREGROUND job, showing its progress."""
        with progress_bars() as show:
            return run_in_foreground(job, show)


def _interrupt(number: int, _frame: object) -> None:
    signal.signal(number, lambda *_: None)  # A second one must not cut the clearing short.
    raise KeyboardInterrupt(number)


def _require_utf_8(options: dict[str, Any]) -> None:
    """Names are stored, and a database takes no other text."""
    for given in options.values():
        for text in map(str, given if isinstance(given, list) else [given]):
            if text.encode(errors="replace").decode() != text:
                raise FormatError(f"{text}: this name is not UTF-8; rename it")


def _unwrapped(cause: object) -> str:
    return " ".join(str(cause).split())


def migrate_if_needed() -> None:
    with _upgrading_alone():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


def upgrade_if_needed() -> None:
    """Read again what an earlier version stored. The command's own output stays apart."""
    with _upgrading_alone(), redirect_stdout(sys.stderr):
        if needs_upgrade():
            print("Upgrading the wordnets that an earlier version stored. This happens once.")
            with progress_bars() as show:
                job = run_in_foreground(create_upgrade(), show)
            for line in upgrade_report(cast(Imported, job.result)):
                print(line)


@contextmanager
def _upgrading_alone() -> Iterator[None]:
    """Web, workers and beat may start together, each with a data folder of its own."""
    with FileLock(settings.DATA / "migrate.lock"), ExitStack() as held:
        if connection.vendor == "postgresql":
            cursor = held.enter_context(connection.cursor())
            cursor.execute("SELECT pg_advisory_lock(hashtext('lexreview migrations'))")
            held.callback(cursor.execute, "SELECT pg_advisory_unlock_all()")
        yield


@contextmanager
def progress_bars() -> Iterator[Callable[[str, float], None]]:
    """A bar for the current stage on a terminal; elsewhere, a line of output for each stage."""
    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"
    stages = set()
    with tqdm(total=1, bar_format=layout, leave=False, disable=None) as bar:

        def show(stage: str, share: float) -> None:
            if bar.disable and stage not in stages:
                print(f"{stage}…", flush=True)
            stages.add(stage)
            bar.n = share
            bar.set_description_str(stage)

        yield show

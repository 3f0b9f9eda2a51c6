from argparse import ArgumentParser, BooleanOptionalAction
from dataclasses import fields, replace
from typing import Any

from lexreview.errors import Refusal
from lexreview.jobs.control import cancel_job
from lexreview.jobs.models import Queue, State
from lexreview.jobs.recovery import recover_without_a_worker
from lexreview.management.base import LexReviewCommand
from lexreview.training.runs import active_run, default_settings, start_run
from lexreview.training.wordfiles import converted
from ntnmodel.settings import (
    FILE_OPTIONS,
    PAPER_OPTIONS,
    PRESETS,
    Settings,
    files_by_language,
    with_preset,
    written,
)


class Command(LexReviewCommand):
    help = "Train one run in the foreground, then publish its candidates."

    def add_arguments(self, parser: ArgumentParser) -> None:
        sentence = "Settings to begin with: the default model's, or a paper's."
        parser.add_argument("--preset", choices=PRESETS, default="default", help=sentence)
        add_settings_options(parser)

    def handle(self, **options: Any) -> None:
        settings = settings_from(options)
        if options["vectors"]:
            settings = replace(settings, vectors=converted(settings.vectors, self.stdout.write))
        recover_without_a_worker()
        waiting = active_run()
        # With no worker up, a queued run would block this one for ever.
        if waiting and waiting.job and waiting.job.state == State.QUEUED:
            cancel_job(None, waiting.job)
        run = start_run(None, settings, Queue.FOREGROUND)
        assert run.job
        self.run_here(run.job)
        run.refresh_from_db()
        for note in run.notes:
            self.stdout.write(note)
        for wordnet, counts in run.counts.items():
            origins = ", ".join(f"{count:,} {origin}" for origin, count in sorted(counts.items()))
            self.stdout.write(f"{wordnet}: {origins}")
        ending = f"was not published: {run.regression}" if run.regression else "is published."
        self.stdout.write(f"Run {run.pk} {ending}")


def add_settings_options(parser: ArgumentParser) -> None:
    for option in fields(Settings):
        kind = type(option.default)
        how: dict[str, Any] = {"action": BooleanOptionalAction} if kind is bool else {"type": kind}
        if option.name in FILE_OPTIONS:
            how = {"action": "append", "metavar": "LANGUAGE=FILE"}
        elif "choices" in option.metadata:
            how = {"choices": option.metadata["choices"]}
        default = f" Default: {option.default}" if option.default != "" else ""
        sentence = f"{option.metadata['help']}{default}".replace("%", "%%")
        parser.add_argument(f"--{option.name.replace('_', '-')}", help=sentence, **how)


def settings_from(options: dict[str, Any]) -> Settings:
    given = {o.name: options[o.name] for o in fields(Settings) if options[o.name] is not None}
    try:
        for name in given.keys() & FILE_OPTIONS:
            # Later runs keep these, and a worker has another working folder.
            files = files_by_language(",".join(given[name]))
            given[name] = written({language: path.absolute() for language, path in files.items()})
        settings = replace(with_preset(default_settings(), options["preset"]), **given)
    except ValueError as error:
        raise Refusal(str(error)) from error
    if settings.entities == "text" and (unread := sorted(given.keys() & PAPER_OPTIONS)):
        option = unread[0].replace("_", "-")
        raise Refusal(f"Only the papers' NTN reads --{option}. Add --preset klein or batita.")
    return settings

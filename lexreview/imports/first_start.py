"""On an empty database: load the starter wordnets, then train."""

from contextlib import suppress
from typing import Any

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.imports.importing import import_lexicons
from lexreview.imports.sources.starter import obtain_starter
from lexreview.imports.work import Result, import_or_ask
from lexreview.jobs.context import JobContext
from lexreview.jobs.control import create_job
from lexreview.jobs.models import Job
from lexreview.training.models import Run
from lexreview.training.runs import start_run
from lexreview.wordnets.models import Wordnet

KIND = "starter"


def begin_first_start(with_starter: bool) -> None:
    """Queue whichever of the two steps has never been taken."""
    with suppress(Refusal):  # It is already under way.
        if not Wordnet.objects.live().exists():
            if with_starter:
                start_starter(None)
        elif Wordnet.objects.reviewed().exists() and not Run.objects.exists():
            start_run(None)


def start_starter(user: User | None) -> Job:
    require_admin(user)
    return create_job(user, KIND, load_starter, is_exclusive=True, subject="the starter wordnets")


def load_starter(context: JobContext, **choices: Any) -> Result:
    lexicons, user = obtain_starter(context.progress), context.job.user
    return import_or_ask(context, lambda: import_lexicons(user, lexicons, context, **choices))

"""On an empty database: load the starter wordnets, then train."""

from contextlib import suppress

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.jobs.context import JobContext
from lexreview.jobs.control import create_job
from lexreview.jobs.models import Job
from lexreview.review.releases import import_lexicons
from lexreview.training.models import Run
from lexreview.training.runs import start_run
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.starter import obtain_starter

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
    return create_job(user, KIND, load_starter, is_exclusive=True)


def load_starter(context: JobContext) -> None:
    import_lexicons(None, obtain_starter(context.progress), context)
    with suppress(Refusal):  # A run under way takes the new wordnets in.
        start_run(None)

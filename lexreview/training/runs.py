"""Starting a run."""

from dataclasses import asdict, replace

from django.conf import settings as site
from django.db import transaction

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.jobs.control import create_job
from lexreview.jobs.models import ACTIVE, Queue
from lexreview.training.models import Run
from lexreview.training.publishing import live_run
from lexreview.training.work import train
from ntnmodel.settings import Settings

KIND = "train"


def default_settings() -> Settings:
    return Settings(encoder=site.ENCODER) if site.ENCODER else Settings()


def current_settings() -> Settings:
    """The defaults, with what was chosen for the live run. Starting from scratch does not last."""
    live, defaults = live_run(), default_settings()
    lasting = asdict(defaults).keys() - {"warm_start"}
    chosen = live.chosen if live else {}
    return replace(defaults, **{name: chosen[name] for name in lasting & chosen.keys()})


@transaction.atomic
def start_run(
    user: User | None, settings: Settings | None = None, queue: Queue = Queue.TRAINING
) -> Run:
    """Queue a run, by default with the current settings. Refused while another is active."""
    require_admin(user)
    values, defaults = asdict(settings or current_settings()), asdict(default_settings())
    run = Run.objects.create(
        settings=values,
        chosen={name: value for name, value in values.items() if value != defaults[name]},
        is_warm=values["warm_start"] and live_run() is not None,
    )
    run.job = create_job(user, KIND, train, {"run_id": run.pk}, queue=queue, is_exclusive=True)
    run.save(update_fields=["job"])
    audit(user, "run started", f"run {run.pk}")
    return run


def active_run() -> Run | None:
    return Run.objects.filter(job__state__in=ACTIVE).select_related("job").first()

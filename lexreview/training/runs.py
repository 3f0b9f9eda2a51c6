"""Starting a run."""

from dataclasses import asdict, replace

from django.conf import settings as site
from django.db import transaction

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.jobs.control import create_job
from lexreview.jobs.models import ACTIVE, Queue
from lexreview.training.models import Run
from lexreview.training.publishing import live_run
from lexreview.training.snapshot import last_verdict
from lexreview.training.work import train
from ntnmodel.settings import Settings, with_preset

KIND = "train"


def default_settings() -> Settings:
    settings = Settings()
    for name in ("encoder", "vectors", "dictionaries"):
        value = getattr(site, name.upper())
        try:
            settings = replace(settings, **{name: value}) if value else settings
        except ValueError as error:
            raise Refusal(f"LEXREVIEW_{name.upper()}: {error}") from error
    return settings


def current_settings(preset: str = "") -> Settings:
    """The defaults, with what was chosen for the live run, and then `preset` if there is one."""
    live, defaults = live_run(), default_settings()
    lasting = asdict(defaults).keys() - {"warm_start"}  # Starting from scratch is for one run.
    chosen = live.chosen if live else {}
    settings = replace(defaults, **{name: chosen[name] for name in lasting & chosen.keys()})
    return with_preset(settings, preset) if preset else settings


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
        last_verdict=last_verdict(),
    )
    name = f"run {run.pk}"
    run.job = create_job(
        user, KIND, train, {"run_id": run.pk}, queue=queue, is_exclusive=True, subject=name
    )
    run.save(update_fields=["job"])
    audit(user, "run started", name)
    return run


def active_run() -> Run | None:
    return Run.objects.filter(job__state__in=ACTIVE).select_related("job").first()

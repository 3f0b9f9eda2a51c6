"""Starting a run."""

from dataclasses import asdict

from django.conf import settings as site
from django.db import transaction

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.jobs.control import create_job
from lexreview.jobs.models import ACTIVE, Queue
from lexreview.training.models import Run
from lexreview.training.work import train
from ntnmodel.settings import Settings

KIND = "train"


def default_settings() -> Settings:
    return Settings(encoder=site.ENCODER) if site.ENCODER else Settings()


@transaction.atomic
def start_run(
    user: User | None, settings: Settings | None = None, queue: Queue = Queue.TRAINING
) -> Run:
    """Queue a run. Refused while another is waiting or running."""
    require_admin(user)
    run = Run.objects.create(settings=asdict(settings or default_settings()))
    run.job = create_job(user, KIND, train, {"run_id": run.pk}, queue=queue, is_exclusive=True)
    run.save(update_fields=["job"])
    audit(user, "run started", f"run {run.pk}")
    return run


def active_run() -> Run | None:
    return Run.objects.filter(job__state__in=ACTIVE).select_related("job").first()

"""Which run is live, going back to another, and pruning the rest."""

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.jobs.models import ACTIVE, Job
from lexreview.review.candidates.batches import delete_batches, publish_batch
from lexreview.review.models import Batch
from lexreview.training.modelfiles import delete_model
from lexreview.training.models import Run
from lexreview.training.snapshot import imports_now

KEPT_RUNS = 3


def published_runs() -> QuerySet[Run]:
    """The live run first, then those that were live before it."""
    return Run.objects.exclude(publication=None).order_by("-publication")


def live_run() -> Run | None:
    return published_runs().first()


def why_unpublishable(run: Run) -> str:
    wordnets = run.batches.values_list("wordnet__key", flat=True)
    if not wordnets:
        return _("This run has no candidates to publish: it failed or was pruned.")
    then, now = run.snapshot["imports"], imports_now()
    if changed := [key for key in wordnets if then[key] != now.get(key)]:
        message = _("%(wordnet)s has had a new release or reference since this run.")
        return message % {"wordnet": changed[0]}
    return ""


@transaction.atomic
def publish_run(user: User | None, run: Run) -> None:
    """Make a run's candidates the queue, and its model the one that the next run starts from."""
    require_admin(user)
    if obstacle := why_unpublishable(run):
        raise Refusal(obstacle)
    if run == live_run():
        return
    publish_batch(user, *run.batches.select_related("wordnet"))
    last = Run.objects.aggregate(last=Max("publication", default=0))["last"]
    run.publication, run.published_at = last + 1, timezone.now()
    run.save(update_fields=["publication", "published_at"])
    audit(user, "run published", f"run {run.pk}")


def prune_runs() -> None:
    """Keep the files and candidates of the last few runs to finish, and to have been live."""
    finished = Run.objects.exclude(files=[]).order_by("-pk")
    kept = {run.pk for runs in (finished, published_runs()) for run in runs[:KEPT_RUNS]}
    for run in finished.exclude(pk__in=kept):
        run.batches.clear()
        delete_model(run)
    # An import stages batches of no run, and they must last until it publishes them.
    if not Job.objects.filter(kind="import", state__in=ACTIVE).exists():
        delete_batches(Batch.objects.filter(runs=None).exclude(run_number__in=kept))

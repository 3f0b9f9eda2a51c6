"""Bringing a migrated database's wordnets up to date. Safe to kill, and to repeat."""

from django.db import transaction
from django.utils.translation import gettext as _

from lexreview.imports.importing import Imported
from lexreview.imports.releases.pruning import prune_releases
from lexreview.imports.upgrading.misplaced import note_misplaced
from lexreview.imports.upgrading.rereading import reread_wordnets, stale_wordnets
from lexreview.jobs.context import JobContext
from lexreview.jobs.control import create_job, fail
from lexreview.jobs.models import ACTIVE, Job, Queue, State
from lexreview.review.models import Batch
from lexreview.training.models import Run
from lexreview.wordnets.models import Release, Wordnet


def needs_upgrade() -> bool:
    return stale_wordnets().exists() or bool(_stand_ins())


def create_upgrade() -> Job:
    """The caller holds the lock for upgrades, so an earlier one that seems to run was killed."""
    for job in Job.objects.filter(work=f"{__name__}.upgrade", state__in=ACTIVE):
        fail(job, _("The upgrade was interrupted, and began again."), State(job.state))
    return create_job(None, "import", upgrade, queue=Queue.FOREGROUND, subject="upgrade")


def upgrade(context: JobContext) -> Imported:
    for wordnet in stale_wordnets().filter(release__reader=0):
        note_misplaced(wordnet)
    reread_wordnets(context)
    releases = _stand_ins()
    for release in releases:
        _retire_stale(release)
    prune_releases(context.job)
    return {"releases": [release.pk for release in releases], "unchanged": [], "skipped": []}


def _stand_ins() -> list[Release]:
    """The live releases that were read again from one that still has its rows."""
    live = Release.objects.filter(pk__in=Wordnet.objects.values("release"))
    stale = dict(live.filter(report__has_key="reread").values_list("report__reread__of", "pk"))
    waiting = Release.objects.filter(pk__in=stale, is_pruned=False).values_list("pk", flat=True)
    return list(live.filter(pk__in=[stale[pk] for pk in waiting]).order_by("pk"))


@transaction.atomic
def _retire_stale(release: Release) -> None:
    """Where no id has changed, earlier runs can still be gone back to."""
    stale, key = release.report["reread"]["of"], release.wordnet.key
    if release.report["reread"]["has_same_ids"]:
        Batch.objects.filter(release=stale).exclude(runs=None).update(release=release)
        for run in Run.objects.only("snapshot"):
            if (read := run.snapshot.get("imports", {}).get(key)) and read[0] == stale:
                read[0] = release.pk
                run.save(update_fields=["snapshot"])
    Release.objects.filter(pk=stale).update(is_pruned=True)

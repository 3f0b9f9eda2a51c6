"""Bringing a migrated database's wordnets up to date. Safe to kill, and to repeat."""

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from lexreview.imports.importing import Imported
from lexreview.imports.releases.pruning import prune_releases
from lexreview.imports.upgrading.rereading import reread_wordnets, stale_wordnets
from lexreview.jobs.context import JobContext
from lexreview.jobs.control import create_job, fail
from lexreview.jobs.models import ACTIVE, Job, Queue, State
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.models import Batch, Verdict
from lexreview.training.models import Run
from lexreview.wordnets.identity.likeness import Sketch, is_edit
from lexreview.wordnets.identity.succession import Description
from lexreview.wordnets.models import Release, Wordnet
from lexreview.wordnets.synsets import synsets_of


def needs_upgrade() -> bool:
    return stale_wordnets().exists() or bool(_stand_ins())


def create_upgrade() -> Job:
    """The caller holds the lock for upgrades, so an earlier one that seems to run was killed."""
    for job in Job.objects.filter(work=f"{__name__}.upgrade", state__in=ACTIVE):
        fail(job, _("The upgrade was interrupted, and began again."), State(job.state))
    return create_job(None, "import", upgrade, queue=Queue.FOREGROUND, subject="upgrade")


def upgrade(context: JobContext) -> Imported:
    for wordnet in stale_wordnets().filter(release__reader=0):
        _note_misplaced(wordnet)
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


def _note_misplaced(wordnet: Wordnet) -> None:
    """Decisions that the first version left on an id after their synset had moved to another.

    It took one shared lemma for proof. The next handover follows these, or holds them.
    """
    given = Verdict.objects.given().filter(wordnet=wordnet).order_by("pk")
    if not (seen := dict(given.values_list("key", "ends"))):
        return
    rows = synsets_of(wordnet).values_list("key", "ili", "lemmas")
    synsets = {key: Sketch.of(key, "", ili, lemmas, "") for key, ili, lemmas in rows}
    in_use = {sketch.lemmas for sketch in synsets.values()}

    def lost(key: str, end: Description) -> Description | None:
        was, now = Sketch.of(key, "", end["ili"], end["lemmas"], ""), synsets.get(key)
        if not now or (was.ili and now.ili) or was.lemmas not in in_use or is_edit(was, now):
            return None
        # With its id it is not looked for elsewhere, since one lemma may well be another sense.
        return end if len(was.lemmas) > 1 else end | {"id": key}

    last = Verdict.objects.aggregate(last=Max("pk"))["last"]
    decisions = decisions_of(wordnet).filter(lost__isnull=True)
    for pk, key, *ids in list(decisions.values_list("pk", "verdict_key", "source", "target")):
        if any(ends := list(map(lost, ids, seen.get(key, ())))):
            decisions.filter(pk=pk).update(lost=ends, lost_after=last)

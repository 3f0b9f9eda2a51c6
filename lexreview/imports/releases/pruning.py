"""Clearing away the rows and files of releases that nothing reads any more."""

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max, Min, Q

from lexreview.db.bulk import delete_rows
from lexreview.jobs.models import ACTIVE, Job, State
from lexreview.review.models import Candidate, Decision
from lexreview.wordnets.models import CONTENT, Release, Wordnet
from lexreview.wordnets.originals import files_of

# An export that began just before an import, or a step back, still reads the release left.
KEPT_RELEASES = 2


def prune_releases(job: Job) -> None:
    """`job` has finished staging, so what it left unpublished is abandoned too."""
    releases = Release.objects.defer("report", "pending")
    unpublished = releases.filter(number=None)
    for release in unpublished.filter(Q(job=job) | ~Q(job__state__in=ACTIVE)):
        unpublished.filter(pk=release.pk).update(is_pruned=True)
        # The batches of a published one go with their runs.
        delete_rows(Candidate.objects.filter(batch__release=release))
        delete_rows(release.differences.all())
        _empty(release)
        release.delete()
    for pk in Wordnet.objects.live().values_list("pk", flat=True):
        _mark_unread(pk, job)
    # The name of its file goes last, so that the next job ends what a killed one began.
    for release in releases.filter(is_pruned=True).exclude(original="").exclude(number=None):
        _empty(release)


@transaction.atomic
def _mark_unread(pk: int, job: Job) -> None:
    """Under the wordnet's lock, so that nobody goes back to a release that is being emptied."""
    wordnet = Wordnet.objects.select_for_update(no_key=True).get(pk=pk)
    published = wordnet.releases.exclude(number=None)
    left = published.filter(is_pruned=False).exclude(pk=wordnet.current_release_id)
    # A run is long, and reads the release that it began with to its end. Later jobs never saw it.
    left.filter(last_job=None).update(last_job=Job.objects.aggregate(last=Max("pk"))["last"])
    running = Job.objects.filter(state=State.RUNNING, started_at__isnull=False).exclude(pk=job.pk)
    oldest = running.aggregate(first=Min("pk"))["first"]
    unread = left.filter(last_job__lt=oldest) if oldest else left
    latest = published.order_by("-number").values_list("pk", flat=True)[:KEPT_RELEASES]
    before = published.filter(pk=wordnet.current_release_id).values_list("previous", flat=True)
    unread.exclude(pk__in={*latest, *before} - {None}).update(is_pruned=True)


def _empty(release: Release) -> None:
    for model in (Decision, *CONTENT):
        delete_rows(model._default_manager.filter(release=release))
    others = Release.objects.filter(is_pruned=False).defer("report", "pending")
    for name in files_of(release).difference(*map(files_of, others)):
        default_storage.delete(name)
    Release.objects.filter(pk=release.pk).update(original="")

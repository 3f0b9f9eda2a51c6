"""Clearing away the rows and files of releases that nothing reads any more."""

from itertools import pairwise

from django.core.files.storage import default_storage
from django.db.models import Q

from lexreview.bulk import delete_rows
from lexreview.jobs.models import ACTIVE, Job, State
from lexreview.wordnets.models import Relation, Release, SearchKey, Synset, Wordnet
from lexreview.wordnets.originals import files_of

# An export that began just before an import still reads the release before it.
KEPT_RELEASES = 2


def prune_releases(job: Job) -> None:
    """`job` has finished staging, so what it left unpublished is abandoned too."""
    unpublished = Release.objects.filter(published_at=None)
    for release in unpublished.filter(Q(job=job) | ~Q(job__state__in=ACTIVE)):
        _empty(release)
        release.delete()
    others = Job.objects.filter(state=State.RUNNING).exclude(pk=job.pk)
    for wordnet in Wordnet.objects.live():
        published = wordnet.releases.exclude(published_at=None).defer("report")
        latest_first = published.order_by("-published_at", "-pk")[KEPT_RELEASES - 1 :]
        for successor, release in pairwise(latest_first):
            # A run is long, and reads the release that it began with to its end.
            if not (
                release.is_pruned or others.filter(started_at__lte=successor.published_at).exists()
            ):
                _empty(release)


def _empty(release: Release) -> None:
    for model in (SearchKey, Relation, Synset):
        delete_rows(model.objects.filter(release=release))
    others = Release.objects.filter(is_pruned=False).exclude(pk=release.pk).defer("report")
    for name in files_of(release).difference(*map(files_of, others)):
        default_storage.delete(name)
    Release.objects.filter(pk=release.pk).update(is_pruned=True, original="")

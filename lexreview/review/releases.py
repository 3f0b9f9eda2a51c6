"""Importing releases, and what a new one means for the verdicts already given."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TypedDict

from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.formats.memory import collector_paused
from lexreview.formats.records import Lexicon
from lexreview.jobs.context import JobContext
from lexreview.review import release_changes
from lexreview.review.decisions import recompute_decisions
from lexreview.review.locking import locked
from lexreview.wordnets.importing import publish_release, stage_release
from lexreview.wordnets.models import Release, Wordnet
from lexreview.wordnets.planning import Plan, plan_import
from lexreview.wordnets.pruning import prune_releases
from lexreview.wordnets.sources import read_files


class Imported(TypedDict):
    """What an import did, as JSON that a job can keep."""

    releases: list[int]
    unchanged: list[str]
    skipped: list[str]


@collector_paused()
def import_files(
    user: User | None, files: Sequence[tuple[Path, str]], context: JobContext
) -> Imported:
    """Import (path, name to show) pairs: all of them or, if one is refused, none."""
    require_admin(user)
    return import_lexicons(user, read_files(files, context.progress), context)


@collector_paused()
def import_lexicons(
    user: User | None, lexicons: Sequence[Lexicon], context: JobContext
) -> Imported:
    require_admin(user)
    plans = plan_import(lexicons)
    staged = [(plan, stage_release(user, plan, context)) for plan in plans.releases]
    for plan, release in staged:
        if plan.previous:
            context.progress(f"Comparing {plan.lexicon.id} with its last release", 0)
            release.report["file_changes"] = release_changes.compare(plan.previous, plan.lexicon)
    if staged:
        _publish(user, staged, context)
    # With those of an earlier attempt, which may have been killed just here.
    made = list(Release.objects.filter(job=context.job).exclude(published_at=None).order_by("pk"))
    for release in made:
        release_changes.carry_candidates_over(release)
    prune_releases(context.job)
    keys = {release.wordnet.key for release in made}
    return {
        "releases": [release.pk for release in made],
        "unchanged": [key for key in plans.unchanged if key not in keys],
        "skipped": plans.skipped,
    }


def _publish(user: User | None, staged: list[tuple[Plan, Release]], context: JobContext) -> None:
    with ExitStack() as locks:
        # All of them: a reference's new release changes what the others inherit.
        everyone = [locks.enter_context(locked(w)) for w in Wordnet.objects.order_by("pk")]
        context.confirm()
        for plan, release in staged:
            wordnet = next(w for w in everyone if w.pk == release.wordnet_id)
            if wordnet.release != plan.previous:
                message = _("%(wordnet)s was imported anew meanwhile. Import the file again.")
                raise Refusal(message % {"wordnet": wordnet.key})
            publish_release(user, wordnet, release)

        imported = {release.wordnet_id: (plan, release) for plan, release in staged}
        for wordnet in Wordnet.objects.reviewed().select_related("reference"):
            if cause := imported.get(wordnet.pk) or imported.get(wordnet.reference_id or 0):
                plan, release = cause
                before = release_changes.outcomes(wordnet)
                recompute_decisions(wordnet)
                release_changes.note_decisions(wordnet, before, plan.previous, release)
        for _plan, release in staged:
            release.save(update_fields=["report"])

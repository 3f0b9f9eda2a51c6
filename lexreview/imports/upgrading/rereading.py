"""Reading again the wordnets that an earlier version of LexReview read."""

from django.db.models import QuerySet

from lexreview.formats.memory import collector_paused
from lexreview.imports.releases.staging import stage_release
from lexreview.imports.releases.switching import Switch, finish_switches, switch_releases
from lexreview.imports.upgrading.recovery import Recovery, corrected_ids
from lexreview.jobs.context import JobContext
from lexreview.wordnets.models import READER, Release, Wordnet


def stale_wordnets() -> QuerySet[Wordnet]:
    return Wordnet.objects.filter(release__reader__lt=READER).order_by("-is_reference", "pk")


@collector_paused()
def reread_wordnets(context: JobContext) -> None:
    """Each gets a release that stands in for its live one, with the same step back."""
    finish_switches()
    recovery, switches = Recovery(), []
    for wordnet in stale_wordnets():
        stale = Release.objects.get(pk=wordnet.current_release_id)
        context.progress(f"Reading {wordnet.key}", 0)
        plan = recovery.plan(stale)
        release = stage_release(None, plan, context)
        heirs = corrected_ids(stale, plan.lexicon)
        release.report["reread"] = {"of": stale.pk, "has_same_ids": not (heirs.moved or heirs.gone)}
        release.save(update_fields=["report"])
        switches.append(Switch(stale, release, heirs))
    # Together, so that no decision is settled between a new reference and an old wordnet.
    switch_releases(None, switches, context)
    for switch in switches:
        Release.objects.filter(previous=switch.left).update(previous=switch.arriving)

"""Making other releases current, by an import or a step back, with the decisions following."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.errors import Conflict
from lexreview.jobs.context import JobContext
from lexreview.jobs.models import Job
from lexreview.review import release_changes
from lexreview.review.decisions import settle, unsettle
from lexreview.review.handover import stage_handover
from lexreview.review.locking import as_it_is_now, locked
from lexreview.wordnets.importing import make_current, publish_release
from lexreview.wordnets.models import Release, Wordnet
from lexreview.wordnets.preloading import preload
from lexreview.wordnets.pruning import prune_releases
from lexreview.wordnets.succession import Succession


@dataclass(frozen=True)
class Switch:
    left: Release | None
    arriving: Release
    succession: Succession
    is_step_back: bool = False


def switch_releases(user: User | None, switches: Sequence[Switch], context: JobContext) -> None:
    if switches:
        preload([switch.arriving for switch in switches], context.progress)
        _publish(user, switches, context)
    clear_away(context.job)


def _publish(user: User | None, switches: Sequence[Switch], context: JobContext) -> None:
    handovers = {
        s.arriving.pk: stage_handover(
            s.arriving.wordnet, s.arriving, s.succession, is_step_back=s.is_step_back
        )
        for s in switches
        if s.left
    }
    heirs = Wordnet.objects.reviewed().filter(reference__in=[s.arriving.wordnet for s in switches])
    before = {heir: release_changes.standings(heir) for heir in heirs}
    with ExitStack() as locks:
        everyone = {w.pk: locks.enter_context(locked(w)) for w in Wordnet.objects.order_by("pk")}
        context.confirm()
        for switch in switches:
            wordnet = everyone[switch.arriving.wordnet_id]
            if wordnet.release != switch.left:
                message = _("%(wordnet)s was imported anew meanwhile. Look at it, and try again.")
                raise Conflict(message % {"wordnet": wordnet.key})
            if switch.left:
                handovers[switch.arriving.pk].complete(wordnet)
            if switch.is_step_back:
                make_current(wordnet, switch.arriving)
                audit(user, "went back", wordnet.key, f"to version {switch.arriving.version}")
            else:
                publish_release(user, wordnet, switch.arriving)
        for heir in before:
            unsettle(heir)
    for switch in switches:
        release = switch.arriving
        rows = handovers[release.pk].finish() if switch.left else []
        for heir in (each for each in before if each.reference_id == release.wordnet_id):
            settle(heir)
            rows += release_changes.changes_since(as_it_is_now(heir), before[heir])
        if not switch.is_step_back:
            release.report["decisions"] = rows
            release.save(update_fields=["report"])


def finish_switches() -> None:
    """All is done in the publishing transaction."""


def clear_away(job: Job) -> None:
    prune_releases(job, lambda release: None)

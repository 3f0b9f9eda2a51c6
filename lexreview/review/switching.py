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
from lexreview.review.decisions import recompute_decisions
from lexreview.review.locking import locked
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
    for release in Release.objects.filter(job=context.job).exclude(number=None):
        release_changes.carry_candidates_over(release)
    clear_away(context.job)


def _publish(user: User | None, switches: Sequence[Switch], context: JobContext) -> None:
    with ExitStack() as locks:
        everyone = {w.pk: locks.enter_context(locked(w)) for w in Wordnet.objects.order_by("pk")}
        context.confirm()
        for switch in switches:
            wordnet = everyone[switch.arriving.wordnet_id]
            if wordnet.release != switch.left:
                message = _("%(wordnet)s was imported anew meanwhile. Look at it, and try again.")
                raise Conflict(message % {"wordnet": wordnet.key})
            if switch.is_step_back:
                make_current(wordnet, switch.arriving)
                audit(user, "went back", wordnet.key, f"to version {switch.arriving.version}")
            else:
                publish_release(user, wordnet, switch.arriving)
        switched = {switch.arriving.wordnet_id: switch for switch in switches}
        for wordnet in Wordnet.objects.reviewed().select_related("reference"):
            if cause := switched.get(wordnet.pk) or switched.get(wordnet.reference_id or 0):
                before = release_changes.outcomes(wordnet)
                recompute_decisions(wordnet)
                release_changes.note_decisions(wordnet, before, cause.left, cause.arriving)
                if not cause.is_step_back:
                    cause.arriving.save(update_fields=["report"])


def finish_switches() -> None:
    """All is done in the publishing transaction."""


def clear_away(job: Job) -> None:
    prune_releases(job, lambda release: None)

"""Making other releases current, by an import or a step back, with the decisions following.

All is prepared unseen, one short transaction switches, and the rest is done in short steps.
The arriving release's `pending` says what that rest is, so that any later job can end it.
"""

import uuid
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.errors import Conflict
from lexreview.imports.handover.handover import Handover, finish_handover
from lexreview.imports.handover.report import changes_since, standings
from lexreview.imports.releases.preloading import preload
from lexreview.imports.releases.pruning import prune_releases
from lexreview.imports.releases.references import choose_reference, may_inherit_from
from lexreview.jobs.context import JobContext
from lexreview.review.decisions.deciding import settle, unsettle
from lexreview.review.decisions.locking import as_it_is_now, locked
from lexreview.wordnets.current import all_wordnets, live_wordnets
from lexreview.wordnets.graphs import inherited_release
from lexreview.wordnets.identity.succession import Succession
from lexreview.wordnets.models import Release, Wordnet


@dataclass(frozen=True)
class Switch:
    left: Release | None
    arriving: Release
    succession: Succession
    is_step_back: bool = False
    is_older: bool = False
    """An import of an older version: as on a step back, what it lacks was removed by nobody."""


def switch_releases(user: User | None, switches: Sequence[Switch], context: JobContext) -> None:
    """All of them or none. Call `finish_switches` first, since one switch builds on the last."""
    if switches:
        preload([switch.arriving for switch in switches], context.progress)
        _publish(user, [(switch, _prepare(switch, switches)) for switch in switches], context)
    finish_switches()
    prune_releases(context.job)


def _prepare(switch: Switch, together: Sequence[Switch]) -> Handover | None:
    release, wordnet = switch.arriving, as_it_is_now(switch.arriving.wordnet)
    _require_as_left(wordnet, switch)
    switched = {each.arriving.wordnet_id for each in together}
    others = (w for w in live_wordnets().values() if w.pk not in switched)
    release.pending = {
        "left": wordnet.release_id,
        "is_step_back": switch.is_step_back,
        "heirs": {w.key: standings(w) for w in others if may_inherit_from(w, release)},
    }
    release.save(update_fields=["pending"])
    if switch.left is None:
        return None
    is_earlier = switch.is_step_back or switch.is_older
    handover = Handover(wordnet, release, switch.succession, is_earlier)
    handover.stage()
    return handover


def _publish(
    user: User | None, prepared: Sequence[tuple[Switch, Handover | None]], context: JobContext
) -> None:
    with ExitStack() as locks:
        # All of them: a reference's new release changes what the others inherit.
        everyone = [locks.enter_context(locked(w)) for w in Wordnet.objects.order_by("pk")]
        inherited = {w.pk: inherited_release(w) for w in everyone if w.release_id}
        context.confirm()
        for switch, handover in prepared:
            wordnet = as_it_is_now(switch.arriving.wordnet)
            _require_as_left(wordnet, switch)
            if handover:
                handover.complete(wordnet)
                del inherited[wordnet.pk]
            if switch.is_step_back:
                _step_back(user, wordnet, switch.arriving)
            else:
                publish_release(user, wordnet, switch.arriving)
        now = all_wordnets()
        for pk, before in inherited.items():
            if inherited_release(now[pk]) != before:
                unsettle(now[pk])


def _require_as_left(wordnet: Wordnet, switch: Switch) -> None:
    is_lost = Release.objects.filter(pk=switch.arriving.pk, is_pruned=True).exists()
    if is_lost or wordnet.release_id != (switch.left.pk if switch.left else None):
        message = _("%(wordnet)s was imported anew meanwhile. Look at it, and try again.")
        raise Conflict(message % {"wordnet": wordnet.key})


def publish_release(user: User | None, wordnet: Wordnet, release: Release) -> None:
    if wordnet.release_id is None:
        choose_reference(wordnet, release)
    _make_current(wordnet, release)
    release.number = wordnet.releases.aggregate(last=Max("number", default=0))["last"] + 1
    release.published_at = timezone.now()
    release.save(update_fields=["number", "published_at"])
    audit(user, "import", wordnet.key, f"version {release.version}")


def _step_back(user: User | None, wordnet: Wordnet, release: Release) -> None:
    left = wordnet.releases.values_list("version", flat=True).get(pk=wordnet.current_release_id)
    _make_current(wordnet, release)
    audit(user, "went back", wordnet.key, f"from version {left} to {release.version}")


def _make_current(wordnet: Wordnet, release: Release) -> None:
    wordnet.release, wordnet.graph_token = release, uuid.uuid4()
    wordnet.label, wordnet.language = release.metadata["label"], release.metadata["language"]
    wordnet.save()
    Release.objects.filter(pk=release.pk).update(last_job=None)


def finish_switches() -> None:
    """Settle decisions and write the report, for each live release that still waits for that."""
    live = Wordnet.objects.values("release")
    for release in Release.objects.filter(pk__in=live, pending__isnull=False).order_by("pk"):
        assert release.pending
        left = Release.objects.filter(pk=release.pending["left"] or 0).first()
        rows = finish_handover(release.wordnet, left) if left else []
        for key, heir in live_wordnets().items():
            if inherited_release(heir) == release.pk:
                settle(heir)
                rows += changes_since(as_it_is_now(heir), release.pending["heirs"].get(key, {}))
        told, part = release, "decisions"
        if left and release.pending["is_step_back"]:
            told, part = left, "step_back"
        with transaction.atomic():
            if Release.objects.filter(pk=release.pk, pending__isnull=False).update(pending=None):
                told.report[part] = rows
                told.save(update_fields=["report"])

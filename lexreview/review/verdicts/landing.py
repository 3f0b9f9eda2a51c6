"""Saving an action's verdicts so that it lands whole, however large, and nobody waits for it."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.db.bulk import let_others_write
from lexreview.errors import Conflict
from lexreview.review.decisions import statuses
from lexreview.review.decisions.deciding import recompute_decisions, settle, unsettle
from lexreview.review.decisions.locking import locked
from lexreview.review.decisions.lookups import decisions_behind
from lexreview.review.models import Action, Decision, Stage, Verdict
from lexreview.wordnets.models import Wordnet

MOST_AT_ONCE = statuses.MOST_CHANGES
"""An action with more verdicts is staged, this many at a time."""
SILENT_FOR = timedelta(hours=1)


def land_at_once(wordnet: Wordnet, action: uuid.UUID, verdicts: Sequence[Verdict]) -> None:
    """The caller holds the lock."""
    _insert(action, verdicts)
    recompute_decisions(wordnet, decisions_behind(wordnet.release_id, {v.key for v in verdicts}))


def _insert(action: uuid.UUID, verdicts: Sequence[Verdict], stage: uuid.UUID | None = None) -> None:
    for verdict in verdicts:
        verdict.action, verdict.stage = action, stage
    Verdict.objects.bulk_create(verdicts)
    # While a stage was drafted, someone else may have been the first to answer.
    first = [verdict.decision for verdict in verdicts if not verdict.decision.pk]
    Decision.objects.bulk_create(first, ignore_conflicts=True)


class Staging:
    """Verdicts written in short transactions, and unseen until `landing` has ended."""

    def __init__(self, user: User, wordnet: Wordnet, action: uuid.UUID) -> None:
        discard_stages(Stage.objects.filter(user=user, action=action))  # An attempt cut short.
        self.user, self.wordnet, self.action = user, wordnet, action
        self.keys: set[str] = set()
        self._actions = Action.objects.filter(user=user, wordnet=wordnet)
        self._last_action = self._actions.aggregate(last=Max("pk"))["last"] or 0
        self._token = Stage.objects.create(user=user, action=action).token
        self._stage = Stage.objects.filter(token=self._token)

    def __enter__(self) -> "Staging":
        return self

    def __exit__(self, *_error: object) -> None:
        with suppress(DatabaseError):  # What is left is unseen, and `discard_silent_stages` waits.
            discard_stages(self._stage.all())

    def write(self, verdicts: Sequence[Verdict]) -> None:
        with self._turn():
            _insert(self.action, verdicts, self._token)
        self.keys.update(verdict.key for verdict in verdicts)
        let_others_write()

    @contextmanager
    def landing(self) -> Iterator[Wordnet]:
        """The transaction in which they become verdicts. Their decisions follow in steps."""
        with self._turn() as current:
            later = self._actions.filter(pk__gt=self._last_action).values("key")
            given = Verdict.objects.filter(action__in=later, user=self.user)
            if not self.keys.isdisjoint(given.values_list("key", flat=True)):
                raise Conflict(_("Meanwhile you answered some of these elsewhere. Try again."))
            yield current
            self._stage.delete()
            unsettle(current, self.user, self.action)
        settle(self.wordnet)

    @contextmanager
    def _turn(self) -> Iterator[Wordnet]:
        with locked(self.wordnet) as current:
            if not self._stage.filter(is_abandoned=False).update(heard_at=timezone.now()):
                raise Conflict(_("This was sent again, and the later request took over."))
            if current.release_id != self.wordnet.release_id:
                raise Conflict(_("The wordnet was imported anew meanwhile. Try again."))
            yield current


def discard_silent_stages() -> None:
    """Those of a process that was killed. One that does live on learns of it, and lands nothing."""
    discard_stages(Stage.objects.filter(heard_at__lt=timezone.now() - SILENT_FOR))


def discard_stages(stages: QuerySet[Stage]) -> None:
    for stage in stages:
        row = Stage.objects.filter(pk=stage.pk)
        with transaction.atomic():
            if not row.update(is_abandoned=True):
                continue  # It has just landed.
        written = Verdict.with_staged.filter(action=stage.action, stage=stage.token)
        while Verdict.with_staged.filter(pk__in=written.values("pk")[:MOST_AT_ONCE]).delete()[0]:
            let_others_write()
        row.delete()

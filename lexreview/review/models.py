import hashlib
import uuid
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Func, Q
from django.utils import timezone

from lexreview.accounts.models import User
from lexreview.review.changes.change import Change
from lexreview.review.changes.kinds import stored_change
from lexreview.review.choices import (
    Answer,
    Cause,
    FlagKind,
    MarkKind,
    Origin,
    Outcome,
    Reason,
    Status,
    VerdictState,
)
from lexreview.wordnets.models import Release, Wordnet

HOLD_TIME = timedelta(minutes=10)


CHANGE_COLUMNS = ("kind", "source", "relation", "target", "details")
"""What `stored_change` takes."""


def spare_key(key: str, release: int) -> str:
    """For a decision whose own key is taken."""
    return hashlib.sha256(f"{key} {release}".encode()).hexdigest()[:20]


class AboutChange(models.Model):
    """A change, and where it came from."""

    wordnet = models.ForeignKey(Wordnet, models.PROTECT, related_name="+", db_index=False)
    key = models.TextField()
    kind = models.CharField(max_length=30, default="add_relation")
    source = models.TextField()
    relation = models.TextField(blank=True, db_column="type")
    target = models.TextField(blank=True)
    details = models.TextField(blank=True)
    origin = models.CharField(max_length=10, choices=Origin)
    confidence = models.FloatField(null=True)
    run_number = models.PositiveIntegerField(null=True)

    class Meta:
        abstract = True

    @cached_property
    def change(self) -> Change:
        return stored_change(self.kind, self.source, self.relation, self.target, self.details)

    def shared_fields(self) -> dict[str, Any]:
        return {field.attname: getattr(self, field.attname) for field in AboutChange._meta.fields}


class Askable(AboutChange):
    """With what a card needs."""

    evidence = models.JSONField(default=dict)
    contest = models.CharField(max_length=20, blank=True)

    class Meta:
        abstract = True

    def set_change(self, wordnet: Wordnet, change: Change) -> None:
        for name in CHANGE_COLUMNS:
            setattr(self, name, getattr(change, name))
        self.change, self.key, self.contest = change, change.key(wordnet), change.contest


class Batch(models.Model):
    """One run's candidates for one wordnet. The one published last is live."""

    wordnet = models.ForeignKey(Wordnet, models.CASCADE, related_name="batches")
    release = models.ForeignKey(Release, models.CASCADE, related_name="+")
    run_number = models.PositiveIntegerField(null=True)
    is_scored = models.BooleanField(default=False)
    floor = models.FloatField(default=0)
    revision = models.PositiveBigIntegerField(help_text="The wordnet's, when this was written.")
    created_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True)
    turn = models.PositiveIntegerField(null=True, help_text="Counts the wordnet's publications.")


class Candidate(Askable):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="candidates", db_index=False)
    pos = models.TextField(help_text="The source's part of speech.")
    skipped = models.TextField(blank=True, help_text="The first concept that a bridge skips.")
    rank = models.PositiveIntegerField(help_text="Its place in the batch, best first.")
    status = models.CharField(max_length=10, choices=Status, help_text="Recomputed, never final.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "key"], name="once_per_batch")]
        indexes = [
            models.Index(fields=["batch", "status", "rank"]),
            models.Index(fields=["batch", "source"]),
            models.Index(fields=["batch", "target"]),
        ]


class Action(models.Model):
    """What one key press, bulk verdict or sheet did. Its parts carry its key, and go as one."""

    wordnet = models.ForeignKey(Wordnet, models.PROTECT, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    key = models.UUIDField()
    card = models.TextField(blank=True, help_text="The candidate that undoing it brings back.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "user"], name="one_action_per_key")]
        indexes = [models.Index(fields=["user", "wordnet", "-id"])]


class Stage(models.Model):
    """A large action that is being written. Its verdicts are unseen until this row is deleted."""

    token = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    action = models.UUIDField()
    is_abandoned = models.BooleanField(default=False)
    heard_at = models.DateTimeField(default=timezone.now)


class Backlog(models.Model):
    """Decisions, and then the queue's statuses, that are being worked out again step by step."""

    wordnet = models.ForeignKey(Wordnet, models.CASCADE, related_name="backlog")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.UUIDField(null=True, help_text="Only the decisions that the user's touched.")
    last_verdict = models.BigIntegerField(null=True, default=0, help_text="Null after the last.")
    last_candidate = models.TextField(blank=True)


class VerdictQuerySet(models.QuerySet["Verdict"]):
    def given(self) -> "VerdictQuerySet":
        """Those that are not retractions."""
        # Asked for `retracts=None`, SQLite would prefer that column's index to a useful one.
        return self.exclude(answer=Answer.RETRACT)

    def not_undone(self) -> "VerdictQuerySet":
        return self.given().filter(~is_retracted())

    def standing(self) -> "VerdictQuerySet":
        """Those that are neither undone nor replaced by a later one."""
        return self.not_undone().filter(~is_replaced())


# In SQL, since the ORM takes milliseconds to nest these, and every card needs them.
_IS_STAGED = "EXISTS (SELECT 1 FROM review_stage WHERE token = {})"
_IS_RETRACTED = (
    "EXISTS (SELECT 1 FROM review_verdict undo WHERE undo.retracts_id = {} "
    f"AND NOT {_IS_STAGED.format('undo.stage')})"
)
_IS_REPLACED = (
    "EXISTS (SELECT 1 FROM review_verdict later WHERE later.replaces_id = {} "
    f"AND NOT {_IS_STAGED.format('later.stage')} AND NOT {_IS_RETRACTED.format('later.id')})"
)


def _holds(sql: str, column: str) -> Func:
    return Func(column, template=sql.format("%(expressions)s"), output_field=models.BooleanField())


def is_retracted() -> Func:
    return _holds(_IS_RETRACTED, "pk")


def is_replaced() -> Func:
    return _holds(_IS_REPLACED, "pk")


class LandedVerdicts(models.Manager["Verdict"]):
    def get_queryset(self) -> VerdictQuerySet:
        return VerdictQuerySet(self.model, using=self._db).filter(~_holds(_IS_STAGED, "stage"))


class Verdict(AboutChange):
    """One person's answer, with the ids that they saw. Triggers refuse to change or delete a row.

    Undo appends a retraction. A change appends a verdict that replaces the earlier one for as long
    as it is not undone itself. `key` is its decision's `verdict_key`.
    """

    user = models.ForeignKey(User, models.PROTECT, related_name="verdicts", db_index=False)
    answer = models.CharField(max_length=10, choices=Answer)
    reason = models.CharField(max_length=15, choices=Reason, blank=True)
    note = models.TextField(blank=True)
    is_final = models.BooleanField(default=False, help_text="An adjudicator's ruling.")
    is_blind = models.BooleanField(default=True, help_text="No other's answer could be known.")
    retracts = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    replaces = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    action = models.UUIDField(help_text="Shared by verdicts given as one; makes a retry harmless.")
    stage = models.UUIDField(null=True, help_text="The token of the stage that wrote it.")
    ends = models.JSONField(help_text="The ILI and lemmas of each of its synsets, as seen.")
    is_sampled = models.BooleanField(default=False, help_text="Its card was drawn at random.")
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = LandedVerdicts.from_queryset(VerdictQuerySet)()
    with_staged = models.Manager["Verdict"]()

    decision: "Decision"
    """In the current release. This and `state` are set by `placed`."""
    state: VerdictState

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["action", "user", "key"], condition=Q(retracts=None), name="once_per_action"
            ),
            models.CheckConstraint(
                condition=Q(answer=Answer.RETRACT, retracts__isnull=False)
                | Q(answer__in=[Answer.ACCEPT, Answer.REJECT, Answer.UNSURE], retracts=None),
                name="only_a_retraction_retracts",
            ),
        ]
        indexes = [
            # With the user, or SQLite would look for a person's verdict among all of theirs.
            models.Index(fields=["key", "user"]),
            models.Index(fields=["action", "user"]),
            models.Index(fields=["user", "-id"]),
        ]


class Decision(Askable):
    """What follows from a candidate's verdicts in one release. The next release gets a copy."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="+", db_index=False)
    verdict_key = models.TextField(help_text="Its verdicts' key, which outlasts new ids.")
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.OPEN)
    reason = models.CharField(max_length=15, choices=Reason, blank=True)
    cause = models.CharField(max_length=15, choices=Cause, blank=True)
    decided_at = models.DateTimeField(null=True)
    revision = models.PositiveBigIntegerField(default=0)

    lost = models.JSONField(null=True, help_text="Each end that could not be followed, as it was.")
    lost_after = models.BigIntegerField(default=0, help_text="The last verdict before that.")
    void_until = models.BigIntegerField(default=0, help_text="The last one on another concept.")
    removed_after = models.BigIntegerField(default=0, help_text="The last before a file lost it.")
    is_displaced = models.BooleanField(default=False, help_text="Its ids are another decision's.")
    is_outgrown = models.BooleanField(default=False, help_text="A release made it redundant.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["release", "key"], name="one_decision_per_candidate"),
            models.UniqueConstraint(fields=["release", "verdict_key"], name="one_set_of_verdicts"),
        ]
        indexes = [
            models.Index(fields=["release", "outcome"]),
            models.Index(fields=["release", "revision"]),
            models.Index(fields=["release", "source"]),
            models.Index(fields=["release", "target"]),
        ]

    @property
    def counts_after(self) -> int:
        return max(self.void_until, self.lost_after)

    def counts(self, verdict: Verdict) -> bool:
        """Whether the verdict was given on the concepts that these ids now name."""
        return verdict.pk > self.counts_after


class Mark(models.Model):
    """One person's lasting statement about a synset. A quorum of them closes candidates."""

    wordnet = models.ForeignKey(Wordnet, models.PROTECT, related_name="marks")
    kind = models.CharField(max_length=10, choices=MarkKind)
    synset = models.TextField()
    first_id = models.TextField(help_text="The synset's when it was marked: it sets the quorum.")
    lost = models.JSONField(null=True, help_text="The synset as it was, if it was not followed.")
    note = models.TextField(blank=True)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    action = models.UUIDField(db_index=True)
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["wordnet", "kind", "synset", "user"],
                condition=Q(withdrawn_at=None, lost__isnull=True),
                name="one_standing_mark_each",
            )
        ]


class Flag(models.Model):
    """A fault for the maintainer: in a synset or, with type and target, in a known relation."""

    wordnet = models.ForeignKey(Wordnet, models.PROTECT, related_name="flags")
    kind = models.CharField(max_length=15, choices=FlagKind)
    synset = models.TextField()
    type = models.TextField(blank=True)
    target = models.TextField(blank=True)
    lost = models.JSONField(null=True, help_text="Each end that could not be followed, as it was.")
    note = models.TextField(blank=True)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)


class Hold(models.Model):
    """The card that a person has open in a wordnet."""

    wordnet = models.ForeignKey(Wordnet, models.CASCADE, related_name="holds", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    card = models.TextField()
    key = models.TextField(help_text="The candidate that leads the card.")
    is_sampled = models.BooleanField(default=False)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wordnet", "user"], name="one_hold_each")]


class Skip(models.Model):
    """A candidate that a person has put off for a while."""

    wordnet = models.ForeignKey(Wordnet, models.CASCADE, related_name="skips")
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    key = models.TextField()
    action = models.UUIDField(null=True)
    note = models.TextField(blank=True, help_text="What was typed on the card, for its return.")
    expires_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["user", "action"])]


class SavedFilter(models.Model):
    """A named part of a wordnet's queue, assigned to one person."""

    wordnet = models.ForeignKey(Wordnet, models.CASCADE, related_name="saved_filters")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    query = models.TextField(blank=True, help_text="The query string of the review page.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["wordnet", "user", "name"], name="one_filter_per_name")
        ]

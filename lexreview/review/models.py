import hashlib
from datetime import timedelta
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from lexreview.accounts.models import User
from lexreview.review.choices import (
    Answer,
    Cause,
    FlagKind,
    MarkKind,
    Origin,
    Outcome,
    Reason,
    Status,
)
from lexreview.review.saved_filters import SavedFilter  # noqa: F401
from lexreview.wordnets.models import Release, Wordnet
from ntnmodel.relations import PARENT_TYPES, Edge

HOLD_TIME = timedelta(minutes=10)


def candidate_key(wordnet: Wordnet, edge: Edge) -> str:
    """A candidate's identity in short, the same in every run and on every site."""
    return hashlib.sha256("\0".join((wordnet.key, *edge)).encode()).hexdigest()[:20]


def card_of(edge: Edge) -> str:
    """Rival parents of a synset share a card; any other candidate has its own."""
    return edge[0] if edge[1] in PARENT_TYPES else " ".join(edge)


class Proposed(models.Model):
    """A candidate's identity, and where it came from."""

    wordnet = models.ForeignKey(Wordnet, models.PROTECT, related_name="+", db_index=False)
    key = models.TextField()
    source = models.TextField()
    type = models.TextField()
    target = models.TextField()
    origin = models.CharField(max_length=10, choices=Origin)
    confidence = models.FloatField(null=True)
    run_number = models.PositiveIntegerField(null=True)

    class Meta:
        abstract = True

    @property
    def edge(self) -> Edge:
        return self.source, self.type, self.target

    def proposal_fields(self) -> dict[str, Any]:
        return {field.attname: getattr(self, field.attname) for field in Proposed._meta.fields}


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


class Candidate(Proposed):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="candidates", db_index=False)
    evidence = models.JSONField(default=dict)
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


class VerdictQuerySet(models.QuerySet["Verdict"]):
    def given(self) -> "VerdictQuerySet":
        """Those that are not retractions."""
        # Asked for `retracts=None`, SQLite would prefer that column's index to a useful one.
        return self.exclude(answer=Answer.RETRACT)

    def standing(self) -> "VerdictQuerySet":
        """Those that are neither a retraction nor retracted."""
        # PostgreSQL sees an anti-join only in this form, and otherwise reads every verdict.
        return self.given().filter(retraction__retracts=None)


class Verdict(Proposed):
    """One person's answer. Triggers refuse to change or delete a row: undo appends."""

    user = models.ForeignKey(User, models.PROTECT, related_name="verdicts", db_index=False)
    answer = models.CharField(max_length=10, choices=Answer)
    reason = models.CharField(max_length=15, choices=Reason, blank=True)
    note = models.TextField(blank=True)
    is_final = models.BooleanField(default=False, help_text="An adjudicator's ruling.")
    retracts = models.OneToOneField("self", models.PROTECT, null=True, related_name="retraction")
    action = models.UUIDField(help_text="Shared by verdicts given as one; makes a retry harmless.")
    ends = models.JSONField(help_text="The ILI and lemmas of source and target, as seen.")
    is_sampled = models.BooleanField(default=False, help_text="Its card was drawn at random.")
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = VerdictQuerySet.as_manager()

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
            models.Index(fields=["key"]),
            models.Index(fields=["action", "user"]),
            models.Index(fields=["source", "wordnet"]),
            models.Index(fields=["target", "wordnet"]),
            models.Index(fields=["user", "-id"]),
        ]


class Decision(Proposed):
    """What follows from a candidate's verdicts. It outlives batches, as they do."""

    evidence = models.JSONField(default=dict)
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.OPEN)
    reason = models.CharField(max_length=15, choices=Reason, blank=True)
    cause = models.CharField(max_length=15, choices=Cause, blank=True)
    decided_at = models.DateTimeField(null=True)
    revision = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key"], name="one_decision_per_candidate")]
        indexes = [
            models.Index(fields=["wordnet", "outcome"]),
            models.Index(fields=["wordnet", "revision"]),
        ]


class Mark(models.Model):
    """A lasting statement about a synset, which closes candidates until it is withdrawn."""

    wordnet = models.ForeignKey(Wordnet, models.PROTECT, related_name="marks")
    kind = models.CharField(max_length=10, choices=MarkKind)
    synset = models.TextField()
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    action = models.UUIDField(db_index=True)
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["wordnet", "kind", "synset"],
                condition=Q(withdrawn_at=None),
                name="one_standing_mark",
            )
        ]


class Flag(models.Model):
    """A fault for the maintainer: in a synset or, with type and target, in a known relation."""

    wordnet = models.ForeignKey(Wordnet, models.PROTECT, related_name="flags")
    kind = models.CharField(max_length=15, choices=FlagKind)
    synset = models.TextField()
    type = models.TextField(blank=True)
    target = models.TextField(blank=True)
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
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_skip_each")]

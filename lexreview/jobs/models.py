from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lexreview.accounts.models import User


class State(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


class Queue(models.TextChoices):
    TRAINING = "training"
    SHORT = "short"
    FOREGROUND = "foreground"


ACTIVE = (State.QUEUED, State.RUNNING)


class Job(models.Model):
    """A piece of long work. This row is the truth; a message carries only its id and attempt."""

    kind = models.CharField(max_length=20)
    subject = models.TextField(blank=True, db_default="", help_text="For the audit trail.")
    work = models.CharField(max_length=200, help_text="The dotted path of the function to call.")
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=10, choices=Queue)
    is_exclusive = models.BooleanField(default=False)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=1)
    crashes = models.PositiveIntegerField(default=0)
    stages = models.JSONField(default=list, help_text="[name, share done] pairs, in order.")
    log = models.TextField(blank=True)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True)

    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heard_at = models.DateTimeField(default=timezone.now, help_text="Last heartbeat or message.")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind"],
                condition=models.Q(is_exclusive=True, state__in=ACTIVE),
                name="one_active_exclusive_job",
            )
        ]

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    def is_open_to(self, user: User) -> bool:
        """Its stages and its error may name files and wordnets."""
        return user.is_admin or self.user_id == user.pk

    def change(self, expected: State, **fields: Any) -> bool:
        """Update the row only while it is still in this attempt and the `expected` state."""
        this_attempt = Job.objects.filter(pk=self.pk, attempt=self.attempt, state=expected)
        return bool(this_attempt.update(**fields))

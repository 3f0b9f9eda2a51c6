from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """People are deactivated, never deleted: their verdicts stay."""

    @property
    def is_admin(self) -> bool:
        return self.is_active and self.is_superuser


class AccessLink(models.Model):
    """A one-time link that sets a password. One with no user creates the first admin."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    """Acts as its user on the API. Only a digest is kept, so it is shown once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)


class Action(models.Model):
    """A request that was carried out, by which a repeat of it is known."""

    key = models.CharField(max_length=64, unique=True, help_text="A digest of its user and id.")
    digest = models.CharField(max_length=64, help_text="Of its content.")
    answer = models.JSONField(null=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)


class AuditEvent(models.Model):
    """Who did what. An event with no user came from a command or a schedule."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=40)
    subject = models.TextField()
    detail = models.TextField(blank=True)

import unicodedata
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac


def name_key(name: str) -> str:
    """The same for names that differ only in case, which SQLite knows for ASCII alone."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


class User(AbstractUser):
    """People are deactivated, never deleted: their verdicts stay."""

    name_key = models.TextField(  # noqa: DJ001
        null=True,
        unique=True,
        editable=False,
        help_text="Null for the later of two people who had one name before that was refused.",
    )
    deactivations = models.PositiveIntegerField(default=0, editable=False)

    def save(self, *arguments: Any, **options: Any) -> None:
        if self._state.adding:
            self.name_key = name_key(self.username)
        super().save(*arguments, **options)

    def get_session_auth_hash(self) -> str:
        """A login lasts while this stays the same, so each deactivation ends them all."""
        of_password = super().get_session_auth_hash()
        if not self.deactivations:
            return of_password
        return salted_hmac(f"deactivation {self.deactivations}", of_password).hexdigest()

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


class SentRequest(models.Model):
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

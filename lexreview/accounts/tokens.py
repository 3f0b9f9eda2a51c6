"""API tokens."""

import secrets
from datetime import timedelta

from django.utils import timezone

from lexreview.accounts.audit import audit
from lexreview.accounts.links import digest
from lexreview.accounts.models import ApiToken, User
from lexreview.accounts.people import require_admin

# So that a secret scanner, or a person, can tell what a stray one is.
PREFIX = "lexreview_"
# Noting each use would make every read a write.
NOTE_USE_EVERY = timedelta(minutes=5)


def create_token(user: User, name: str) -> str:
    secret = PREFIX + secrets.token_urlsafe(32)
    user.tokens.create(name=name, digest=digest(secret))
    audit(user, "token created", user.username, name)
    return secret


def revoke_token(actor: User, token: ApiToken) -> None:
    if token.user_id != actor.pk:
        require_admin(actor)
    token.delete()
    audit(actor, "token revoked", token.user.username, token.name)


def token_user(secret: str) -> User | None:
    usable = ApiToken.objects.filter(digest=digest(secret), user__is_active=True)
    token, now = usable.select_related("user").first(), timezone.now()
    if token and (token.used_at is None or token.used_at < now - NOTE_USE_EVERY):
        ApiToken.objects.filter(pk=token.pk).update(used_at=now)
    return token.user if token else None

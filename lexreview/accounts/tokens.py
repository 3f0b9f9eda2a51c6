"""API tokens."""

from datetime import timedelta
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.links import digest
from lexreview.accounts.models import ApiToken, User
from lexreview.accounts.people import require_admin
from lexreview.accounts.repeats import is_repeat, secret_of
from lexreview.errors import Conflict

# So that a secret scanner, or a person, can tell what a stray one is.
PREFIX = "lexreview_"
# Noting each use would make every read a write.
NOTE_USE_EVERY = timedelta(minutes=5)


@transaction.atomic
def create_token(user: User, name: str, action: UUID | None = None) -> str:
    """The secret. A repeat of the action gets the same one, unless that has been revoked."""
    action = action or uuid4()
    is_new = not is_repeat(user, action, ["token", name])
    secret = PREFIX + secret_of(user, action)
    if is_new:
        user.tokens.create(name=name, digest=digest(secret))
        audit(user, "token created", user.username, name)
    elif not user.tokens.filter(digest=digest(secret)).exists():
        raise Conflict(_("This was sent before, and its token has since been revoked."))
    return secret


@transaction.atomic
def revoke_token(actor: User, token: ApiToken) -> None:
    if token.user_id != actor.pk:
        require_admin(actor)
    if token.delete()[0]:
        audit(actor, "token revoked", token.user.username, token.name)


def token_user(secret: str) -> User | None:
    usable = ApiToken.objects.filter(digest=digest(secret), user__is_active=True)
    token, now = usable.select_related("user").first(), timezone.now()
    if token and (token.used_at is None or token.used_at < now - NOTE_USE_EVERY):
        ApiToken.objects.filter(pk=token.pk).update(used_at=now)
    return token.user if token else None

"""One-time links, which stand in for default passwords and for email."""

import hashlib
import secrets
from datetime import timedelta
from uuid import UUID

from axes.utils import reset as forget_failed_logins
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import AccessLink, User
from lexreview.accounts.people import create_user, has_admin, require_admin
from lexreview.accounts.repeats import is_repeat, secret_of
from lexreview.errors import Conflict, Refusal

LIFETIME = timedelta(days=7)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@transaction.atomic
def issue_link(user: User | None, token: str = "") -> str:
    """A new link's token; the person's earlier links stop working."""
    token = token or secrets.token_urlsafe(32)
    AccessLink.objects.filter(user=user).delete()
    AccessLink.objects.create(user=user, digest=digest(token), expires_at=timezone.now() + LIFETIME)
    return token


@transaction.atomic
def reset_link(actor: User | None, user: User, action: UUID | None = None) -> str:
    """A link for a forgotten password. The old password works until the link is used."""
    require_admin(actor)
    if not user.is_active:
        raise Refusal(_("%(name)s is deactivated.") % {"name": user.username})
    token, is_new = link_token(actor, action, ["link", user.pk])
    if is_new:
        audit(actor, "password link made", user.username)
        issue_link(user, token)
    return token


def link_token(actor: User | None, action: UUID | None, content: object) -> tuple[str, bool]:
    """The token for the action's link, and whether that is still to be issued."""
    if actor is None or action is None:
        return secrets.token_urlsafe(32), True
    is_new, token = not is_repeat(actor, action, content), secret_of(actor, action)
    if not is_new and find_link(token) is None:
        raise Conflict(_("This was sent before, and its link has since been used or replaced."))
    return token, is_new


def find_link(token: str) -> AccessLink | None:
    link = AccessLink.objects.filter(digest=digest(token), expires_at__gt=timezone.now()).first()
    if link is None:
        return None
    is_usable = link.user.is_active if link.user else not has_admin()
    return link if is_usable else None


@transaction.atomic
def redeem_link(link: AccessLink, name: str, password: str) -> User:
    """Set the password of the link's user, or create the first admin as `name`.

    Their tokens go too, since whoever had the old password could have made one.
    """
    if not AccessLink.objects.filter(pk=link.pk).delete()[0]:
        raise Refusal(_("This link has been used already."))
    user = link.user or create_user(None, name, is_admin=True)
    change_password(user, password)
    for token in user.tokens.all():
        audit(user, "token revoked", user.username, token.name)
    user.tokens.all().delete()
    return user


def change_password(user: User, password: str) -> None:
    """It also ends the person's logins, open links and lockouts."""
    user.set_password(password)
    user.save(update_fields=["password"])
    AccessLink.objects.filter(user=user).delete()
    forget_failed_logins(username=user.username)
    audit(user, "password set", user.username)

"""One-time links, which stand in for default passwords and for email."""

import hashlib
import secrets
from datetime import timedelta

from axes.utils import reset as forget_failed_logins
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import AccessLink, User
from lexreview.accounts.people import create_user, has_admin, require_admin
from lexreview.errors import Refusal

LIFETIME = timedelta(days=7)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@transaction.atomic
def issue_link(user: User | None) -> str:
    """A new link's token; the person's earlier links stop working."""
    token = secrets.token_urlsafe(32)
    AccessLink.objects.filter(user=user).delete()
    AccessLink.objects.create(user=user, digest=digest(token), expires_at=timezone.now() + LIFETIME)
    return token


def reset_link(actor: User | None, user: User) -> str:
    """A link for a forgotten password. The old password works until the link is used."""
    require_admin(actor)
    if not user.is_active:
        raise Refusal(_("%(name)s is deactivated.") % {"name": user.username})
    audit(actor, "password link made", user.username)
    return issue_link(user)


def find_link(token: str) -> AccessLink | None:
    link = AccessLink.objects.filter(digest=digest(token), expires_at__gt=timezone.now()).first()
    if link is None:
        return None
    is_usable = link.user.is_active if link.user else not has_admin()
    return link if is_usable else None


@transaction.atomic
def redeem_link(link: AccessLink, name: str, password: str) -> User:
    """Set the password of the link's user, or create the first admin as `name`."""
    if not AccessLink.objects.filter(pk=link.pk).delete()[0]:
        raise Refusal(_("This link has been used already."))
    user = link.user or create_user(None, name, is_admin=True)
    change_password(user, password)
    return user


def change_password(user: User, password: str) -> None:
    """It also ends the person's logins, open links and lockouts."""
    user.set_password(password)
    user.save(update_fields=["password"])
    AccessLink.objects.filter(user=user).delete()
    forget_failed_logins(username=user.username)
    audit(user, "password set", user.username)

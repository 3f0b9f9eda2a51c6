"""Creating people, and who counts as an admin."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.errors import Forbidden, Refusal


def require_admin(user: User | None) -> None:
    """No user means a command or a schedule, which already has the database in hand."""
    if user is not None and not user.is_admin:
        raise Forbidden(_("Only an admin may do this."))


def has_admin() -> bool:
    admins = User.objects.filter(is_superuser=True, is_active=True)
    return any(admin.has_usable_password() for admin in admins)


def create_user(actor: User | None, name: str, *, is_admin: bool = False) -> User:
    """A person who cannot log in until a one-time link has set their password."""
    require_admin(actor)
    if User.objects.filter(username__iexact=name).exists():
        raise Refusal(_("There is already a user named %(name)s.") % {"name": name})
    user = User(username=name, is_superuser=is_admin)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise Refusal(f"{name}: {' '.join(error.messages)}") from error
    user.save()
    audit(actor, "user added", user.username, "admin" if is_admin else "")
    return user

"""Creating and deactivating people, and who counts as an admin."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F, Q
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import AccessLink, User, name_key
from lexreview.errors import Forbidden, Refusal
from lexreview.formats.records import one_line


def require_admin(user: User | None) -> None:
    """No user means a command or a schedule, which already has the database in hand."""
    if user is not None and not user.is_admin:
        raise Forbidden(_("Only an admin may do this."))


def has_admin() -> bool:
    admins = User.objects.filter(is_superuser=True, is_active=True)
    return any(admin.has_usable_password() for admin in admins)


def find_user(name: str) -> User | None:
    """In any case. Where two people differ only by that, the exact spelling decides."""
    exact = User.objects.filter(username=User.normalize_username(name))
    return exact.first() or User.objects.filter(name_key=name_key(name)).first()


def create_user(actor: User | None, name: str, *, is_admin: bool = False) -> User:
    """A person who cannot log in until a one-time link has set their password."""
    require_admin(actor)
    name = User.normalize_username(name)
    user = User(username=name, is_superuser=is_admin)
    user.set_unusable_password()
    try:
        user.full_clean(validate_unique=False)
    except ValidationError as error:
        raise Refusal(one_line(f"{name}: {' '.join(error.messages)}")) from error
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        message = _("There is already a user named %(name)s.")
        raise Refusal(message % {"name": find_user(name)}) from None
    audit(actor, "user added", user.username, "admin" if is_admin else "")
    return user


@transaction.atomic
def set_admin(actor: User | None, user: User, is_admin: bool) -> None:
    if _change_standing(actor, user, "is_superuser", is_admin):
        audit(actor, "role changed", user.username, "admin" if is_admin else "no longer admin")


@transaction.atomic
def set_active(actor: User | None, user: User, is_active: bool) -> None:
    """A deactivated person loses their logins, links and tokens. Their verdicts stay."""
    if not _change_standing(actor, user, "is_active", is_active):
        return
    if not is_active:
        User.objects.filter(pk=user.pk).update(deactivations=F("deactivations") + 1)
        user.refresh_from_db(fields=["deactivations"])
        AccessLink.objects.filter(user=user).delete()
        user.tokens.all().delete()
    audit(actor, "user reactivated" if is_active else "user deactivated", user.username)


def lock_standing(user: User) -> None:
    """The admins are locked too, so that two of them cannot each remove the other."""
    people = User.objects.filter(Q(is_superuser=True) | Q(pk=user.pk))
    list(people.order_by("pk").select_for_update(no_key=True))


def _change_standing(actor: User | None, user: User, field: str, value: bool) -> bool:
    """Whether it was otherwise before."""
    require_admin(actor)
    lock_standing(user)
    had_admin = has_admin()
    changed = User.objects.filter(pk=user.pk).exclude(**{field: value}).update(**{field: value})
    if had_admin and not has_admin():
        raise Refusal(_("This is the only admin who can log in. Make someone else one first."))
    setattr(user, field, value)
    return bool(changed)

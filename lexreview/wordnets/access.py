"""Who may review which wordnet."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import lock_standing, require_admin, set_admin
from lexreview.accounts.staleness import Seen, require_as_seen
from lexreview.db.prepared import prepared
from lexreview.errors import Forbidden, Refusal
from lexreview.wordnets.current import live_wordnets
from lexreview.wordnets.models import Membership, Role, Wordnet, WordnetQuerySet


def find_wordnet(key: str) -> Wordnet:
    wordnets = live_wordnets()
    if key in wordnets:
        return wordnets[key]
    known = ", ".join(wordnets) or "-"
    message = _("There is no wordnet %(key)s. Imported: %(known)s")
    raise Refusal(message % {"key": key, "known": known})


def role_in(user: User, wordnet: Wordnet) -> Role | None:
    """The higher of the person's roles here and everywhere. An admin adjudicates everywhere."""
    if user.is_admin:
        return Role.ADJUDICATOR
    roles = {role for (role,) in _roles_held(user, wordnet)} if user.is_active else set()
    return next((role for role in reversed(Role) if role in roles), None)


@prepared
def _roles_held(user: User, wordnet: Wordnet) -> QuerySet[Membership, tuple[str]]:
    held = Membership.objects.filter(Q(wordnet=wordnet) | Q(wordnet=None), user=user)
    return held.values_list("role")


def require_role(user: User, wordnet: Wordnet, role: Role = Role.LEXICOGRAPHER) -> None:
    held = role_in(user, wordnet)
    if held is None:
        raise Forbidden(_("You have no role in %(wordnet)s.") % {"wordnet": wordnet.key})
    if held not in (role, Role.ADJUDICATOR):
        raise Forbidden(_("Only an adjudicator may do this."))


def people_of(wordnet: Wordnet) -> QuerySet[User]:
    """Those who have a role in it."""
    members = Membership.objects.filter(Q(wordnet=wordnet) | Q(wordnet=None)).values("user")
    return User.objects.filter(Q(is_superuser=True) | Q(pk__in=members), is_active=True)


def visible_wordnets(user: User) -> WordnetQuerySet:
    """The wordnets in which the person has a role, and the references."""
    wordnets = Wordnet.objects.live()
    if user.is_admin or user.memberships.filter(wordnet=None).exists():
        return wordnets
    return wordnets.filter(Q(is_reference=True) | Q(pk__in=user.memberships.values("wordnet")))


def set_role(actor: User | None, user: User, wordnet: Wordnet | None, role: Role | None) -> None:
    """Give, change or take away a role, in one wordnet or in all."""
    require_admin(actor)
    if role is None:
        Membership.objects.filter(user=user, wordnet=wordnet).delete()
    else:
        Membership.objects.update_or_create(user=user, wordnet=wordnet, defaults={"role": role})
    audit(actor, "role changed", user.username, f"{role or 'none'} in {wordnet or 'all wordnets'}")


def role_places() -> dict[str, Wordnet | None]:
    """Where a role can be held, by the name that `roles_of` gives it. None is everywhere."""
    return {"everywhere": None} | {f"in_{each.pk}": each for each in Wordnet.objects.reviewed()}


def roles_of(user: User) -> dict[str, Any]:
    """`is_admin`, and the role or "" in each place."""
    held: dict[int | None, str] = dict(user.memberships.values_list("wordnet", "role"))
    roles = {name: held.get(w.pk if w else None, "") for name, w in role_places().items()}
    return {"is_admin": User.objects.get(pk=user.pk).is_superuser} | roles


@transaction.atomic
def set_roles(actor: User | None, user: User, wanted: dict[str, Any], seen: Seen = None) -> None:
    """`wanted` and `seen` are as `roles_of` gives them. What `wanted` leaves out stays."""
    require_admin(actor)
    lock_standing(user)
    held, places = roles_of(user), role_places()
    require_as_seen(seen, held)
    for name in (name for name in places if wanted.get(name, held[name]) != held[name]):
        set_role(actor, user, places[name], Role(wanted[name]) if wanted[name] else None)
    set_admin(actor, user, wanted.get("is_admin", held["is_admin"]))

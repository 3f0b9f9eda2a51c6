"""Who may review which wordnet."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Forbidden, Refusal
from lexreview.prepared import prepared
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

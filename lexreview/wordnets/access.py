"""Who may review which wordnet."""

from django.db.models import Q
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Forbidden, Refusal
from lexreview.wordnets.models import Membership, Role, Wordnet, WordnetQuerySet


def find_wordnet(key: str) -> Wordnet:
    if wordnet := Wordnet.objects.live().filter(key=key).first():
        return wordnet
    known = ", ".join(Wordnet.objects.live().values_list("key", flat=True)) or "-"
    message = _("There is no wordnet %(key)s. Imported: %(known)s")
    raise Refusal(message % {"key": key, "known": known})


def role_in(user: User, wordnet: Wordnet) -> Role | None:
    """The higher of the person's roles here and everywhere. An admin adjudicates everywhere."""
    if user.is_admin:
        return Role.ADJUDICATOR
    held = user.memberships.filter(Q(wordnet=wordnet) | Q(wordnet=None))
    roles = set(held.values_list("role", flat=True)) if user.is_active else set()
    return next((role for role in reversed(Role) if role in roles), None)


def require_role(user: User, wordnet: Wordnet, role: Role = Role.LEXICOGRAPHER) -> None:
    held = role_in(user, wordnet)
    if held is None:
        raise Forbidden(_("You have no role in %(wordnet)s.") % {"wordnet": wordnet.key})
    if held not in (role, Role.ADJUDICATOR):
        raise Forbidden(_("Only an adjudicator may do this."))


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

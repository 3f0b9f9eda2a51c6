"""Adding a person with their roles."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from lexreview.accounts.links import digest, issue_link, link_token
from lexreview.accounts.models import AccessLink, User
from lexreview.accounts.people import create_user, require_admin
from lexreview.errors import Refusal
from lexreview.wordnets.access import set_role
from lexreview.wordnets.models import Role, Wordnet

ADMIN = "admin"


@transaction.atomic
def invite(
    actor: User | None,
    name: str,
    role: str,
    wordnets: Sequence[Wordnet],
    action: UUID | None = None,
) -> tuple[User, str]:
    """The new person, and their one-time link's token. No wordnets means all, later ones too."""
    require_admin(actor)
    if role == ADMIN and wordnets:
        raise Refusal(_("An admin has every wordnet, so name none."))
    token, is_new = link_token(actor, action, [name, role, [each.pk for each in wordnets]])
    if not is_new:
        link = AccessLink.objects.filter(digest=digest(token))
        return User.objects.get(pk__in=link.values("user")), token
    user = create_user(actor, name, is_admin=role == ADMIN)
    if role != ADMIN:
        for wordnet in wordnets or (None,):
            set_role(actor, user, wordnet, Role(role))
    return user, issue_link(user, token)

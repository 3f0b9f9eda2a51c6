"""Adding a person with their roles."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from lexreview.accounts.links import issue_link
from lexreview.accounts.models import User
from lexreview.accounts.people import create_user
from lexreview.errors import Refusal
from lexreview.wordnets.access import set_role
from lexreview.wordnets.models import Role, Wordnet

ADMIN = "admin"


@transaction.atomic
def invite(
    actor: User | None, name: str, role: str, wordnets: Sequence[Wordnet]
) -> tuple[User, str]:
    """The new person, and their one-time link's token. No wordnets means all, later ones too."""
    if role == ADMIN and wordnets:
        raise Refusal(_("An admin has every wordnet, so name none."))
    user = create_user(actor, name, is_admin=role == ADMIN)
    if role != ADMIN:
        for wordnet in wordnets or (None,):
            set_role(actor, user, wordnet, Role(role))
    return user, issue_link(user)

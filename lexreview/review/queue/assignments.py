"""Giving a person a part of the queue to work on. It guides them, and shuts nobody out."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.review.models import SavedFilter
from lexreview.wordnets.access import require_role, role_in, visible_wordnets
from lexreview.wordnets.models import Role, Wordnet


def assignments_of(user: User) -> QuerySet[SavedFilter]:
    own = SavedFilter.objects.filter(user=user, wordnet__in=visible_wordnets(user).reviewed())
    return own.select_related("wordnet").order_by("pk")


def assign_filter(
    adjudicator: User, wordnet: Wordnet, person: User, name: str, query: str
) -> SavedFilter:
    """It replaces the person's earlier one of that name."""
    require_role(adjudicator, wordnet, Role.ADJUDICATOR)
    if role_in(person, wordnet) is None:
        message = _("%(name)s has no role in %(wordnet)s.")
        raise Refusal(message % {"name": person.username, "wordnet": wordnet})
    saved, _created = wordnet.saved_filters.update_or_create(
        user=person, name=name, defaults={"query": query}
    )
    audit(adjudicator, "filter assigned", person.username, f"{name} in {wordnet}: {query}")
    return saved


def withdraw_filter(adjudicator: User, saved: SavedFilter) -> None:
    require_role(adjudicator, saved.wordnet, Role.ADJUDICATOR)
    saved.delete()
    audit(adjudicator, "filter withdrawn", saved.user.username, f"{saved.name} in {saved.wordnet}")

"""The helpers that a view's first line calls. Each raises where the person may not go on."""

from django.http import Http404, HttpRequest
from django_htmx.middleware import HtmxDetails

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.wordnets.access import require_role, role_in
from lexreview.wordnets.current import live_wordnets
from lexreview.wordnets.models import Role, Wordnet


class Request(HttpRequest):
    """A request that has passed the login middleware."""

    user: User
    htmx: HtmxDetails
    role: Role | None


def admin_only(request: Request) -> User:
    require_admin(request.user)
    return request.user


def wordnet_for(request: Request, key: str, role: Role = Role.LEXICOGRAPHER) -> Wordnet:
    wordnet = _wordnet(request, key)
    if request.role not in (role, Role.ADJUDICATOR):
        require_role(request.user, wordnet, role)
    return wordnet


def wordnet_to_read(request: Request, key: str) -> Wordnet:
    """As `wordnet_for`, but anyone who is logged in may read a reference."""
    wordnet = _wordnet(request, key)
    if request.role is None and not wordnet.is_reference:
        require_role(request.user, wordnet)
    return wordnet


def _wordnet(request: Request, key: str) -> Wordnet:
    wordnet = live_wordnets().get(key)
    if wordnet is None:
        raise Http404
    request.role = role_in(request.user, wordnet)
    return wordnet

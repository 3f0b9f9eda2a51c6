"""What a form sends beside its own fields: which action it is, its page, and what that showed."""

import json
import uuid
from typing import Any

from django import template
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html_join
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from lexreview.accounts.staleness import Seen
from lexreview.errors import Refusal

CSRF, ONCE, PAGE, SEEN = "csrfmiddlewaretoken", "once", "from_page", "seen"
LARGEST_ID = 2**63 - 1

register = template.Library()


@register.simple_tag(takes_context=True)
def once(context: template.RequestContext, values: Seen = None, **named: Any) -> SafeString:
    """In every form, in place of `csrf_token`. Any values come back from `seen_in`."""
    seen = {**(values or {}), **named}
    fields = {CSRF: context["csrf_token"], ONCE: uuid.uuid4(), PAGE: page_address(context.request)}
    fields |= {SEEN: json.dumps(seen, default=str)} if seen else {}
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', fields.items())


@register.filter
def page_address(request: HttpRequest) -> str:
    """The page that the person is on. After a POST, that is the one which held the form."""
    if request.method == "POST":
        address = request.POST.get(PAGE) or request.headers.get("Referer", "")
    else:
        address = request.headers.get("HX-Current-URL") or request.get_full_path()
    is_here = url_has_allowed_host_and_scheme(address, request.headers.get("Host"))
    return address if is_here and address.isprintable() else "/"


def go_back(request: HttpRequest) -> HttpResponse:
    return redirect(page_address(request))


def action_of(request: HttpRequest) -> uuid.UUID:
    """A script that names no action gets a new one each time."""
    try:
        return uuid.UUID(request.POST[ONCE]) if request.POST.get(ONCE) else uuid.uuid4()
    except ValueError:
        raise damaged() from None


def seen_in(request: HttpRequest) -> Seen:
    return read_seen(request.POST.get(SEEN))


def seen_id(request: HttpRequest, name: str) -> int | None:
    """The release or last verdict that the form's page showed. A script need not say."""
    seen = (seen_in(request) or {}).get(name)
    if seen is not None and not (isinstance(seen, int) and 0 <= seen <= LARGEST_ID):
        raise damaged()
    return seen


def read_seen(text: str | None) -> Seen:
    try:
        seen = json.loads(text or "{}")
    except (ValueError, RecursionError):
        raise damaged() from None
    if not isinstance(seen, dict):
        raise damaged()
    return seen or None


def damaged() -> Refusal:
    return Refusal(_("The form's hidden fields are damaged. Open its page again."))

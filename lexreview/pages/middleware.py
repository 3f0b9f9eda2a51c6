"""Login for everything, and refusals as pages."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from lexreview.errors import Forbidden, Refusal
from lexreview.pages.tags import plain


class LoginMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        # htmx would follow a redirect and swap the login page in for the card.
        if "HX-Request" in request.headers:
            return _plain(_("Your login has expired."), 401)
        return super().handle_no_permission(request, view_func)


class RefusalMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # PostgreSQL cannot even compare text that holds one.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return _plain(_("An address cannot hold a null character."), 400)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        status = 403 if isinstance(error, Forbidden) else 409
        if "HX-Request" in request.headers:
            return _plain(str(error), status)
        return render(request, "refused.html", {"message": error}, status=status)


def _plain(message: str, status: int) -> HttpResponse:
    return HttpResponse(plain(message), status=status, content_type="text/plain; charset=utf-8")

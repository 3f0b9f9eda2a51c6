"""Login for everything, and refusals as pages."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from lexreview.errors import Forbidden, Refusal
from lexreview.pages.sending import problems
from lexreview.pages.sending.unsent import Unsent, keep


class LoginMiddleware(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, *view: Any) -> Any:
        try:
            return super().process_view(request, *view)
        except Exception as error:
            return problems.unavailable_or_raise(request, error)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        # htmx would follow a redirect and swap the login page in for the card.
        if "HX-Request" in request.headers:
            return problems.not_done(request, _("Your login has expired."), 401)
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        unsent = Unsent.of(request)
        if not unsent.can_be_kept:
            messages.warning(request, _("Your login has expired."))
            return redirect_to_login(unsent.page)
        messages.warning(request, _("Your login has expired. What you sent is kept for you."))
        return redirect_to_login(keep(request, unsent))


class RefusalMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # PostgreSQL cannot even compare text that holds one.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return problems.not_done(request, _("An address cannot hold a null character."), 400)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            status = 403 if isinstance(error, Forbidden) else 409
            return problems.not_done(request, str(error), status, problems.unsent_form(request))
        return problems.unavailable(request, error) if problems.is_outage(error) else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if not isinstance(response, HttpResponseNotAllowed):
            return response
        message = _("This address takes no form.")
        if request.method == "GET":
            message = _("This address only takes a form, and has no page of its own.")
        explained = problems.not_done(request, message, 405)
        explained["Allow"] = response["Allow"]
        return explained

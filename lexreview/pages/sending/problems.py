"""What went wrong, in the form that the asker reads: JSON, plain text for htmx, or a page."""

import logging
import sqlite3
import sys

from django.core import exceptions
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from lexreview.pages.sending.unsent import Unsent, keep
from lexreview.pages.tags import plain

RETRY_SECONDS = 5
_TOO_MUCH = (
    exceptions.RequestDataTooBig,
    exceptions.TooManyFieldsSent,
    exceptions.TooManyFilesSent,
)

logger = logging.getLogger(__name__)


def not_done(
    request: HttpRequest,
    message: str,
    status: int,
    unsent: Unsent | None = None,
    *,
    may_resend: bool = False,
) -> HttpResponse:
    if short := _for_a_program(request, message, status):
        return short
    context = {"message": message, "unsent": unsent, "may_resend": may_resend}
    if request.method == "POST" and unsent and unsent.typed and unsent.can_be_kept:
        # Switching language loads a page anew, and this one holds the only copy of the text.
        context["own_address"] = keep(request, unsent)
    return render(request, "refused.html", context, status=status)


def _standing_alone(
    request: HttpRequest, message: str, status: int, unsent: Unsent | None = None
) -> HttpResponse:
    """With a page that needs no database, and nothing that middleware gives a request."""
    if short := _for_a_program(request, message, status):
        return short
    context = {"message": message, "unsent": unsent, "may_resend": True}
    context |= {"csrf_token": get_token(request)} if unsent else {}
    return HttpResponse(render_to_string("problem.html", context), status=status)


def _for_a_program(request: HttpRequest, message: str, status: int) -> HttpResponse | None:
    if request.path.startswith(("/api/v1/", "/api/schema/")):
        return JsonResponse({"detail": message}, status=status)
    if "HX-Request" in request.headers:
        return HttpResponse(plain(message), "text/plain; charset=utf-8", status)
    return None


def unsent_form(request: HttpRequest) -> Unsent | None:
    return Unsent.of(request) if request.method == "POST" else None


def is_outage(error: BaseException | None) -> bool:
    """Django reports a session that could not be saved as another error, raised from this one."""
    while error and not isinstance(error, OperationalError | InterfaceError):
        error = error.__context__
    # To SQLite a fault in a statement is operational too, and no retry would help.
    code = getattr(error and error.__cause__, "sqlite_errorcode", None)
    return error is not None and code != sqlite3.SQLITE_ERROR


def unavailable(request: HttpRequest, error: BaseException | None) -> HttpResponse:
    logger.warning("The database did not answer: %s", error)
    message = _("The database is busy or cannot be reached. Try again in a moment.")
    # A form that has not passed the CSRF check may be another site's.
    unsent = unsent_form(request) if getattr(request, "csrf_processing_done", False) else None
    response = _standing_alone(request, message, 503, unsent)
    response["Retry-After"] = RETRY_SECONDS
    return response


def unavailable_or_raise(request: HttpRequest, error: Exception) -> HttpResponse:
    """For middleware, whose errors Django does not pass to `process_exception`."""
    if not is_outage(error):
        raise error
    return unavailable(request, error)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_outage(exception):
        return unavailable(request, exception)
    if isinstance(exception, _TOO_MUCH):
        return _standing_alone(request, _("This is too much to send at once. Send less."), 413)
    message = _("The request could not be read. Go back, reload the page and try again.")
    if isinstance(exception, exceptions.DisallowedHost):
        message = _("This site is not set up for this address. Its admin can set LEXREVIEW_URL.")
    return _standing_alone(request, message, 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return not_done(request, _("You may not do this."), 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.method == "POST":
        message = _("What this was meant for is not there. It may have been removed meanwhile.")
        is_own = getattr(request, "csrf_processing_done", False)
        return not_done(request, message, 404, Unsent.of(request) if is_own else None)
    short = _for_a_program(request, _("There is nothing at this address."), 404)
    return short or defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if is_outage(error := sys.exception()):
        return unavailable(request, error)
    short = _for_a_program(request, _("The server failed. Its log has the cause."), 500)
    return short or defaults.server_error(request)

"""A form is carried out once, however often it is sent, and each repeat gets the first answer.

A view has done its work when it redirects with no error message, or answers htmx with 200. After
any other answer nothing is remembered. No transaction is held around the view.
"""

import hashlib
import uuid
from typing import Any

from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.deprecation import MiddlewareMixin

from lexreview.accounts import repeats
from lexreview.errors import Refusal
from lexreview.jobs.context import despite_outage
from lexreview.pages.sending import problems
from lexreview.pages.sending.sent import CSRF, ONCE, PAGE, action_of
from lexreview.pages.sending.unsent import Unsent


class OnceMiddleware(MiddlewareMixin):
    def process_view(self, request: Any, view: Any, *_arguments: Any) -> HttpResponse | None:
        # Logging in and out change who is asking, and the API has its own way to answer.
        is_form = request.method == "POST" and getattr(view, "login_required", True)
        if not (is_form and request.POST.get(ONCE)):
            return None
        try:
            # Another id than the form's, which a view may record in its own transaction.
            action = uuid.uuid5(action_of(request), "answer")
            answer = repeats.claim(request.user, action, _content(request))
        except Refusal as refusal:
            unsent = Unsent.of(request).as_new_action()
            return problems.not_done(request, str(refusal), 409, unsent, may_resend=True)
        except Exception as error:
            return problems.unavailable_or_raise(request, error)
        if answer:
            return _replay(request, answer)
        request.claimed = request.user, action, len(_pending(request))
        return None

    def process_response(self, request: Any, response: HttpResponse) -> HttpResponse:
        if hasattr(request, "claimed"):
            user, action, older = request.claimed
            answer = _answer(request, response, _pending(request)[older:])
            with despite_outage():
                if answer:
                    repeats.keep_answer(user, action, answer)
                elif response.status_code == 500:
                    repeats.keep_failure(user, action)
                else:
                    repeats.forget(user, action)
        return response


def _content(request: Any) -> list[Any]:
    fields = {name: values for name, values in request.POST.lists() if name not in (CSRF, PAGE)}
    files = [(file.name, _checksum(file)) for _name, each in request.FILES.lists() for file in each]
    return [request.get_full_path(), fields, files]


def _checksum(upload: Any) -> str:
    checksum = hashlib.file_digest(upload.file, "sha256").hexdigest()
    upload.seek(0)
    return checksum


def _answer(request: Any, response: HttpResponse, said: list[Message]) -> dict[str, Any] | None:
    is_swapped = request.htmx and response.status_code == 200 and "HX-Retarget" not in response
    is_done = is_swapped or response.status_code in (302, 303)
    if not is_done or any(message.level == messages.ERROR for message in said):
        return None
    return {
        "status": response.status_code,
        "headers": {name: v for name, v in response.items() if name != "Content-Length"},
        "body": response.text,
        "messages": [(message.level, str(message)) for message in said],
    }


def _replay(request: Any, answer: dict[str, Any]) -> HttpResponse:
    """With its messages, since a browser drops the first answer to a double click."""
    pending = [str(message) for message in _pending(request)]
    for level, text in answer["messages"]:
        if text not in pending:
            messages.add_message(request, level, text)
    if address := answer["headers"].get("Location"):
        return HttpResponseRedirect(address, status=answer["status"])
    return HttpResponse(answer["body"], status=answer["status"], headers=answer["headers"])


def _pending(request: Any) -> list[Message]:
    storage: Any = messages.get_messages(request)
    was_shown = storage.used
    pending = list(storage)
    storage.used = was_shown
    return pending

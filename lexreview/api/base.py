"""What the endpoints share."""

import json
import math
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework import exceptions, permissions, serializers, viewsets
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from lexreview.accounts import repeats
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.jobs.context import OUTAGES, despite_outage
from lexreview.wordnets.access import require_role
from lexreview.wordnets.current import live_wordnets
from lexreview.wordnets.models import Wordnet


class ProblemSerializer(serializers.Serializer):
    detail = serializers.CharField()


class Schema(AutoSchema):
    """Adds the errors that any endpoint can answer with."""

    ERRORS = {
        "401": "No token, or one that was revoked.",
        "403": "The person's role does not allow it.",
        "404": "There is no such thing.",
        "409": "It cannot be done, and nothing was changed.",
        "429": "Too many requests. `Retry-After` says how long to wait.",
        "503": "The database is busy or unreachable. `Retry-After` says how long to wait.",
    }

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        errors = {
            code: self._get_response_for_code(OpenApiResponse(ProblemSerializer, why), code)
            for code, why in self.ERRORS.items()
        }
        malformed = {"400": {"description": "Malformed. The body lists the faults by field."}}
        own = super()._get_response_bodies(direction)
        repeated = {"200": own["201"] | {"description": "A repeat."}} if "201" in own else {}
        return repeated | own | malformed | errors


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


class InWordnet(serializers.Serializer):
    wordnet = serializers.CharField(help_text="The wordnet's id.")


class Repeatable(serializers.Serializer):
    action = serializers.UUIDField(
        required=False,
        help_text="A new UUID for each request. Sent again, it does nothing and gets the first "
        "answer, with 200 for 201. With other content it is refused.",
    )


def once(method: Callable[..., Response]) -> Callable[..., Response]:
    """For a POST or PATCH whose body is `Repeatable`. No transaction is held around it."""

    @wraps(method)
    def guarded(self: "Endpoint", request: Request, **address: Any) -> Response:
        given = Repeatable(data=request.data)
        given.is_valid(raise_exception=True)
        if (action := given.validated_data.get("action")) is None:
            return method(self, request, **address)
        content = [request.path, dict(request.data) | {"action": None}]
        if answer := repeats.claim(self.user, action, content):
            return Response(answer["body"], 200 if answer["status"] == 201 else answer["status"])
        try:
            response = method(self, request, **address)
        except Exception as error:
            is_undone = isinstance(error, (Refusal, exceptions.APIException, Http404, *OUTAGES))
            with despite_outage():
                (repeats.forget if is_undone else repeats.keep_failure)(self.user, action)
            raise
        body = json.loads(JSONRenderer().render(response.data))
        with despite_outage():
            repeats.keep_answer(self.user, action, {"status": response.status_code, "body": body})
        return response

    return guarded


class Endpoint(viewsets.GenericViewSet):
    lookup_value_converter = "int"
    schema = Schema()

    @property
    def user(self) -> User:
        return self.request.user

    def valid(self, kind: type[serializers.Serializer], partial: bool = False) -> dict[str, Any]:
        """The query of a GET, or the body of anything else."""
        is_read = self.request.method in permissions.SAFE_METHODS
        data = self.request.query_params if is_read else self.request.data
        given = kind(data=data, partial=partial)
        given.is_valid(raise_exception=True)
        if isinstance(given, Repeatable):
            given.validated_data.pop("action", None)
        return dict(given.validated_data)

    def wordnet(self, key: str, *, to_read: bool = False) -> Wordnet:
        """One in which the person has a role; anyone may read a reference."""
        wordnet = live_wordnets().get(key)
        if wordnet is None:
            raise exceptions.NotFound(_("There is no wordnet %(key)s.") % {"key": key})
        if not (to_read and wordnet.is_reference):
            require_role(self.user, wordnet)
        return wordnet


class AdminEndpoint(Endpoint):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        require_admin(self.user)

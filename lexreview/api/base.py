"""What the endpoints share."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework import exceptions, permissions, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from lexreview.accounts.models import User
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
    }

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        errors = {
            code: self._get_response_for_code(OpenApiResponse(ProblemSerializer, why), code)
            for code, why in self.ERRORS.items()
        }
        malformed = {"400": {"description": "Malformed. The body lists the faults by field."}}
        return super()._get_response_bodies(direction) | malformed | errors


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


class InWordnet(serializers.Serializer):
    wordnet = serializers.CharField(help_text="The wordnet's id.")


class Endpoint(viewsets.GenericViewSet):
    lookup_value_converter = "int"
    schema = Schema()

    @property
    def user(self) -> User:
        return self.request.user

    def valid(self, serializer: type[serializers.Serializer]) -> dict[str, Any]:
        """The query of a GET, or the body of anything else."""
        is_read = self.request.method in permissions.SAFE_METHODS
        given = serializer(data=self.request.query_params if is_read else self.request.data)
        given.is_valid(raise_exception=True)
        return dict(given.validated_data)

    def wordnet(self, key: str, *, to_read: bool = False) -> Wordnet:
        """One in which the person has a role; anyone may read a reference."""
        wordnet = live_wordnets().get(key)
        if wordnet is None:
            raise exceptions.NotFound(_("There is no wordnet %(key)s.") % {"key": key})
        if not (to_read and wordnet.is_reference):
            require_role(self.user, wordnet)
        return wordnet

    def paged(self, items: Any, context: Callable[[Sequence[Any]], dict[str, Any]]) -> Response:
        """A page of `items`, serialized with what `context` fetches for that page at once."""
        page = self.paginate_queryset(items)
        serializer = self.get_serializer_class()(page, many=True, context=context(page))
        return self.get_paginated_response(serializer.data)


class IsAdmin(permissions.IsAuthenticated):
    message = "Only an admin may do this."

    def has_permission(self, request: Request, view: Any) -> bool:
        return super().has_permission(request, view) and request.user.is_admin


class AdminEndpoint(Endpoint):
    permission_classes = [IsAdmin]

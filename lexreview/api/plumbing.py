"""What Django REST Framework is configured with: tokens, parsing, paging and errors."""

from typing import IO, Any

from django.utils.translation import gettext as _
from drf_spectacular.authentication import TokenScheme
from rest_framework import authentication, exceptions, pagination, parsers
from rest_framework.response import Response

from lexreview.accounts.models import User
from lexreview.accounts.tokens import token_user
from lexreview.errors import Forbidden, Refusal

LARGEST_BODY = 100_000


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := token_user(key):
            return user, None
        raise exceptions.AuthenticationFailed(_("This token is unknown or was revoked."))


class BearerScheme(TokenScheme):
    target_class = f"{__name__}.TokenAuthentication"
    priority = 1


class JsonParser(parsers.JSONParser):
    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        if int(parser_context["request"].META.get("CONTENT_LENGTH") or 0) > LARGEST_BODY:
            message = _("A request can hold at most %(count)d bytes.")
            raise exceptions.ParseError(message % {"count": LARGEST_BODY})
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise exceptions.ParseError(_("The JSON is nested too deeply.")) from None


class Paging(pagination.PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    # Imported late: the views' module reads the settings that name this one.
    from rest_framework.views import exception_handler

    if isinstance(error, Refusal):
        return Response({"detail": str(error)}, 403 if isinstance(error, Forbidden) else 409)
    return exception_handler(error, context)

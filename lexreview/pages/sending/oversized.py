"""The answer to a request that is past the limit. The web server has not read its body."""

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from lexreview.formats.encoding.containers import MAX_FILE_BYTES, MB
from lexreview.pages.sending.problems import not_done
from lexreview.serving.oversized import MAX_REQUEST_BYTES


class SizeMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if int(request.META.get("CONTENT_LENGTH") or 0) < MAX_REQUEST_BYTES:
            return None
        message = _("This upload is over the limit of %(limit)s MB. Nothing was stored.")
        return not_done(request, message % {"limit": MAX_FILE_BYTES // MB}, 413)

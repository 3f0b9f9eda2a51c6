"""The web server."""

import socket
import sys
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from lexreview.formats.containers import MAX_FILE_BYTES
from lexreview.serving.warming import keep_warm

THREADS = 8
# A card gives up the interpreter a hundred times, for the database. By default a thread that is
# busy with an export or a new wordnet would then keep it for 5 ms each time.
SWITCH_SECONDS = 0.0001


def serve_web(listener: socket.socket) -> None:
    options = {"threads": THREADS, "ident": "LexReview", **proxy_options()}
    # With room for the form around the largest file; anything larger is refused unread.
    options["max_request_body_size"] = MAX_FILE_BYTES + 2**20
    sys.setswitchinterval(SWITCH_SECONDS)
    keep_warm()
    waitress.serve(get_wsgi_application(), sockets=[listener], **options)


def proxy_options() -> dict[str, Any]:
    # HTTPS is assumed unless the proxy says otherwise, so one that says nothing causes no loop.
    options: dict[str, Any] = {"url_scheme": "https" if settings.IS_HTTPS else "http"}
    if settings.TRUSTED_PROXY:
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    return options

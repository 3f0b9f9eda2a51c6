"""The web server."""

import resource
import socket
import sys
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db.backends.signals import connection_created

from lexreview.db.sqlite.checkpoints import checkpoint, leave_checkpoints
from lexreview.db.sqlite.damage import database_file
from lexreview.jobs.chores import keep_doing
from lexreview.serving.address import server_name
from lexreview.serving.oversized import MAX_REQUEST_BYTES, Channel
from lexreview.serving.warming import keep_warm

THREADS = 8
# A browser keeps six open. One past the limit waits until another is closed.
CONNECTIONS = 4000
OTHER_FILES = 200
# A card gives up the interpreter a hundred times, for the database. By default a thread that is
# busy with an export or a new wordnet would then keep it for 5 ms each time.
SWITCH_SECONDS = 0.0001


def serve_web(listener: socket.socket) -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    if database := database_file():
        connection_created.connect(leave_checkpoints)
        keep_doing(lambda: checkpoint(database), seconds=1)
    keep_warm(server_name(listener))
    create_server(listener).run()


def create_server(listener: socket.socket) -> Any:
    server = waitress.create_server(
        get_wsgi_application(),
        sockets=[listener],
        ident="LexReview",
        threads=THREADS,
        connection_limit=_allow_open_files(CONNECTIONS + OTHER_FILES) - OTHER_FILES,
        asyncore_use_poll=True,  # select() fails on a descriptor past 1023.
        recv_bytes=2**18,  # Each read costs a round of all connections.
        max_request_body_size=MAX_REQUEST_BYTES,
        **proxy_options(),
    )
    server.channel_class = Channel
    return server


def _allow_open_files(wanted: int) -> int:
    """As many of them as the system lets this process have."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))
    return allowed


def proxy_options() -> dict[str, Any]:
    # HTTPS is assumed unless the proxy says otherwise, so one that says nothing causes no loop.
    options: dict[str, Any] = {"url_scheme": "https" if settings.IS_HTTPS else "http"}
    if settings.TRUSTED_PROXY:
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    return options

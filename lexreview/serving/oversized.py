"""Handing a request that is past the limit to Django, unread, where waitress would answer it."""

import socket
import threading
import time
from contextlib import suppress

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from lexreview.formats.encoding.containers import MAX_FILE_BYTES

MAX_REQUEST_BYTES = MAX_FILE_BYTES + 2**20
"""With room for the form around the largest file."""
LINGER_SECONDS = 5


class _Parser(HTTPRequestParser):
    error: object
    is_oversized = False

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        if not isinstance(self.error, RequestEntityTooLarge):
            return consumed
        size = max(self.content_length, self.body_bytes_received)
        self.headers |= {"CONTENT_LENGTH": str(size), "CONNECTION": "close"}
        self.close()
        self.error = self.body_rcv = None
        self.is_oversized, self.expect_continue = True, False
        return len(data)


class Channel(HTTPChannel):
    parser_class = _Parser
    _has_unread = False

    def service(self) -> None:
        self._has_unread = self.requests[0].is_oversized
        super().service()

    def handle_close(self) -> None:
        if self._has_unread:
            self._has_unread = False
            with suppress(OSError):
                threading.Thread(target=_linger, args=[self.socket.dup()], daemon=True).start()
        super().handle_close()


def _linger(client: socket.socket) -> None:
    """To close on a client that is still sending resets the connection, and may lose the answer."""
    deadline = time.monotonic() + LINGER_SECONDS
    with client, suppress(OSError):
        client.settimeout(LINGER_SECONDS)
        client.shutdown(socket.SHUT_WR)
        while time.monotonic() < deadline and client.recv(2**20):
            pass

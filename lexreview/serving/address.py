"""Where the site listens, and the address that printed links start with."""

import errno
import socket

from django.conf import settings

from lexreview.errors import Refusal

DEFAULT_PORT = 8000
_LAST_ADDRESS = settings.DATA / "address"


def listen(host: str, port: int) -> socket.socket:
    """Opened once, so that requests wait and are not refused while the web server restarts."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Refusal(
                f"Port {port} is already in use. Stop the program that has it, or choose another: "
                f"serve --port {port + 1}, or make run PORT={port + 1}."
            ) from error
        raise Refusal(f"Cannot listen on {host}, port {port}: {error}") from error


def remember(listener: socket.socket) -> str:
    """Note the port for commands that print links, and return the address on this machine."""
    host = "[::1]" if listener.family == socket.AF_INET6 else "127.0.0.1"
    local = f"http://{host}:{listener.getsockname()[1]}"
    _LAST_ADDRESS.write_text(local)
    return local


def server_name(listener: socket.socket) -> str:
    """The same after a restart, so that a killed server's pulse is taken over."""
    host, port = listener.getsockname()[:2]
    return f"{socket.gethostname()} {host} {port}"


def site_url() -> str:
    last = _LAST_ADDRESS.read_text() if _LAST_ADDRESS.exists() else ""
    return settings.SITE_URL or last or f"http://127.0.0.1:{DEFAULT_PORT}"


def link_url(token: str) -> str:
    return f"{site_url()}/link/{token}/"

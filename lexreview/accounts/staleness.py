"""A request says what its sender saw, and is refused where that has changed since."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from lexreview.errors import Conflict

Seen = Mapping[str, Any] | None
"""Values by name, as JSON holds them. None where the sender does not say, as a script need not."""


class Stale(Conflict):
    def __init__(self, changes: dict[str, Any], message: str = "") -> None:
        listed = ", ".join(f"{name}: {value}" for name, value in changes.items())
        plain = _("This was changed meanwhile. It now has %(values)s.") % {"values": listed}
        super().__init__(message or plain)
        self.changes = changes


def require_as_seen(seen: Seen, now: Mapping[str, Any], message: str = "") -> None:
    """Call it under the lock that the change takes. `message` says what stands now."""
    if seen and (changes := {k: value for k, value in now.items() if seen.get(k, value) != value}):
        raise Stale(changes, message)

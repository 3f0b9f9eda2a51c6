"""A form that changes what it shows, and so must not be saved from a stale page."""

import json
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.accounts.staleness import Seen, Stale
from lexreview.errors import Conflict, Forbidden, Refusal
from lexreview.pages.sending.sent import SEEN, read_seen


class SeenForm(forms.Form):
    """`initial` is what stands now. It goes out with the form, and comes back as what was seen."""

    status = 200

    def __init__(self, data: Any, *, initial: dict[str, Any], **options: Any) -> None:
        super().__init__(data, initial=initial, **options)
        self.standing = initial
        self.seen = read_seen(data.get(SEEN)) if data else None

    def carry_out(self, user: User, seen: Seen) -> None:
        raise NotImplementedError

    @property
    def seen_text(self) -> str:
        seen = self.seen or self.standing
        return json.dumps(seen) if seen else ""

    def submit(self, user: User) -> bool:
        """Whether it was saved. If not, the form says why."""
        if not self.is_valid():
            return False
        # Where someone else made the same change first, nothing would be lost.
        agreed = {name: now for name, now in self.standing.items() if self._holds(name, now)}
        try:
            self.carry_out(user, self.seen and {k: agreed.get(k, v) for k, v in self.seen.items()})
        except Forbidden:
            raise
        except Refusal as refusal:
            self.status = 409 if isinstance(refusal, Conflict) else 200
            said = self._catch_up(refusal.changes) if isinstance(refusal, Stale) else str(refusal)
            self.add_error(None, said)
            return False
        return True

    def _catch_up(self, changes: dict[str, Any]) -> str:
        """Take the changes into the fields that were left alone, and say what they are."""
        seen, data = dict(self.seen or {}), self.data.copy()  # type: ignore[attr-defined]
        lines = [_("Not saved, because this was changed meanwhile. It now has:")]
        for name, now in changes.items():
            if name in self.fields:
                lines.append(f"{self[name].label}: {self._in_words(name, now)}")
                if self._holds(name, seen[name]):
                    data[name] = _text(now)
        self.data, self.seen = data, seen | changes
        return "\n".join([*lines, _("Your own changes are kept below. Save again to make them.")])

    def _holds(self, name: str, value: Any) -> bool:
        """Compared by lines, since a browser sends other line ends than it was given."""
        typed = self[name].data if name in self.fields else None
        return _text(typed).strip().splitlines() == _text(value).splitlines()

    def _in_words(self, name: str, value: Any) -> str:
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        text = _text(value)
        choices = getattr(self.fields[name], "choices", ())
        return next((str(label) for key, label in choices if str(key) == text), text or "–")


def _text(value: Any) -> str:
    return "" if value is None else str(value)

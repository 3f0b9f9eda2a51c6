"""A form that was not carried out, kept so that what was typed is not lost."""

import uuid
from dataclasses import asdict, dataclass, replace

from django.http import Http404, HttpRequest
from django.urls import reverse

from lexreview.pages.sending.sent import CSRF, ONCE, PAGE, SEEN, page_address

MOST_SHOWN = 12
MOST_KEPT = 5
LONGEST_KEPT = 300_000
_NOT_TYPED = {ONCE, PAGE, SEEN, "action", "release", "batch", "next", "seen_verdict", "chosen"}


@dataclass(frozen=True)
class Unsent:
    address: str
    page: str
    fields: dict[str, list[str]]
    is_whole: bool
    """Files and passwords are not kept, so a form that had any cannot be sent from here."""

    @classmethod
    def of(cls, request: HttpRequest) -> "Unsent":
        passwords = {name for name in request.POST if "password" in name}
        fields = {k: v for k, v in request.POST.lists() if k != CSRF and k not in passwords}
        page = page_address(request)
        fields = {ONCE: [str(uuid.uuid4())]} | fields | {PAGE: [page]}
        return cls(request.get_full_path(), page, fields, not (passwords or request.FILES))

    def as_new_action(self) -> "Unsent":
        return replace(self, fields=self.fields | {ONCE: [str(uuid.uuid4())]})

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [(name, value) for name, values in self.fields.items() for value in values]

    @property
    def can_be_kept(self) -> bool:
        """Within a limit, since anyone can send a form without being logged in."""
        return self.is_whole and len(str(self.fields)) <= LONGEST_KEPT

    @property
    def typed(self) -> list[tuple[str, str]]:
        """Longest first, which is the hardest to type again. Ticked rows are not typed."""
        single = {k: v[0] for k, v in self.fields.items() if len(v) == 1 and k not in _NOT_TYPED}
        given = [(name, value) for name, value in single.items() if value.strip()]
        return sorted(given, key=lambda pair: -len(pair[1]))[:MOST_SHOWN]


def keep(request: HttpRequest, unsent: Unsent) -> str:
    """The address of a page that shows it. A session's data lasts through logging in."""
    token = uuid.uuid4()
    kept = [*request.session.get("unsent", []), (str(token), asdict(unsent))]
    request.session["unsent"] = kept[-MOST_KEPT:]
    return reverse("unsent", args=[token])


def find_kept(request: HttpRequest, token: uuid.UUID) -> Unsent:
    kept = dict(request.session.get("unsent", []))
    if str(token) not in kept:
        raise Http404
    return Unsent(**kept[str(token)])

"""The audit trail: events and verdicts in one list, newest first."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Q, QuerySet, Value
from django.utils import timezone

from lexreview.accounts.models import AuditEvent, User
from lexreview.accounts.people import require_admin
from lexreview.review.choices import Answer, Reason
from lexreview.review.models import Verdict
from lexreview.review.visibility import is_unblinded
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.search import search_synsets
from ntnmodel.relations import TYPES

VERDICT = "verdict"
_SYNSETS_SEARCHED = 50


@dataclass(frozen=True)
class TrailSearch:
    text: str = ""
    person: User | None = None
    action: str = ""
    """An event's action, or `verdict`."""
    first_day: date | None = None
    last_day: date | None = None


def search_trail(admin: User, search: TrailSearch) -> QuerySet[Any]:
    """(time, is a verdict, id) rows, of which `fetch_entries` fetches a page."""
    require_admin(admin)
    events = AuditEvent.objects.filter(_who_and_when(search, "at"))
    verdicts = Verdict.objects.filter(_who_and_when(search, "created_at"))
    if search.action:
        events = events.filter(action=search.action)
        verdicts = verdicts if search.action == VERDICT else verdicts.none()
    if search.text:
        events = events.filter(_holds(search.text, "action", "subject", "detail", "user__username"))
        verdicts = verdicts.filter(_verdicts_about(admin, search.text))
    listed = events.annotate(is_verdict=Value(False)).values_list("at", "is_verdict", "id")
    given = verdicts.annotate(is_verdict=Value(True)).values_list("created_at", "is_verdict", "id")
    return listed.union(given, all=True).order_by("-at", "-id")


def _who_and_when(search: TrailSearch, moment: str) -> Q:
    found = Q(user=search.person) if search.person else Q()
    if search.first_day:
        found &= Q(**{f"{moment}__gte": _midnight(search.first_day)})
    if search.last_day:
        found &= Q(**{f"{moment}__lt": _midnight(search.last_day + timedelta(days=1))})
    return found


def _midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


def _holds(text: str, *fields: str) -> Q:
    return Q(*((f"{field}__icontains", text) for field in fields), _connector=Q.OR)


def _verdicts_about(admin: User, text: str) -> Q:
    wordnets = list(Wordnet.objects.reviewed().select_related("reference"))
    synsets = [synset.key for synset in search_synsets(wordnets, text, limit=_SYNSETS_SEARCHED)]
    found = Q(source__among=synsets) | Q(target__among=synsets) | _holds(text, "source", "target")
    # Short lists are searched once, and not again for each verdict.
    found |= Q(user__in=User.objects.filter(username__icontains=text))
    found |= Q(wordnet__in=Wordnet.objects.filter(key__icontains=text))
    found |= _one_of("type", TYPES, text)
    said = _one_of("answer", Answer.values, text) | _one_of("reason", Reason.values, text)
    said |= ~Q(note="") & _holds(text, "note")
    # Finding a verdict by its answer or note would tell what a blind one says.
    return found | (said & is_unblinded(admin))


def _one_of(field: str, words: Iterable[str], text: str) -> Q:
    return Q(**{f"{field}__in": [word for word in words if text.lower() in word]})


def fetch_entries(rows: Iterable[tuple[datetime, bool, int]]) -> list[AuditEvent | Verdict]:
    wanted = [(is_verdict, pk) for _, is_verdict, pk in rows]
    ids = [pk for _, pk in wanted]
    events = AuditEvent.objects.select_related("user").in_bulk(ids)
    verdicts = Verdict.objects.select_related("user", "wordnet__reference").in_bulk(ids)
    return [verdicts[pk] if is_verdict else events[pk] for is_verdict, pk in wanted]

"""The audit trail: events and verdicts in one list, newest first."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Exists, Max, OuterRef, Q, QuerySet, Value, Window
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.models import AuditEvent, User
from lexreview.accounts.people import require_admin
from lexreview.review.choices import Answer, Reason, VerdictState
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.decisions.visibility import is_unblinded
from lexreview.review.models import Verdict, is_replaced, is_retracted
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.folding import fold
from lexreview.wordnets.words.relation_names import relation_label
from lexreview.wordnets.words.search import matching_ids
from ntnmodel.relations.types import TYPES

VERDICT = "verdict"
NOBODY = "LexReview"
"""Stands for the author of an event that a command or a schedule caused."""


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
    verdicts = Verdict.objects.filter(_who_and_when(search, "created_at"), ~_is_half_of_a_change())
    if search.action:
        events = events.filter(action=search.action)
        verdicts = verdicts if search.action == VERDICT else verdicts.none()
    if search.text:
        events = events.filter(_events_about(search.text))
        verdicts = verdicts.filter(_verdicts_about(admin, search.text))
    listed, given = _in_order(events, "at", False), _in_order(verdicts, "created_at", True)
    return listed.union(given, all=True).order_by("-moment", "-is_verdict", "-id")


def _in_order(rows: QuerySet[Any], time: str, is_verdict: bool) -> QuerySet[Any]:
    """Each kind keeps the order of its ids, even if the clock went back. Time only merges them."""
    rows = rows.annotate(moment=Window(Max(time), order_by="id"), is_verdict=Value(is_verdict))
    return rows.values_list("moment", "is_verdict", "id")


def _is_half_of_a_change() -> Q:
    """The first release stored a change as a retraction and a verdict, with one action."""
    change = Verdict.objects.filter(replaces=OuterRef("retracts"), action=OuterRef("action"))
    return Q(Exists(change), answer=Answer.RETRACT)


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


def _reads(text: str, *words: object) -> bool:
    return bool(fold(text)) and any(fold(text) in fold(str(each)) for each in words)


def _people_named(text: str) -> list[int]:
    # Short lists are searched once, and not again for each verdict.
    return [pk for pk, name in User.objects.values_list("pk", "username") if _reads(text, name)]


def _events_about(text: str) -> Q:
    found = _holds(text, "action", "subject", "detail") | Q(user__in=_people_named(text))
    return found | Q(user=None) if _reads(text, NOBODY) else found


def _verdicts_about(admin: User, text: str) -> Q:
    """By any word of their lines, in the interface's language, and by the codes behind those."""
    people = _people_named(text)
    found = Q(user__in=people) | Q(retracts__user__in=people) | _holds(text, "source", "target")
    found |= Q(wordnet__in=Wordnet.objects.filter(key__icontains=text))
    found |= Q(relation__in=[kind for kind in TYPES if _reads(text, kind, relation_label(kind))])
    judged = Exists(Verdict.objects.filter(wordnet=OuterRef("pk")))
    for wordnet in Wordnet.objects.live().filter(judged).select_related("reference"):
        found |= _on_synsets(wordnet, text)
    # Finding a verdict by its answer or note would tell what a blind one says.
    return found | (_saying(text) & is_unblinded(admin))


def _on_synsets(wordnet: Wordnet, text: str) -> Q:
    """Those that match now, and those that a release lost, by the lemmas that they had."""
    ids, decisions = matching_ids([wordnet], text), decisions_of(wordnet)
    near = decisions.filter(Q(source__among=ids) | Q(target__among=ids))
    doubted = decisions.filter(Q(lost__isnull=False) | Q(void_until__gt=0))
    seen = Verdict.objects.filter(key__in=doubted.values("verdict_key")).values_list("key", "ends")
    former = {key for key, ends in seen if any(_reads(text, *end["lemmas"]) for end in ends)}
    return Q(key__in=near.values("verdict_key")) | Q(key__among=former)


def _saying(text: str) -> Q:
    answers = [answer for answer in Answer if _reads(text, answer.value, answer.label)]
    reasons = [
        reason
        for reason in Reason
        if _reads(text, reason.value, f"{Answer.REJECT.label}: {reason.label}")
    ]
    found = Q(answer__in=answers) | Q(reason__in=reasons) | (~Q(note="") & _holds(text, "note"))
    badges = (
        (_("ruling"), Q(is_final=True)),
        (_("changed from"), Q(replaces__isnull=False)),
        (VerdictState.REPLACED.label, Q(is_replaced())),
        (VerdictState.UNDONE.label, Q(is_retracted(), ~is_replaced())),
    )
    return Q(found, *(has for words, has in badges if _reads(text, words)), _connector=Q.OR)


def fetch_entries(rows: Iterable[tuple[datetime, bool, int]]) -> list[AuditEvent | Verdict]:
    wanted = [(is_verdict, pk) for _, is_verdict, pk in rows]
    ids = [pk for _, pk in wanted]
    events = AuditEvent.objects.select_related("user").in_bulk(ids)
    verdicts = Verdict.objects.select_related(
        "user", "wordnet__reference", "replaces", "retracts__user"
    ).in_bulk(ids)
    return [verdicts[pk] if is_verdict else events[pk] for is_verdict, pk in wanted]

"""Retraining by the clock, or after a number of new verdicts.

Beat calls `tick_schedules` every few seconds, and each row says when it is due. So a time that
was missed while the app was down is served when it is back.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from typing import Any
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.accounts.staleness import Seen, require_as_seen
from lexreview.errors import Conflict, Refusal
from lexreview.jobs.models import State
from lexreview.review.models import Verdict
from lexreview.training.models import Run, Schedule, Tick, Trigger
from lexreview.training.runs import active_run, current_settings, start_run
from lexreview.training.snapshot import imports_now, last_verdict, lessons_digest
from lexreview.wordnets.models import Wordnet
from ntnmodel.settings import Settings, preset_of


def terms_of(schedule: Schedule) -> dict[str, Any]:
    """What an admin chose for it."""
    names = "trigger", "weekday", "time_zone", "verdicts", "preset"
    return {name: getattr(schedule, name) for name in names} | {"at": f"{schedule.at:%H:%M}"}


@transaction.atomic
def save_schedule(user: User | None, schedule: Schedule, seen: Seen = None) -> Schedule:
    """Create, change, pause or resume a schedule. Its next time is counted from now."""
    require_admin(user)
    try:
        schedule.clean_fields()
    except ValidationError as error:
        raise Refusal(" ".join(error.messages)) from error
    schedule.due_at = next(times_after(schedule, timezone.now()), None)
    if schedule.pk is None:
        schedule.save()
    elif (stored := _locked(schedule, seen)) is None:
        raise Conflict(_("This schedule was deleted meanwhile."))
    elif (terms_of(stored), stored.is_enabled) == (terms_of(schedule), schedule.is_enabled):
        return stored
    else:
        schedule.save(update_fields=[*terms_of(schedule), "is_enabled", "due_at"])
    action = "schedule saved" if schedule.is_enabled else "schedule paused"
    audit(user, action, f"schedule {schedule.pk}", schedule.trigger)
    return schedule


@transaction.atomic
def delete_schedule(user: User | None, schedule: Schedule, seen: Seen = None) -> None:
    require_admin(user)
    if stored := _locked(schedule, seen):
        audit(user, "schedule deleted", f"schedule {stored.pk}", stored.trigger)
        stored.delete()


def _locked(schedule: Schedule, seen: Seen) -> Schedule | None:
    stored = Schedule.objects.select_for_update().filter(pk=schedule.pk).first()
    if stored:
        require_as_seen(seen, terms_of(stored))
    return stored


def times_after(schedule: Schedule, moment: datetime) -> Iterator[datetime]:
    """Its times after `moment`, in UTC; none if it is paused or counts verdicts.

    A daily time that the clocks skip comes an hour late, and one that they repeat comes once.
    """
    if not schedule.is_enabled or schedule.trigger == Trigger.VERDICTS:
        return iter(())
    zone = ZoneInfo(schedule.time_zone)
    local = moment.astimezone(zone)
    if schedule.trigger == Trigger.HOURLY:
        first = local.replace(minute=schedule.at.minute, second=0, microsecond=0).astimezone(UTC)
        times = (first + timedelta(hours=hours) for hours in count())
    else:
        days = (local.date() + timedelta(days=days) for days in count())
        times = (
            datetime.combine(day, schedule.at, zone).astimezone(UTC)
            for day in days
            if schedule.trigger == Trigger.DAILY or day.weekday() == schedule.weekday
        )
    return (time for time in times if time > moment)


def next_times(schedule: Schedule, how_many: int = 3) -> list[datetime]:
    if (due_at := _due_at(schedule)) is None:
        return []
    later = times_after(schedule, max(due_at, timezone.now()))
    return [due_at, *islice(later, how_many - 1)]


def _due_at(schedule: Schedule) -> datetime | None:
    """The stored time, unless the clock has jumped so far back that it would be long in coming.

    After a short jump the time that was just served comes round again, and is passed over.
    """
    coming = list(islice(times_after(schedule, timezone.now()), 2))
    if schedule.due_at and coming and schedule.due_at > coming[1]:
        return coming[0]
    return schedule.due_at


def new_verdicts(schedule: Schedule) -> int:
    """Since the last run began, even a failed one, which must not be retried at every tick."""
    began = Run.objects.order_by("-pk").values_list("last_verdict", flat=True).first() or 0
    return Verdict.objects.standing().filter(pk__gt=max(began, schedule.last_verdict)).count()


def tick_schedules() -> None:
    for schedule in Schedule.objects.filter(is_enabled=True).order_by("pk"):
        if (due_at := _due_at(schedule)) != schedule.due_at:
            Schedule.objects.filter(pk=schedule.pk, due_at=schedule.due_at).update(due_at=due_at)
        elif _is_due(schedule):
            _tick(schedule)


def _is_due(schedule: Schedule) -> bool:
    if schedule.due_at:
        return schedule.due_at <= timezone.now()
    return active_run() is None and new_verdicts(schedule) >= schedule.verdicts


def _tick(schedule: Schedule) -> None:
    settings = current_settings(schedule.preset)
    is_worth_it, now = _has_news(settings), timezone.now()
    row = Schedule.objects.filter(pk=schedule.pk)
    unchanged = row.filter(is_enabled=True, due_at=schedule.due_at, ticked_at=schedule.ticked_at)
    with transaction.atomic():
        if not unchanged.update(ticked_at=now, due_at=next(times_after(schedule, now), None)):
            return
        run, tick = None, Tick.NOTHING_NEW
        if is_worth_it:
            try:
                run, tick = start_run(None, settings), Tick.STARTED
            except Refusal:
                tick = Tick.BUSY
        row.update(last_tick=tick, last_run=run, last_verdict=last_verdict())
        if run is None:
            audit(None, "schedule skipped", f"schedule {schedule.pk}", tick.replace("_", " "))


def _has_news(settings: Settings) -> bool:
    """Whether a run would read anything that the last finished one of its kind did not."""
    finished = Run.objects.filter(job__state=State.DONE).only("settings", "snapshot")
    kind = preset_of(settings)
    alike = (run for run in finished.order_by("-pk").iterator(20) if run.preset == kind)
    last = next(alike, None)
    if last is None:
        return Wordnet.objects.reviewed().exists()
    read = last.snapshot.get("imports"), last.snapshot.get("lessons")
    return read != (imports_now(), lessons_digest())

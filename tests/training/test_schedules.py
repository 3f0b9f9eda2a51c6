from datetime import UTC, datetime, time, timedelta
from itertools import islice

import pytest
from django.utils import timezone

from lexreview.accounts.models import AuditEvent
from lexreview.errors import Forbidden, Refusal
from lexreview.jobs.control import cancel_job
from lexreview.review.choices import MarkKind
from lexreview.review.verdicts.marks import mark_synset
from lexreview.review.verdicts.undoing import undo_verdict
from lexreview.training import schedules
from lexreview.training.models import Run, Schedule
from lexreview.training.runs import start_run
from lexreview.training.schedules import save_schedule, tick_schedules, times_after
from tests.factories import DOG, DOOR, WOLF, arabic_synsets, judge, load
from tests.pages.sending.tabs import browser, open_form, text_of
from tests.training.staged import finish, finished_run


def upcoming(after, **fields):
    times = times_after(Schedule(**fields), datetime.fromisoformat(after).replace(tzinfo=UTC))
    return [f"{moment:%m-%d %H:%M}" for moment in islice(times, 3)]


def overdue(days=0):
    schedule = save_schedule(None, Schedule(trigger="hourly"))
    Schedule.objects.filter(pk=schedule.pk).update(due_at=timezone.now() - timedelta(days, 1))
    return schedule


def last_tick(schedule):
    schedule.refresh_from_db()
    return schedule.last_tick


def test_a_weekly_schedule_keeps_to_the_admins_weekday_not_that_of_utc():
    monday = {"trigger": "weekly", "weekday": 0, "at": time(1), "time_zone": "Asia/Riyadh"}
    assert upcoming("2027-01-01", **monday) == ["01-03 22:00", "01-10 22:00", "01-17 22:00"]


def test_an_hourly_schedule_keeps_its_minute_in_a_zone_that_is_off_the_hour():
    hourly = {"trigger": "hourly", "at": time(0, 15), "time_zone": "Asia/Tehran"}
    assert upcoming("2027-01-01 10:45", **hourly) == ["01-01 11:45", "01-01 12:45", "01-01 13:45"]


def test_a_daily_schedule_comes_once_on_the_days_when_the_clocks_change():
    night = {"trigger": "daily", "at": time(2, 30), "time_zone": "Europe/Berlin"}
    assert upcoming("2027-03-27", **night) == ["03-27 01:30", "03-28 01:30", "03-29 00:30"]
    assert upcoming("2027-10-30", **night) == ["10-30 00:30", "10-31 00:30", "11-01 01:30"]


def test_ticks_missed_while_the_app_was_down_run_once(arabic):
    schedule = overdue(days=3)
    tick_schedules()
    finish(Run.objects.get())
    tick_schedules()
    assert (Run.objects.count(), last_tick(schedule)) == (1, "started")
    assert schedule.due_at > timezone.now()


def test_a_schedule_that_is_not_due_or_is_paused_starts_nothing(arabic):
    save_schedule(None, Schedule(trigger="hourly"))
    paused = overdue()
    paused.is_enabled = False
    save_schedule(None, paused)
    tick_schedules()
    assert not Run.objects.exists()


def test_a_tick_with_nothing_new_is_skipped_and_says_so(arabic, lexicographer):
    finished_run()
    undo_verdict(lexicographer, judge(lexicographer, arabic, DOG))
    schedule = overdue()
    tick_schedules()
    assert (Run.objects.count(), last_tick(schedule)) == (1, "nothing_new")
    assert AuditEvent.objects.get(action="schedule skipped").detail == "nothing new"


@pytest.mark.parametrize(
    "news",
    [
        lambda user, wordnet: judge(user, wordnet, DOG),
        lambda user, wordnet: mark_synset(user, wordnet, MarkKind.PARENTLESS, "ar-walk"),
        lambda user, wordnet: load("test-ar", "arb", arabic_synsets().values(), version="2"),
    ],
    ids=["a verdict", "a mark", "a release"],
)
def test_a_tick_starts_a_run_after(news, arabic, lexicographer):
    finished_run()
    news(lexicographer, arabic)
    schedule = overdue()
    tick_schedules()
    assert last_tick(schedule) == "started"


def test_a_verdict_given_during_a_run_is_new_for_the_next(arabic, lexicographer):
    finished_run(meanwhile=lambda progress: judge(lexicographer, arabic, DOG))
    schedule = overdue()
    tick_schedules()
    assert last_tick(schedule) == "started"


def test_runs_never_pile_up(arabic):
    start_run(None)
    schedule = overdue()
    tick_schedules()
    assert (Run.objects.count(), last_tick(schedule)) == (1, "busy")


def test_two_ticks_that_both_found_a_schedule_due_take_it_once(arabic):
    overdue()
    seen_by_the_slower = Schedule.objects.get()
    tick_schedules()
    cancel_job(None, Run.objects.get().job)
    schedules._tick(seen_by_the_slower)
    assert Run.objects.count() == 1


def test_enough_new_verdicts_start_one_run_which_is_not_retried_at_every_tick(
    arabic, lexicographer
):
    finished_run()
    save_schedule(None, Schedule(trigger="verdicts", verdicts=2))
    judge(lexicographer, arabic, DOG)
    undo_verdict(lexicographer, judge(lexicographer, arabic, DOOR))
    tick_schedules()
    assert Run.objects.count() == 1
    judge(lexicographer, arabic, WOLF)
    tick_schedules()
    cancel_job(None, Run.objects.latest("pk").job)
    tick_schedules()
    assert Run.objects.count() == 2


def test_a_schedule_needs_an_admin_and_a_real_time_zone(admin, adjudicator):
    with pytest.raises(Forbidden):
        save_schedule(adjudicator, Schedule())
    with pytest.raises(Refusal, match="Mars/Olympus"):
        save_schedule(admin, Schedule(time_zone="Mars/Olympus"))


@pytest.fixture
def set_clock(monkeypatch):
    def set_to(text):
        moment = datetime.fromisoformat(text).replace(tzinfo=UTC)
        monkeypatch.setattr(timezone, "now", lambda: moment)

    return set_to


def test_a_schedule_does_not_wait_out_a_clock_that_was_far_ahead(arabic, set_clock):
    set_clock("2031-06-01 12:00")
    schedule = save_schedule(None, Schedule(trigger="daily", at=time(2)))
    set_clock("2030-06-01 12:00")
    assert f"{schedules.next_times(schedule)[0]:%F %H}" == "2030-06-02 02"
    tick_schedules()
    assert not Run.objects.exists()
    set_clock("2030-06-02 02:00")
    tick_schedules()
    assert last_tick(schedule) == "started"


def test_a_time_that_a_short_jump_back_repeats_is_served_once(arabic, set_clock):
    set_clock("2030-06-01 01:00")
    schedule = save_schedule(None, Schedule(trigger="daily", at=time(2)))
    for moment in ("02:00", "01:30", "02:01"):
        set_clock(f"2030-06-01 {moment}")
        tick_schedules()
    assert last_tick(schedule) == "started"


def test_new_verdicts_are_counted_whatever_the_clock_said(arabic, lexicographer):
    schedule = save_schedule(None, Schedule(trigger="verdicts", verdicts=2))
    judge(lexicographer, arabic, DOG)
    job = finished_run().job
    for days in (-1, 1):
        job.created_at = timezone.now() + timedelta(days)
        job.save()
        assert schedules.new_verdicts(schedule) == 0
    judge(lexicographer, arabic, WOLF)
    assert schedules.new_verdicts(schedule) == 1


def test_no_new_verdicts_is_explained_and_stops_no_other_trigger(admin):
    form = open_form(browser(admin), "/schedules/", "Save")
    assert "greater than or equal to 1" in text_of(form.send(trigger="verdicts", verdicts=0))
    assert form.send(trigger="daily", verdicts=0).status_code == 302
    assert Schedule.objects.get().trigger == "daily"


def test_a_card_shows_every_time_in_the_schedules_own_zone(admin):
    schedule = save_schedule(None, Schedule(time_zone="Asia/Tokyo"))
    Schedule.objects.update(ticked_at=schedule.due_at - timedelta(days=1))
    client = browser(admin)
    client.cookies["lexreview_zone"] = "America/Lima"
    assert "2 a.m. Asia/Tokyo" in text_of(client.get("/schedules/"))

from dataclasses import asdict
from datetime import time

import pytest

from lexreview.jobs import control
from lexreview.training.models import Run, Schedule
from lexreview.training.publishing import live_run
from lexreview.training.runs import start_run
from ntnmodel.records import ModelError
from ntnmodel.settings import ENCODING, Settings
from tests.training.staged import finish, finished_run

FORM = asdict(Settings()) | {"with_settings": ""}


def test_an_admin_starts_a_run_with_settings_and_cannot_start_a_second(arabic, as_admin):
    response = as_admin.post("/runs/start/", FORM | {"rivals": 7})
    run = Run.objects.get()
    assert (response.url, run.chosen) == (f"/runs/{run.pk}/", {"rivals": 7})
    assert as_admin.post("/runs/start/").status_code == 409


@pytest.mark.parametrize(
    ("change", "message"),
    [({"rivals": 99}, "less than or equal to"), ({"use_ntn": "", "use_evidence": ""}, "both")],
)
def test_bad_settings_are_explained_and_start_nothing(change, message, arabic, as_admin):
    assert message in as_admin.post("/runs/start/", FORM | change).text
    assert not Run.objects.exists()


def test_a_running_run_shows_its_stage_log_and_time_left(arabic, as_admin):
    run, seen = start_run(None), []

    def look(progress):
        progress(ENCODING, 0.5)
        seen.append(as_admin.get(f"/runs/{run.pk}/").text)

    finish(run, meanwhile=look)
    assert all(text in seen[0] for text in (ENCODING, "50%", "About 1 minute left", "Cancel"))
    assert as_admin.get(f"/runs/{run.pk}/progress/")["HX-Refresh"] == "true"


def test_a_refresh_brings_the_badge_and_leaves_the_cancel_button_alone(arabic, as_admin):
    run = start_run(None)
    page = as_admin.get(f"/runs/{run.pk}/").text
    control.claim(run.job)
    refresh = as_admin.get(f"/jobs/{run.job_id}/").text
    assert page.count(f'data-job="{run.job_id}">Waiting') == 2
    assert f"""outerHTML:[data-job='{run.job_id}']">Running""" in refresh
    assert ("Cancel" in page, "Cancel" in refresh) == (True, False)


def test_a_failed_run_is_plain_to_see_on_its_page_and_the_home_page(arabic, as_admin):
    def fail(progress):
        raise ModelError("The encoder could not be downloaded.")

    run = finished_run(meanwhile=fail)
    for path in ("/", "/runs/", f"/runs/{run.pk}/"):
        assert "The encoder could not be downloaded." in as_admin.get(path).text


def test_a_run_is_plotted_and_compared_with_another(arabic, as_admin):
    first, second = finished_run(), finished_run(Settings(rivals=7))
    page = as_admin.get(f"/runs/{second.pk}/", {"compare": first.pk, "measure": "hits_at_10"})
    evaluation = page.context["evaluation"]
    assert [bar.width for bar in evaluation["totals"][0].bars] == ["75.00%", "75.00%"]
    assert [
        (groups[0].label, groups[0].bars[0].text) for _, groups in evaluation["breakdowns"]
    ] == [
        ("test-ar", "1.000"),
        ("kind of · model", "1.000"),
        ("model", "1.000"),
    ]
    assert (page.text.count("<polyline"), page.text.count(">differs<")) == (2, 1)


def test_an_admin_publishes_a_held_back_run_and_goes_back(arabic, as_admin):
    first, worse = finished_run(), finished_run(regression="It fell.")
    for run, button in ((worse, "Publish anyway"), (first, "Go back to this run")):
        assert button in as_admin.get(f"/runs/{run.pk}/").text
        as_admin.post(f"/runs/{run.pk}/publish/")
        assert live_run() == run


def test_a_run_that_waits_for_a_worker_can_be_cancelled(arabic, as_admin):
    run = start_run(None)
    as_admin.post(f"/jobs/{run.job_id}/cancel/")
    assert not control.claim(run.job)


def test_a_schedule_starts_in_the_browsers_zone_and_shows_its_next_times(as_admin):
    as_admin.cookies["lexreview_zone"] = "Asia/Amman"
    assert as_admin.get("/schedules/").context["form"]["time_zone"].value() == "Asia/Amman"
    weekly = {"trigger": "weekly", "weekday": 4, "at": "22:30", "time_zone": "Asia/Amman"}
    page = as_admin.post("/schedules/", weekly | {"minute": "", "verdicts": ""}, follow=True)
    assert page.text.count(", 22:30</div>") == page.text.count("<div>Friday ") == 3
    assert "Schedules wait until these are running" in page.text


def test_a_schedule_is_changed_paused_resumed_and_deleted(as_admin):
    assert "required" in as_admin.post("/schedules/", {"trigger": "verdicts"}).text
    as_admin.post("/schedules/", {"trigger": "verdicts", "verdicts": 50})
    path = f"/schedules/{Schedule.objects.get().pk}/"
    as_admin.post(path, {"trigger": "hourly", "minute": 20, "time_zone": "UTC"})
    assert Schedule.objects.get().at == time(0, 20)
    as_admin.post(path + "switch/", {"pause": ""})
    assert Schedule.objects.get().due_at is None
    as_admin.post(path + "switch/", {"resume": ""})
    assert Schedule.objects.get().due_at.minute == 20
    as_admin.post(path + "delete/")
    assert not Schedule.objects.exists()

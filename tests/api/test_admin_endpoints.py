import hashlib
import uuid

from tests.factories import DOG, WOLF, judge
from tests.training.staged import finished_run


def test_a_run_is_started_once_and_cancelled(api, arabic, admin):
    client = api(admin)
    run = client.post("runs/", {"rivals": 7}).json()
    assert (run["state"], run["settings"]["rivals"]) == ("queued", 7)
    assert client.post("runs/").status_code == 409
    assert client.post(f"runs/{run['id']}/cancel/").json()["state"] == "cancelled"
    assert client.get("runs/", {"state": "queued"}).json()["count"] == 0


def test_a_misspelt_setting_is_refused_not_ignored(api, arabic, admin):
    response = api(admin).post("runs/", {"epoch": 3})
    assert (response.status_code, "no setting 'epoch'" in response.text) == (400, True)


def test_a_held_back_run_is_published(api, arabic, admin):
    run, client = finished_run(regression="It fell."), api(admin)
    assert not client.get(f"runs/{run.pk}/").json()["is_live"]
    assert client.post(f"runs/{run.pk}/publish/").json()["is_live"]


def test_a_schedule_is_created_paused_and_deleted(api, admin):
    client, daily = api(admin), {"trigger": "daily", "at": "03:00", "time_zone": "Asia/Riyadh"}
    assert "Riyad'" in client.post("schedules/", daily | {"time_zone": "Asia/Riyad"}).text
    made = client.post("schedules/", daily).json()
    assert [moment[10:] for moment in made["next_times"]] == ["T00:00:00Z"] * 3
    path = f"schedules/{made['id']}/"
    assert client.patch(path, {"is_enabled": False}).json()["next_times"] == []
    assert [client.delete(path).status_code for _twice in range(2)] == [204, 204]
    assert client.get(path).status_code == 404


def test_a_late_or_stale_change_to_a_schedule_does_not_undo_a_newer_one(api, admin):
    client = api(admin)
    made = client.post("schedules/", {"trigger": "daily", "at": "03:00"}).json()
    path, first = f"schedules/{made['id']}/", {"at": "04:00", "action": uuid.uuid4(), "seen": made}
    assert client.patch(path, first).json()["at"] == "04:00"
    client.patch(path, {"at": "05:00"})
    assert client.patch(path, first).status_code == 200
    stale = client.patch(path, {"at": "06:00", "seen": made})
    assert (stale.status_code, "at: 05:00" in stale.text) == (409, True)
    assert client.get(path).json()["at"] == "05:00"


def test_an_export_holds_the_decided_relations_only(api, arabic, admin, lexicographer):
    judge(lexicographer, arabic, DOG)
    judge(lexicographer, arabic, WOLF, "unsure")
    client = api(admin)
    export = client.post("exports/", {"wordnet": "test-ar", "kind": "extension"}).json()
    data = client.get(f"exports/{export['id']}/download/", HTTP_ACCEPT="application/xml").getvalue()
    assert hashlib.sha256(data).hexdigest() == export["checksum"]
    assert (b'target="ar-dog"' in data, b"ar-wolf" in data) == (True, False)
    assert client.get("exports/", {"wordnet": "test-ar"}).json()["results"] == [export]

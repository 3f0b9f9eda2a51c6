import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lexreview.jobs import control, running
from lexreview.jobs.models import Job
from lexreview.pages.files import sheets as pages
from lexreview.review.models import Action, Verdict
from lexreview.review.sheets import importing, jobs
from lexreview.review.verdicts import recording
from lexreview.review.verdicts.actions import last_action
from lexreview.review.verdicts.landing import Staging
from lexreview.review.verdicts.undoing import undo_action
from tests.factories import DOG, DOOR, QUEUE, SCHOOL, WOLF, arabic_synsets, judge, load
from tests.factories import standing_verdicts as standing
from tests.files import work_off
from tests.review.sheets.filling import HEADER

SHEETS = "/w/test-ar/sheets/"
EDGES = [DOG, WOLF, SCHOOL, DOOR]


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def logged_in(arabic, lexicographer, client):
    client.force_login(lexicographer)


@pytest.fixture
def all_are_large(monkeypatch):
    monkeypatch.setattr(jobs, "SMALL_ROWS", 1)
    monkeypatch.setattr(recording, "MOST_AT_ONCE", 2)


def upload(client, edges=EDGES, name="week.csv"):
    text = HEADER + "".join(f"test-ar,{','.join(edge)},accept\n" for edge in edges)
    return client.post(SHEETS + "upload/", {"sheet": SimpleUploadedFile(name, text.encode())}).url


def test_a_large_sheet_is_read_and_recorded_by_a_worker(client, all_are_large):
    address = upload(client)
    assert "A worker will take it up" in client.get(address).text
    work_off("sheet")
    assert client.get(address).context["counts"] == {"recorded": 4}
    client.post(address), client.post(address)
    assert standing() == []
    work_off("sheet")
    assert "The new verdicts are recorded." in client.get(address).text
    assert (len(standing()), Action.objects.count()) == (4, 1)


def test_a_preview_is_worked_out_once_and_paged_with_the_worst_first(client, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_SIZE", 2)
    address = upload(client, [*EDGES, ("ar-fox", "hypernym", "ar-animal")])
    monkeypatch.delattr(importing, "record_many")
    shown = [client.get(address, {"page": number}).context["page"] for number in (1, 2, 3)]
    assert [[line.place for line in page] for page in shown] == [["6", "2"], ["3", "4"], ["5"]]


def test_each_tab_keeps_its_own_sheet(client):
    first, second = upload(client, [DOG], "one.csv"), upload(client, [WOLF], "two.csv")
    assert "one.csv" in client.post(first, follow=True).text
    assert standing() == [(DOG, "accept", "")]
    assert all(address in client.get(SHEETS).text for address in (first, second))


def test_recording_again_does_not_bring_back_what_was_undone(client, arabic, lexicographer):
    client.post(address := upload(client))
    undo_action(lexicographer, arabic, last_action(lexicographer, arabic).key)
    assert "undone or changed since" in client.post(address, follow=True).text
    assert standing() == []


def test_a_preview_from_before_a_release_is_not_recorded(client):
    address = upload(client)
    load("test-ar", "arb", arabic_synsets().values(), version="2")
    assert "new release since this sheet was read" in client.post(address).text
    assert standing() == []


@pytest.mark.parametrize(
    ("owner", "name", "landed"), [(Staging, "landing", 0), (importing, "audit", 3)]
)
def test_a_killed_recording_lands_whole_and_once(
    client, arabic, lexicographer, all_are_large, monkeypatch, owner, name, landed
):
    def die(*arguments):
        raise Killed

    address = upload(client)
    work_off("sheet")
    judge(lexicographer, arabic, DOOR, "reject")
    client.post(address)
    job = Job.objects.get(kind="sheet", state="queued")
    control.claim(job)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(owner, name, die)
        patch.setattr(Staging, "__exit__", lambda *error: None)
        running.execute(job)
    assert len(standing()) == 1 + landed
    control.retry(job)
    work_off("sheet")
    assert client.get(address).context["counts"] == {"recorded": 3, "bad": 1}
    assert Verdict.with_staged.count() == 4


def test_a_cancelled_recording_can_be_started_again(client, all_are_large):
    address = upload(client)
    work_off("sheet")
    client.post(address)
    client.post(f"/jobs/{Job.objects.latest('pk').pk}/cancel/")
    assert "nothing was recorded" in client.get(address).text
    client.post(address)
    work_off("sheet")
    assert len(standing()) == 4


def test_a_large_download_is_written_by_a_worker_for_its_owner_alone(
    client, colleague, all_are_large
):
    [address] = {client.get(SHEETS + "candidates.csv?min=0").url for _ in range(2)}
    work_off("sheet")
    assert address + "download/" in client.get(address).text
    assert client.get(address + "download/").getvalue().count(b"\r\n") == len(QUEUE) + 1
    client.force_login(colleague)
    assert client.get(address + "download/").status_code == 409


def test_only_a_persons_latest_sheets_are_kept(client, monkeypatch, settings):
    monkeypatch.setitem(jobs.KEPT, jobs.PREVIEW, 2)
    addresses = [upload(client) for _ in range(3)]
    assert [client.get(address).status_code for address in addresses] == [409, 200, 200]
    assert len({path.stem for path in settings.MEDIA_ROOT.glob("sheets/*/*")}) == 2

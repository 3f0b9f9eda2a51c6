import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from lexreview.exports.exporting import create_export
from lexreview.jobs.models import Job
from lexreview.review.models import Verdict
from tests.factories import DOG, judge, person
from tests.files import CAT, WITHOUT_CAT, bring, work_off, zoo
from tests.formats.samples import LMF

SHEET = "source,relation,target,verdict\nar-dog,hypernym,ar-animal,accept\nar-x,hypernym,<b>,accept"


def upload(client, url, field, name, text):
    return client.post(url, {field: SimpleUploadedFile(name, text.encode())}, follow=True)


def test_an_upload_is_a_job_whose_report_is_linked(admin, client):
    client.force_login(admin)
    page = upload(client, "/import/upload/", "files", "zoo.xml", LMF.replace('"i3"', '""'))
    assert "Waiting" in page.text
    assert [name for name, _ in work_off().stages] == ["Reading zoo.xml", "Importing zoo"]
    report = f"/w/zoo/releases/{zoo().release_id}/"
    assert report in client.get("/import/").text
    assert "cat has no ILI" in client.get(report).text
    assert b"no_ili,34,cat has no ILI" in client.get(f"{report}findings.csv").getvalue()


def test_a_refused_upload_shows_the_cause_and_is_cleared_by_the_next(admin, client):
    client.force_login(admin)
    upload(client, "/import/upload/", "files", "cut.xml", LMF[: LMF.index("Köter")])
    work_off()
    assert "cut.xml: line 10: the file is cut short" in client.get("/import/").text
    assert not Job.objects.filter(kind="train").exists()
    upload(client, "/import/upload/", "files", "zoo.xml", LMF)
    assert len(default_storage.listdir("uploads")[1]) == 1


def test_the_report_shows_what_a_release_did_to_decisions(wordnet, admin, client):
    judge(admin, wordnet, CAT)
    bring(WITHOUT_CAT)
    client.force_login(admin)
    page = client.get("/w/zoo/releases/").text
    assert "Held: a synset is gone" in page
    assert '<bdi lang="de">Katze</bdi>' in page


def test_what_is_downloaded_is_what_was_previewed(arabic, admin, client):
    judge(admin, arabic, DOG)
    client.force_login(admin)
    waiting = client.post("/w/test-ar/export/", {"kind": "extension", "with_names": "on"}).url
    work_off("export")
    page = client.get(waiting, follow=True)
    assert all(text in page.text for text in ("كَلْب", "No new cycle.", "origin: bridged"))
    judge(admin, arabic, ("ar-wolf", "hypernym", "ar-animal"))
    file = client.get(page.request["PATH_INFO"] + "download/")
    assert "test-ar-1-lexreview-extension.xml" in file["Content-Disposition"]
    assert file.getvalue().count(b"<SynsetRelation") == 2
    assert arabic.exports.get().checksum in client.get("/w/test-ar/export/").text


def test_import_and_export_are_for_admins_only(wordnet, adjudicator, client):
    export = f"/w/zoo/export/{create_export(None, wordnet).pk}/"
    findings = f"/w/zoo/releases/{wordnet.release_id}/findings.csv"
    client.force_login(adjudicator)
    gets = [
        "/import/",
        "/import/catalogue/",
        "/w/zoo/releases/",
        findings,
        export,
        export + "download/",
    ]
    posts = ["/import/upload/", "/import/starter/", "/import/catalogue/fetch/", "/w/zoo/export/"]
    responses = [*map(client.get, gets), *map(client.post, posts)]
    assert {response.status_code for response in responses} == {403}


def test_a_sheet_is_previewed_before_it_is_recorded(arabic, lexicographer, client):
    client.force_login(lexicographer)
    page = upload(client, "/w/test-ar/sheets/upload/", "sheet", "week.csv", SHEET)
    assert "test-ar has no synset ar-x." in page.text
    assert "&lt;b&gt;" in page.text
    assert not Verdict.objects.exists()
    for _ in range(2):
        client.post(page.request["PATH_INFO"])
    assert Verdict.objects.get().user == lexicographer


def test_nobody_else_can_record_a_waiting_sheet(arabic, lexicographer, colleague, client):
    client.force_login(lexicographer)
    page = upload(client, "/w/test-ar/sheets/upload/", "sheet", "week.csv", SHEET)
    client.force_login(colleague)
    assert client.post(page.request["PATH_INFO"]).status_code == 409
    assert not Verdict.objects.exists()


def test_an_unusable_sheet_is_named_with_the_cause(arabic, lexicographer, client):
    client.force_login(lexicographer)
    page = upload(client, "/w/test-ar/sheets/upload/", "sheet", "week.csv", "source,target\n")
    assert "week.csv: no header row names the column relation, verdict" in page.text


@pytest.mark.parametrize(("query", "rows"), [("", 4), ("min=0", 7), ("origin=bridged&limit=1", 1)])
def test_the_candidate_sheet_follows_the_filters(arabic, lexicographer, client, query, rows):
    client.force_login(lexicographer)
    file = client.get(f"/w/test-ar/sheets/candidates.csv?{query}")
    assert file.getvalue().count(b"\r\n") == rows + 1


def test_sheets_need_a_role_in_the_wordnet(arabic, wordnet, client):
    client.force_login(person("outsider", "lexicographer", wordnet))
    names = ["", "candidates.csv", "verdicts.xlsx"]
    assert {client.get(f"/w/test-ar/sheets/{name}").status_code for name in names} == {403}
    assert {client.get(f"/w/zoo/sheets/{name}").status_code for name in names} == {200}

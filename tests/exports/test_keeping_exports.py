"""Exports as jobs, their downloads, and clearing them away."""

import hashlib
import re
import uuid

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError

from lexreview.accounts.models import AuditEvent
from lexreview.accounts.tokens import create_token
from lexreview.errors import Forbidden
from lexreview.exports import exporting, files
from lexreview.exports.exporting import KEPT_EXPORTS, create_export, delete_export, export_bytes
from lexreview.exports.models import Export
from lexreview.exports.work import make_export, start_export
from lexreview.jobs import control, running
from lexreview.jobs.context import JobContext
from lexreview.jobs.models import Job
from lexreview.pages.files import exports as pages
from lexreview.wordnets import originals
from tests.factories import judge
from tests.files import CAT, POODLE, bring, command, work_off, zoo
from tests.formats.samples import LMF

pytestmark = pytest.mark.django_db


@pytest.fixture
def browser(client, admin):
    client.force_login(admin)
    return client


@pytest.fixture
def api(client, admin):
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {create_token(admin, 'test')}"
    return client


def stored():
    return default_storage.listdir("exports")[1]


def preview(browser, export, query=""):
    return browser.get(f"/w/zoo/export/{export.pk}/{query}").text


def test_the_page_starts_a_job_and_leads_to_the_preview_when_it_is_done(wordnet, browser):
    waiting = browser.post("/w/zoo/export/", {"kind": "whole"}).url
    assert ("Cancel" in browser.get(waiting).text, Export.objects.count()) == (True, 0)
    job = work_off("export")
    assert [name for name, _ in job.stages][-2:] == ["Writing the file", "Checking the file"]
    assert browser.get(waiting).url == f"/w/zoo/export/{job.result}/"
    assert browser.get("/w/zoo/export/?job=x").status_code == 200


def test_the_page_shows_why_a_job_failed(wordnet, browser):
    waiting = browser.post("/w/zoo/export/", {"kind": "whole"}).url
    default_storage.delete(wordnet.release.original.name)
    work_off("export")
    assert "missing or damaged" in browser.get(waiting).text


def test_a_cancelled_job_keeps_nothing(wordnet, admin, monkeypatch):
    job = start_export(admin, wordnet, "whole")
    monkeypatch.setattr(files, "twin_of", lambda own, _: control.cancel_job(admin, job) or own)
    assert (work_off("export").state, Export.objects.count(), stored()) == ("cancelled", 0, [])


def test_a_job_that_runs_again_makes_no_second_export(wordnet, admin):
    job = start_export(admin, wordnet, "whole")
    control.claim(job)
    first = make_export(JobContext(job), **job.arguments)
    running.execute(job)
    assert (Job.objects.get(pk=job.pk).result, Export.objects.count()) == (first, 1)


def test_the_file_of_a_killed_job_goes_once_no_other_export_is_running(wordnet, admin):
    control.claim(other := start_export(admin, wordnet, "whole"))
    unnamed = originals.store("exports", b"stored just before its row")
    first = create_export(None, wordnet)
    assert default_storage.exists(unnamed.file)
    control.retry(other, "killed")
    assert work_off("export").state == "done"
    assert [f"exports/{name}" for name in stored()] == [first.file.name]


def test_page_and_api_offer_the_version_for_wn(browser, api):
    bring(LMF.encode("utf-8-sig"))
    asked = {"wordnet": "zoo", "action": str(uuid.uuid4())}
    made, again = (api.post("/api/v1/exports/", asked, "application/json").json() for _ in "12")
    assert (made, made["wn_refuses"]) == (again, ["It starts with a byte order mark."])
    as_it_came = api.get(made["download"]).getvalue()
    assert hashlib.sha256(as_it_came).hexdigest() == made["checksum"]
    assert as_it_came == LMF.encode("utf-8-sig")
    assert api.get(made["download_for_wn"]).getvalue() == LMF.encode()

    address = f"/w/zoo/export/{made['id']}/download/?for_wn=true"
    page = preview(browser, Export.objects.get())
    assert all(text in page for text in ("wn refuses this file", "byte order mark", address))
    assert address in browser.get("/w/zoo/export/").text
    assert browser.get(address).getvalue() == LMF.encode()


@pytest.mark.parametrize(
    "damage", [lambda path: path.write_bytes(b"<"), lambda path: path.unlink()]
)
def test_a_damaged_file_is_not_sent_and_not_shared_with_the_next(wordnet, api, settings, damage):
    export = create_export(None, wordnet)
    damage(settings.MEDIA_ROOT / export.file.name)
    answer = api.get(f"/api/v1/exports/{export.pk}/download/")
    assert (answer.status_code, "damaged" in answer.json()["detail"]) == (409, True)
    assert export_bytes(None, create_export(None, wordnet)) == LMF.encode()


def test_the_last_few_of_each_kind_are_kept(wordnet, lexicographer):
    extension = create_export(None, wordnet, "extension")
    create_export(None, wordnet)
    judge(lexicographer, wordnet, CAT)
    latest = [create_export(None, wordnet) for _ in range(KEPT_EXPORTS + 1)][1:]
    assert list(Export.objects.order_by("pk")) == [extension, *latest]
    assert len(stored()) == 2
    assert all(export_bytes(None, export) for export in Export.objects.all())


def test_a_shared_file_goes_with_the_last_export_that_has_it(browser, api, admin, adjudicator):
    bring(LMF.encode("utf-8-sig"))
    whole, converted = create_export(None, zoo()), create_export(None, zoo(), "converted")
    assert whole.wn_file == converted.file
    with pytest.raises(Forbidden):
        delete_export(adjudicator, whole)
    form = browser.get("/w/zoo/export/").text.partition(f"/{whole.pk}/delete/")[2]
    fields = dict(re.findall(r'name="(\w+)" value="([^"]*)"', form.partition("</form>")[0]))
    for sent in (fields, fields, {}):
        page = browser.post(f"/w/zoo/export/{whole.pk}/delete/", sent, follow=True)
        assert "The export is deleted." in page.text
    assert (export_bytes(None, converted), len(stored())) == (LMF.encode(), 1)
    assert api.delete(f"/api/v1/exports/{converted.pk}/").status_code == 204
    assert (Export.objects.count(), stored()) == (0, [])
    assert AuditEvent.objects.filter(action="export deleted", user=admin).count() == 2


def test_an_export_outlives_a_twin_that_is_deleted_while_it_is_made(wordnet, monkeypatch):
    twin, locked = create_export(None, wordnet), exporting.locked

    def locked_late(wordnet):
        monkeypatch.setattr(exporting, "locked", locked)
        delete_export(None, twin)
        return locked(wordnet)

    monkeypatch.setattr(exporting, "locked", locked_late)
    assert export_bytes(None, create_export(None, wordnet)) == LMF.encode()


def test_a_relation_that_a_release_made_redundant_is_shown_as_left_out(
    wordnet, lexicographer, browser
):
    judge(lexicographer, wordnet, ("poodle", "hypernym", "animal"))
    below_dog = '"n"><SynsetRelation relType="hypernym" target="dog"/></Synset>\n  </Lex'
    bring(LMF.replace('"n"/>\n  </Lex', below_dog))
    for kind in ("whole", "extension"):
        export = create_export(None, zoo(), kind)
        assert (export.added_count, export.left_out_count) == (0, 1)
        assert "a release has made it redundant" in preview(browser, export)


def test_a_long_list_of_those_left_out_says_so_and_is_paged(lexicographer, browser, monkeypatch):
    bring(LMF.replace('"i3" partOfSpeech="n"', '"i3"').replace('"i5" partOfSpeech="n"', '"i5"'))
    judge(lexicographer, zoo(), CAT)
    judge(lexicographer, zoo(), POODLE)
    export = create_export(None, zoo())
    monkeypatch.setattr(pages, "PAGE_SIZE", 1)
    monkeypatch.setattr(pages, "LEFT_OUT_BESIDE_ADDITIONS", 1)
    assert "These are 1 of 2" in preview(browser, export)
    second = preview(browser, export, "?left_out=all&page=2")
    assert ("Pudel" in second, "Katze" in second) == (True, False)


@pytest.mark.parametrize("name", ["notes.txt", "notes.xml", "notes.xml.gz"])
def test_the_command_overwrites_an_export_and_nothing_else(wordnet, tmp_path, name):
    (path := tmp_path / name).write_text("a week's notes")
    with pytest.raises(CommandError, match="not an earlier export"):
        command("export_lmf", "zoo", "-o", path)
    assert (path.read_text(), Export.objects.count()) == ("a week's notes", 0)
    path.write_text("")
    for _ in range(2):
        assert "relations added" in command("export_lmf", "zoo", "-o", path)


def test_an_export_kept_by_the_first_release_still_opens(wordnet, browser, api):
    kept = originals.store("exports", LMF.encode())
    addition = {"edge": CAT, "contributor": "", "date": "", "source": "LexReview", "note": ""}
    report = {
        "format": 1,
        "added": [addition],
        "left_out": [addition | {"cause": "not_in_file"}],
        "checks": [{"code": "cycles", "faults": []}],
        "source_findings": {},
    }
    export = Export.objects.create(
        **{"wordnet": wordnet, "release": wordnet.release, "kind": "whole", "report": report},
        **{"with_names": True, "with_inherited": False, "added_count": 1, "left_out_count": 1},
        **{"file_name": "zoo.xml", "size": 1, **kept._asdict()},
    )
    assert all(text in preview(browser, export) for text in ("Katze", "in an extension"))
    listed = api.get(f"/api/v1/exports/{export.pk}/").json()
    assert (listed["wn_refuses"], listed["download_for_wn"]) == ([], None)
    assert api.get(listed["download"]).getvalue() == LMF.encode()

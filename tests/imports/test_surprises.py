"""An import that is not an ordinary next release changes nothing until somebody says yes."""

import io

import nltk.data
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from lexreview.accounts.models import AuditEvent
from lexreview.errors import Refusal
from lexreview.exports.exporting import create_export, export_bytes
from lexreview.formats.vocabulary.versions import is_older
from lexreview.imports.planning.surprises import Unconfirmed
from lexreview.jobs.models import Job
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.models import Question, Release, Wordnet
from tests.factories import judge
from tests.files import bring, command, work_off
from tests.imports.gardens import ROSE, SIZE, garden, live
from tests.imports.test_import_wordnet import EXTENSION

GERMAN = {"language": "de", "word": "Blume", "prefix": "b", "ili": "i9"}


@pytest.fixture
def first(db):
    bring(garden("2"))
    return live()


@pytest.fixture
def upload(admin, client):
    client.force_login(admin)

    def uploading(*contents, **fields):
        files = [SimpleUploadedFile(f"new{n}.xml", data) for n, data in enumerate(contents)]
        client.post("/import/upload/", {"files": files} | fields)
        return work_off()

    return uploading


def answer(client, choice, question=None, **fields):
    pk = (question or Question.objects.latest("pk")).pk
    return client.post(f"/import/questions/{pk}/", {"answer": choice} | fields)


def exported(key="garden", *kind):
    return export_bytes(None, create_export(None, find_wordnet(key), *kind))


@pytest.mark.parametrize(
    ("changes", "reasons"),
    [
        ({"language": "sv"}, ["language"]),
        ({"word": "urt"}, ["lemmas"]),
        ({"size": 11}, ["synsets", "lemmas"]),
        ({"linked": 3}, ["relations"]),
        ({"version": "1.9"}, ["version"]),
        (GERMAN, ["language", "synsets", "lemmas", "relations"]),
    ],
)
def test_a_surprise_is_refused_and_leaves_nothing_behind(first, changes, reasons):
    with pytest.raises(Unconfirmed) as refusal:
        bring(garden(**{"version": "3"} | changes))
    assert set(refusal.value.surprises[0]["reasons"]) >= set(reasons)
    assert list(Release.objects.all()) == [first] == [live()]
    assert len(default_storage.listdir("originals")[1]) == 1


@pytest.mark.parametrize(
    ("changes", "counts"),
    [
        ({"prefix": "x"}, {"synsets_renumbered": SIZE}),
        ({"language": "dan"}, {}),
        ({"version": "10"}, {}),
        ({"version": "2", "size": 21}, {"synsets_removed": 3, "lemmas_removed": 3}),
        (
            {"word": "Blomst"},
            {"synsets_reworded": SIZE, "lemmas_added": SIZE, "lemmas_removed": SIZE},
        ),
    ],
)
def test_an_ordinary_release_goes_through_and_is_counted(first, changes, counts):
    bring(garden(**{"version": "3"} | changes))
    assert {name: n for name, n in live().report["file_changes"].items() if n} == counts


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("1.9", "1.10"),
        ("2.0-rc1", "2"),
        ("2023-12-01", "2024-01-15"),
        ("1+lexreview.1.ffffffff", "1+lexreview.2.00000000"),
        ("1+lexreview.7.ffffffff", "1.1"),
    ],
)
def test_versions_are_ordered_by_their_numbers(older, newer):
    assert (is_older(older, newer), is_older(newer, older)) == (True, False)


@pytest.mark.parametrize("pair", [("2", "2.0"), ("spring", "1"), ("1", "1+lexreview.1.0a0a0a0a")])
def test_some_versions_have_no_order(pair):
    assert not is_older(*pair)
    assert not is_older(*reversed(pair))


def test_an_earlier_file_is_known_though_its_version_is_the_same(first):
    for size in (25, 26, 27):
        bring(garden("2", size=size))
    with pytest.raises(Unconfirmed) as refusal:
        bring(garden("2"))
    assert refusal.value.surprises[0]["reasons"] == ["file"]
    bring(garden("2"), replace=True)
    assert bring(garden("2", size=27))["releases"]


def test_an_older_extension_does_not_replace_a_newer_unasked(wordnet):
    bring(EXTENSION.replace('"wild" version="1"', '"wild" version="2"'))
    with pytest.raises(Unconfirmed):
        bring(EXTENSION)


def test_ones_own_export_and_the_maintainers_next_release_go_through(lexicographer):
    bring(garden(linked=2))
    for number in range(2, 16):
        judge(lexicographer, find_wordnet("garden"), (f"g{number}", "hypernym", "g0"))
    assert bring(exported())["releases"]
    assert bring(garden(linked=2, size=25))["releases"]


def test_the_command_shows_what_would_go_and_fails_unless_told(first, lexicographer, tmp_path):
    judge(lexicographer, find_wordnet("garden"), ROSE)
    (path := tmp_path / "de.xml").write_bytes(garden("3", **GERMAN))
    with pytest.raises(CommandError, match=r"--replace.*--id NEW"):
        call_command("import_wordnet", str(path), stdout=(out := io.StringIO()))
    said = out.getvalue()
    assert "Synsets removed: 24\n    g0 {blomst0}" in said
    assert all(x in said for x in ("and 14 more", "Relations removed: 19", "would be held: 1"))
    assert live() == first
    command("import_wordnet", path, "--replace")
    assert find_wordnet("garden").language == "de"


def test_a_wordnet_brought_in_beside_has_its_own_exports_and_releases(first, admin, tmp_path):
    (path := tmp_path / "de.xml").write_bytes(garden(**GERMAN))
    assert "garten:1: 24 synsets" in command("import_wordnet", path, "--id", "garten")
    assert "garten: already imported" in command("import_wordnet", path)
    for kind, child in (("extension", "b22"), ("whole", "b23")):
        judge(admin, find_wordnet("garten"), (child, "hypernym", "b1"))
        bring(exported("garten", kind))
        assert live("garten").relations.filter(source=child).exists()
    bring(garden("5", **GERMAN))
    assert (live(), live("garten").version) == (first, "5")
    bring(garden("3"))
    assert (live().version, live("garten").version) == ("3", "5")


def test_an_id_names_one_wordnet_and_fits_in_an_address(first):
    with pytest.raises(Refusal, match="An id is up to"):
        bring(garden(**GERMAN), key="a/b")
    with pytest.raises(Refusal, match="one at a time: garden, park"):
        bring(garden(**GERMAN), garden(key="park"), key="both")


def test_an_upload_waits_and_is_replaced_once(first, upload, client):
    upload(garden("1"))
    page = client.get("/import/").text
    assert all(text in page for text in ("Its version is older.", "would be held", "Discard"))
    assert "waits for your answer" in client.get("/").text
    assert (live(), Job.objects.filter(kind="train").exists()) == (first, False)
    upload(garden(key="park"))  # It does not clear the file that waits.
    assert [answer(client, "replace").status_code for _ in range(2)] == [302, 302]
    assert answer(client, "discard").status_code == 409
    work_off()
    assert live().version == "1"
    assert AuditEvent.objects.filter(action="import answered").count() == 1


def test_a_discarded_upload_is_deleted(first, upload, client, django_capture_on_commit_callbacks):
    upload(garden("1"))
    with django_capture_on_commit_callbacks(execute=True):
        answer(client, "discard")
    assert (live(), default_storage.listdir("uploads")[1]) == (first, [])
    assert not Job.objects.filter(state="queued").exists()


def test_each_surprise_of_an_upload_has_its_own_answer(first, upload, client):
    bring(garden("2", key="park"))
    upload(garden(**GERMAN), garden("1", key="park"), garden(key="field"))
    german, older = Question.objects.order_by("pk")
    assert answer(client, "beside", german, id="park").status_code == 409
    answer(client, "beside", german, id="garten")
    assert not Job.objects.filter(state="queued").exists()
    answer(client, "discard", older)
    work_off()
    versions = dict(Wordnet.objects.live().values_list("key", "release__version"))
    assert versions == {"garden": "2", "park": "2", "garten": "1", "field": "1"}


def test_a_yes_from_before_another_import_is_a_conflict(first, upload, client):
    upload(garden("1"))
    bring(garden("3"))
    refused = answer(client, "replace")
    assert (refused.status_code, "another release since" in refused.text) == (409, True)
    answer(client, "again")
    work_off()
    assert Question.objects.get(answer="").surprise["here"]["version"] == "3"


def test_a_yes_does_not_cover_a_release_that_arrives_before_its_job(first, upload, client):
    upload(garden("1"))
    answer(client, "replace")
    bring(garden("3"))
    work_off()
    assert (live().version, Question.objects.filter(answer="").count()) == ("3", 1)


def test_the_starter_asks_before_it_replaces_ones_own(admin, client, corpora):
    bring(garden("2", key="omw-it", language="it"))
    nltk.data.path.append(str(corpora.parent))
    client.force_login(admin)
    client.post("/import/starter/")
    work_off("starter")
    assert Wordnet.objects.live().count() == 1
    answer(client, "discard")
    work_off("starter")
    assert (Wordnet.objects.live().count(), live("omw-it").version) == (4, "2")

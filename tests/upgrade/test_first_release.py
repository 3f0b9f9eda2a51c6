import re
from urllib.parse import urlsplit

import pytest
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection
from django.urls import resolve
from django.utils.module_loading import import_string
from lxml import html

from lexreview.accounts.models import User
from lexreview.exports.exporting import create_export, export_bytes
from lexreview.exports.models import Export
from lexreview.imports import after_migrating, going_back
from lexreview.imports.upgrading import rereading
from lexreview.jobs.models import Job
from lexreview.management.import_reports import upgrade_report
from lexreview.review.candidates.filters import open_candidates
from lexreview.review.decisions.lookups import current_decisions, placed
from lexreview.review.models import Flag, Mark, Verdict
from lexreview.training.publishing import live_run
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.models import Release, Sense, SenseRelation, Wordnet
from tests.factories import PASSWORD, judge, running_job
from tests.files import bring, command, work_off
from tests.formats.samples import loaded_by_wn, members_of
from tests.ntnmodel.worlds import write_encoder
from tests.upgrade.old_site import OldSite, table_in

pytestmark = pytest.mark.django_db(transaction=True)

MEEK, HOUSE = "omw-arb-00102000-a", "omw-arb-00028000-n"
# An upgrade writes these anew, and other checks say what must follow from them.
REWRITTEN = ("synset", "relation", "searchkey", "batch", "candidate", "decision", "hold", "skip")
# And these columns, of rows that otherwise stay as they are.
CHANGED = {
    "wordnets_wordnet": {"release_id", "revision", "graph_token"},
    "wordnets_release": {"is_pruned", "original"},
    "jobs_job": {"work"},
    "training_run": {"snapshot", "timeline"},
    "review_mark": {"synset"},
    "review_flag": {"synset"},
}


@pytest.fixture
def old(settings, tmp_path):
    settings.MEDIA_ROOT, settings.DATA = tmp_path / "files", tmp_path
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    return OldSite(tmp_path / "old", settings.MEDIA_ROOT)


def corrected(edge):
    return tuple(re.sub("-s$", "-a", part) for part in edge)


def edge_of(row):
    """The verdict on de-x was given on the synset that has since become de-y."""
    return corrected((row["source"].replace("de-x", "de-y"), row["type"], row["target"]))


def apart_from_swap(edges):
    return [edge for edge in edges if {"de-x", "de-y"}.isdisjoint(edge)]


def rows_of(model, key):
    return model.objects.filter(release=find_wordnet(key).release_id)


def losses(key):
    findings = find_wordnet(key).release.report["findings"]
    return [finding["message"] for finding in findings if finding["code"] == "not_recovered"]


def check_rows_are_kept(old):
    command("backup", "-o", old.folder / "new.zip")
    new = members_of(old.folder / "new.zip")
    for table in re.findall(r"tables/(\w+)\.jsonl", " ".join(old.backup)):
        if not table.endswith(REWRITTEN):
            now = {row["id"]: row for row in table_in(new, table)}
            for row in old.rows(table):
                kept = {name: row[name] for name in row.keys() - CHANGED.get(table, set())}
                assert {name: now[row["id"]].get(name) for name in kept} == kept, table
    for row in old.rows("jobs_job"):
        work = import_string(Job.objects.get(pk=row["id"]).work)
        assert work.__name__ == row["work"].rpartition(".")[2]
    for name, data in old.backup.items():
        if name.startswith(("files/exports/", "files/runs/", "files/uploads/")):
            assert new[name] == data


def check_work_stands(old):
    verdicts = old.rows("review_verdict")
    retracted = {row["retracts_id"] for row in verdicts}
    standing = [row for row in verdicts if row["id"] not in retracted and not row["retracts_id"]]
    now = {v.pk: v.decision.change.edge for v in placed(Verdict.objects.standing())}
    assert now == {row["id"]: edge_of(row) for row in standing}
    assert {d.change.edge: (d.outcome, d.reason, d.cause) for d in current_decisions()} == {
        edge_of(row): (row["outcome"], row["reason"], row["cause"])
        for row in old.rows("review_decision")
    }
    for key, queue in old.queues.items():
        edges = [c.change.edge for c in open_candidates(find_wordnet(key)).order_by("rank")]
        assert apart_from_swap(edges) == apart_from_swap(map(corrected, queue))
    for model in (Mark, Flag):
        assert model.objects.get(wordnet__key="omw-arb").synset == MEEK
    assert live_run().pk == 1
    with pytest.raises(DatabaseError, match="append-only"):
        Verdict.objects.update(note="")


def check_wordnets_were_read_again():
    versions = dict(Wordnet.objects.values_list("key", "release__version"))
    assert versions == {"omw-en": "1.4", "omw-arb": "1.4", "awn": "2.0", "de": "2"}
    links = rows_of(SenseRelation, "de").values_list("source_lemma", "type", "target_lemma")
    assert list(links) == [("Tier", "antonym", "Pflanze")]
    assert rows_of(Sense, "de").get(lemma="Pudel").synset == "more-poodle"
    assert rows_of(Sense, "awn").get(synset=">asad_n1AR").roots == ["أسد"]
    assert find_wordnet("awn").release.synsets.get(key=">asad_n1AR").ili == "i7"
    house = rows_of(Sense, "omw-arb").filter(synset=HOUSE).order_by("position")
    assert [(s.lemma, s.roots) for s in house] == [
        ("بَيْت", []),
        ("دَار", ["دور"]),
        ("مَوْرِد", ["ورد"]),
    ]
    assert not after_migrating.needs_upgrade()
    assert not Release.objects.filter(number=None).exists()


def check_pages(client):
    """One page of each kind that links lead to, in each wordnet."""
    assert client.post("/login/", {"username": "admin", "password": PASSWORD}).status_code == 302
    waiting, seen, broken = [("/", "")], set(), []
    for address, referrer in waiting:
        found = resolve(urlsplit(address).path)
        is_on_meek = "00102000" in address
        kind = found.view_name, *map(found.kwargs.get, ("key", "pk")), is_on_meek and address
        if kind in seen or found.url_name in ("docs", "schema", "catalogue"):
            continue
        seen.add(kind)
        page = client.get(address, follow=True)
        if page.status_code != 200:
            broken.append(f"{referrer} leads to {address}")
        elif page["Content-Type"].startswith("text/html"):
            links = html.fromstring(page.content).xpath("//a[starts-with(@href, '/')]/@href")
            waiting += ((link, address) for link in links)
    assert broken == []
    reached = {name.partition(":")[2] for name, *_ in seen}
    assert reached >= {"review", "history", "adjudicate", "audit", "run", "release", "export"}
    client.logout()
    token = {"Authorization": "Bearer lexreview_made-up"}
    answer = client.get("/api/v1/verdicts/?wordnet=omw-arb", headers=token)
    assert answer.status_code == 200


def check_exports():
    arabic = export_bytes(None, create_export(None, find_wordnet("omw-arb")))
    german = export_bytes(None, create_export(None, find_wordnet("de")))
    with loaded_by_wn(arabic, german) as wn:
        assert [s.id for s in wn.synset(MEEK).get_related("also")] == ["omw-arb-00101000-a"]
        assert [s.id for s in wn.synset("de-bench").hypernyms()] == ["de-entity"]
        assert [s.id for s in wn.synset("de-y").hypernyms()] == ["de-vehicle"]
        assert not any(wn.synset(key).hypernyms() for key in ("de-jasmine", "de-x", "de-z"))
    assert all(export_bytes(None, export) for export in Export.objects.all())


def test_a_data_folder_opens_whole_and_review_goes_on(old, client):
    old.start()
    check_rows_are_kept(old)
    check_work_stands(old)
    check_wordnets_were_read_again()
    check_pages(client)
    check_exports()

    assert not [table for table in connection.introspection.table_names() if "beat" in table]
    assert all(callable(import_string(job.work)) for job in Job.objects.all())
    assert work_off("import").result["unchanged"] == ["awn"]
    pending = current_decisions().get(outcome="pending")
    judge(User.objects.get(username="second"), find_wordnet("awn"), pending.change.edge)
    assert current_decisions().get(key=pending.key).outcome == "accepted"

    going_back.go_back(None, left := find_wordnet("de").release, running_job())
    assert rows_of(Sense, "de").get(synset="de-fox").lemma == "Fuchs"
    assert current_decisions().get(source="de-fox").outcome == "accepted"
    assert going_back.has_gone_back(Release.objects.get(pk=left.pk))


def test_a_backup_restores_whole_and_its_queued_run_trains(old, monkeypatch):
    old.restore()
    check_wordnets_were_read_again()
    check_rows_are_kept(old)
    check_work_stands(old)

    assert (losses("de"), losses("awn")) == ([], [])
    assert losses("omw-en") == ["import wordnet again for the relations between senses"]
    said = list(upgrade_report(Job.objects.get(subject="upgrade").result))
    assert said[:2] == ["omw-en:1.4 was read again.", f"  Not recovered: {losses('omw-en')[0]}"]
    assert "roots and plurals, which are guesses (4)" in losses("omw-arb")[0]
    assert len(bring(old.source("wordnet.zip"), old.source("arabic.tab"))["releases"]) == 2
    assert rows_of(SenseRelation, "omw-en").get().type == "antonym"
    assert (losses("omw-en"), losses("omw-arb")) == ([], [])
    check_work_stands(old)

    monkeypatch.chdir(old.folder)
    write_encoder("encoder")
    job = work_off("train")
    assert (job.state, job.error) == ("done", "")
    assert not [note for note in job.run.notes if "cannot" in note or "not compared" in note]


def test_an_upgrade_that_is_killed_again_and_again_ends_the_same(old, monkeypatch):
    def kill(*_):
        raise SystemExit

    old.put_in_place()
    for module, step in (
        (rereading, "corrected_ids"),
        (rereading, "switch_releases"),
        (after_migrating, "_retire_stale"),
    ):
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(module, step, kill)
            old.run_a_command()
    old.run_a_command()
    check_work_stands(old)
    check_wordnets_were_read_again()
    assert Release.objects.count() == len(old.rows("wordnets_release")) + 4
    assert not Job.objects.filter(state="running").exists()


def test_the_files_that_were_imported_are_used_if_they_are_still_there(old):
    old.put_in_place()
    for stored, name in old.rows("jobs_job")[1]["arguments"]["files"]:
        (old.files / stored).write_bytes(old.source(name))
    [german] = [row for row in old.rows("wordnets_release") if row["version"] == "2"]
    default_storage.delete(german["original"])
    old.run_a_command()
    check_work_stands(old)
    assert (losses("omw-en"), losses("omw-arb")) == ([], [])
    assert rows_of(SenseRelation, "omw-en").get().type == "antonym"
    assert bring(old.source("arabic.tab"))["unchanged"] == ["omw-arb"]

    assert "is missing or damaged" in losses("de")[0]
    assert rows_of(Sense, "de").filter(lemma="Pudel").exists()
    bring(old.source("german-2.xml"))
    check_wordnets_were_read_again()

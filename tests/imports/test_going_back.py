"""The order of releases: going back one, pruning the rest, and their reports."""

from datetime import timedelta
from unittest import mock

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from lexreview.accounts.models import AuditEvent
from lexreview.exports.exporting import create_export
from lexreview.imports.releases import switching
from lexreview.jobs import control
from lexreview.jobs.models import Job
from lexreview.review.models import Decision, Verdict
from lexreview.review.verdicts.marks import mark_synset
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.identity.succession import describe
from lexreview.wordnets.models import Release, Sense
from lexreview.wordnets.originals import is_intact, original_of
from tests.factories import judge
from tests.files import bring, command, work_off
from tests.imports.gardens import ROSE, garden, live

pytestmark = pytest.mark.django_db


def with_rows():
    return [r.version for r in Release.objects.order_by("pk") if r.synsets.exists()]


def accepted():
    return [tuple(a["edge"]) for a in create_export(None, find_wordnet("garden")).report["added"]]


def test_going_back_lifts_the_holds_and_the_file_goes_forward_again(lexicographer):
    bring(garden())
    judge(lexicographer, find_wordnet("garden"), ROSE)
    bring(garden("2", size=23))
    assert accepted() == []
    said = command("revert_wordnet", "garden")
    assert "back from version 2 (file0) to 1 (file0).\n  No longer held: 1" in said
    assert (live().version, accepted(), Verdict.objects.count()) == ("1", [ROSE], 1)
    assert AuditEvent.objects.get(action="went back").subject == "garden"
    with pytest.raises(CommandError, match="no earlier release"):
        command("revert_wordnet", "garden")
    bring(garden("2", size=23))
    assert (live().version, accepted()) == ("2", [])


def test_going_back_takes_along_what_was_decided_under_new_ids(lexicographer):
    bring(garden())
    bring(garden("2", prefix="x"))
    judge(lexicographer, find_wordnet("garden"), ("x23", "hypernym", "x1"))
    command("revert_wordnet", "garden")
    assert accepted() == [ROSE]


@pytest.mark.parametrize("is_by_import", [False, True])
def test_what_an_earlier_release_lacks_was_not_removed(lexicographer, is_by_import):
    bring(garden())
    judge(lexicographer, find_wordnet("garden"), edge := ("g20", "hypernym", "g0"))
    bring(garden("2", linked=21))
    if is_by_import:
        bring(garden(), replace=True)
    else:
        command("revert_wordnet", "garden")
    assert accepted() == [edge]


def test_a_mark_follows_its_synset_though_a_later_lost_one_is_found_there(lexicographer):
    bring(garden())
    wordnet = find_wordnet("garden")
    kept, lost = (mark_synset(lexicographer, wordnet, "blocked", key) for key in ("g5", "g6"))
    wordnet.marks.filter(pk=lost.pk).update(lost=[describe(live().synsets.get(key="g5"))])
    bring(garden("2", prefix="x"))
    assert list(wordnet.marks.filter(lost__isnull=True).values_list("pk", "synset")) == [
        (kept.pk, "x5")
    ]


def test_a_pruned_release_loses_its_decisions_and_senses(lexicographer):
    bring(garden())
    judge(lexicographer, find_wordnet("garden"), ROSE)
    for version in "234":
        bring(garden(version))
    for model in (Decision, Sense):
        assert set(model.objects.values_list("release__version", flat=True)) == {"3", "4"}
    assert accepted() == [ROSE]


@pytest.mark.parametrize("place", ["finish_handover", "settle", "changes_since"])
def test_a_killed_imports_report_is_finished_by_the_next(lexicographer, place):
    english = {"key": "flora", "language": "en", "word": "flower", "prefix": "f"}
    bring(garden(**english), garden(linked=0))
    judge(lexicographer, find_wordnet("garden"), ("g0", "hypernym", "g20"))
    newer = garden("2", linked=21, **english)
    killed = mock.patch(
        f"lexreview.imports.releases.switching.{place}", side_effect=KeyboardInterrupt
    )
    with killed, pytest.raises(KeyboardInterrupt):
        bring(newer)
    assert bring(newer)["unchanged"] == ["flora"]
    assert [(c["wordnet"], c["kind"]) for c in live("flora").report["decisions"]] == [
        ("garden", "cycle")
    ]
    assert (live("flora").pending, accepted()) == (None, [])


def test_no_graph_is_loaded_while_a_release_is_published(lexicographer, monkeypatch):
    english = {"key": "flora", "language": "en", "word": "flower", "prefix": "f"}
    bring(garden(**english), garden(linked=0))
    judge(lexicographer, find_wordnet("garden"), ROSE)
    publish, asked = switching._publish, []

    def watched(*arguments):
        with CaptureQueriesContext(connection) as queries:
            publish(*arguments)
        asked.extend(query["sql"] for query in queries)

    monkeypatch.setattr(switching, "_publish", watched)
    bring(garden("2", **english), garden("2", linked=0, prefix="x"))
    assert any("wordnets_wordnet" in sql for sql in asked)
    assert not any("wordnets_relation" in sql for sql in asked)


def test_going_back_restores_the_language_and_the_label(admin, client):
    bring(garden())
    bring(garden("2", language="de"), replace=True)
    client.force_login(admin)
    address = f"/w/garden/releases/{live().pk}/back/"
    assert address in client.get("/w/garden/releases/").text
    client.post(address)
    client.post(address)
    work_off()
    assert client.post(address).status_code == 302
    assert (find_wordnet("garden").language, live().version) == ("da", "1")
    assert "Going back from" in client.get("/import/").text
    assert not Job.objects.filter(kind="import", state="queued").exists()


def test_going_back_from_a_stale_page_is_a_conflict(admin, client):
    bring(garden())
    bring(garden("2"))
    address = f"/w/garden/releases/{live().pk}/back/"
    bring(garden("3"))
    client.force_login(admin)
    assert (client.post(address).status_code, live().version) == (409, "3")


def test_a_clock_that_runs_backwards_changes_no_order(admin, client, monkeypatch):
    now = timezone.now()
    for hours, version in enumerate("1234"):
        monkeypatch.setattr(timezone, "now", lambda hours=hours: now - timedelta(hours=hours))
        bring(garden(version))
    assert (with_rows(), is_intact(original_of(live()))) == (["3", "4"], True)
    client.force_login(admin)
    listed = client.get("/w/garden/releases/").context["releases"]
    assert [release.version for release in listed] == list("4321")
    command("revert_wordnet", "garden")
    assert live().version == "3"


def test_a_job_keeps_the_releases_that_were_live_in_its_time_and_no_others(monkeypatch):
    bring(garden())
    bring(garden("2"))
    job = Job.objects.create(kind="export", queue="short")
    later = timezone.now() + timedelta(hours=1)
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: later)
        control.claim(job)
    for version in "345":
        bring(garden(version))
    assert with_rows() == list("2345")
    control.fail(job, "")
    bring(garden("5"))
    assert with_rows() == list("45")


def test_the_report_leads_to_every_change(admin, client):
    bring(garden(size=230))
    bring(garden("2", size=230, prefix="x"))
    client.force_login(admin)
    assert "?show=synsets_renumbered&amp;page=2" in client.get("/w/garden/releases/").text
    pages = [client.get(f"/w/garden/releases/?show=synsets_renumbered&page={n}") for n in "123"]
    text = "".join(page.text for page in pages)
    assert all(f"x{n} {{blomst{n}}}" in text for n in range(230))
    assert client.get("/w/garden/releases/?show=other").status_code == 404


def test_a_job_row_of_the_first_version_is_worked_off_and_shown(admin, client, tmp_path):
    (path := tmp_path / "garden.xml").write_bytes(garden())
    work = "lexreview.imports.work.import_paths"
    Job.objects.create(kind="import", work=work, arguments={"paths": [str(path)]}, queue="short")
    Job.objects.create(kind="starter", state="done", result=None, queue="short")
    assert work_off().result == {"releases": [live().pk], "unchanged": [], "skipped": []}
    client.force_login(admin)
    assert f"/releases/{live().pk}/" in client.get("/import/").text

"""Moments too short for a random kill to find: a job dies just there, and is tried again."""

import errno
from unittest import mock

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from lexreview.formats.records import Lexicon
from lexreview.formats.writing.lmf_writer import write_lmf
from lexreview.imports.work import start_upload
from lexreview.jobs import control, running
from lexreview.management.files import output_file
from lexreview.review.candidates.batches import stage_batch
from lexreview.review.models import Batch
from lexreview.training.publishing import live_run
from lexreview.training.runs import active_run, start_run
from tests.factories import QUEUE, arabic_synsets, open_edges, suggestions
from tests.training.staged import finish, finished_run


class Killed(BaseException):
    pass


def die_at(place, job, attempt):
    with mock.patch(place, side_effect=Killed), pytest.raises(Killed):
        attempt()
    control.retry(job, "killed")


def upload_a_new_release(admin):
    lexicon = Lexicon("test-ar", "", "arb", "2", "tab", synsets=list(arabic_synsets().values()))
    return start_upload(admin, [SimpleUploadedFile("ar.xml", write_lmf(lexicon))])


@pytest.mark.parametrize(
    "place",
    [
        "lexreview.imports.handover.handover.stage_batch",
        "lexreview.imports.releases.switching.publish_release",
        "lexreview.imports.releases.switching.finish_handover",
        "lexreview.imports.releases.switching.prune_releases",
        "lexreview.imports.work.start_run",
    ],
)
def test_an_import_ends_with_its_queue_and_its_run_wherever_it_was_killed(arabic, admin, place):
    finished_run()
    queue, job = open_edges(arabic), upload_a_new_release(admin)

    def attempt():
        assert control.claim(job)
        running.execute(job)

    die_at(place, job, attempt)
    attempt()
    job.refresh_from_db()
    assert (job.state, job.result["releases"]) == ("done", [arabic.releases.get(version="2").pk])
    assert open_edges(arabic) == queue
    assert active_run()


def test_a_run_killed_after_it_published_is_not_trained_again(arabic):
    run = start_run(None)
    die_at("lexreview.training.work.prune_runs", run.job, lambda: finish(run))
    finish(run, meanwhile=lambda progress: pytest.fail("it trained again"))
    assert (run.job.state, live_run()) == ("done", run)


def test_a_run_does_not_prune_the_batch_that_an_import_is_writing(arabic, admin):
    upload_a_new_release(admin)
    batch = stage_batch(arabic, suggestions(QUEUE))
    finished_run()
    assert Batch.objects.get(pk=batch.pk).candidates.count() == len(QUEUE)


def test_a_file_that_the_disk_had_no_room_for_is_not_left_in_part(tmp_path):
    (earlier := tmp_path / "export.xml").write_bytes(b"the last export")
    full = OSError(errno.ENOSPC, "No space left on device")
    with mock.patch("os.fsync", side_effect=full):
        with pytest.raises(OSError, match="No space"):
            default_storage.save("originals/large.xml", ContentFile(b"a wordnet"))
        with pytest.raises(OSError, match=r"No space.*export\.xml"), output_file(earlier) as file:
            file.write(b"the next export")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"the last export"]
    assert not default_storage.exists("originals/large.xml")

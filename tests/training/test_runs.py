import pytest
from django.core.files.storage import default_storage

from lexreview.accounts.models import AuditEvent
from lexreview.errors import Refusal
from lexreview.jobs.control import cancel_job
from lexreview.jobs.models import Job
from lexreview.review.wordnet_settings import set_reference
from lexreview.training.models import Run
from lexreview.training.publishing import live_run, publish_run
from lexreview.training.runs import current_settings, start_run
from lexreview.training.snapshot import take_snapshot
from lexreview.training.timing import seconds_left
from ntnmodel.settings import ENCODING, FITTING, PROPOSING, READING, STAGES, Settings
from tests.factories import (
    DOG,
    DOOR,
    QUEUE,
    SCHOOL,
    WOLF,
    arabic_synsets,
    judge,
    load,
    open_edges,
    outcome,
)
from tests.jobs.clock import clock_moved
from tests.training.staged import finish, finished_run


def test_a_worse_run_is_kept_unpublished_until_an_admin_says_so(arabic, admin):
    first = finished_run()
    worse = finished_run(rows=QUEUE[:1], regression="It fell.")
    assert (live_run(), len(open_edges(arabic))) == (first, len(QUEUE))
    publish_run(admin, worse)
    assert (live_run(), open_edges(arabic)) == (worse, {DOG})


def test_going_back_keeps_the_verdicts_given_since(arabic, admin, lexicographer):
    first = finished_run(rows=QUEUE[:2])
    finished_run()
    judge(lexicographer, arabic, DOG)
    publish_run(admin, first)
    assert (open_edges(arabic), outcome(DOG)) == ({WOLF}, "accepted")


def test_a_run_made_under_another_inheritance_cannot_be_published(arabic, admin):
    first = finished_run()
    set_reference(admin, arabic, reference=arabic.reference, inherits=False, is_reference=False)
    with pytest.raises(Refusal, match="test-ar has had a new release or reference"):
        publish_run(admin, first)


def test_pruning_spares_the_live_model_and_the_one_before_it(arabic):
    before, live = finished_run(), finished_run()
    held_back = [finished_run(regression="It fell.") for _ in range(5)]
    has_files = [all(map(default_storage.exists, run.files)) for run in (before, live, *held_back)]
    assert has_files == [True, True, False, False, True, True, True]
    with pytest.raises(Refusal, match="pruned"):
        publish_run(None, held_back[0])


def test_a_cancelled_run_publishes_nothing(arabic):
    run = start_run(None)
    finish(run, rows=QUEUE[:1], meanwhile=lambda progress: cancel_job(None, run.job))
    assert (run.job.state, live_run(), len(open_edges(arabic))) == ("cancelled", None, len(QUEUE))


def test_later_runs_keep_what_was_chosen_for_the_live_one_but_start_warm(arabic):
    finished_run(Settings(rivals=7, warm_start=False))
    finished_run(Settings(rivals=9), regression="It fell.")
    assert current_settings() == Settings(rivals=7)


def test_only_decided_relations_are_trained_on(arabic, lexicographer, colleague):
    judge(lexicographer, arabic, DOG)
    judge(lexicographer, arabic, WOLF, "unsure")
    judge(lexicographer, arabic, DOOR, "reject", "unrelated")
    judge(lexicographer, arabic, SCHOOL)
    judge(colleague, arabic, SCHOOL, "reject")
    record = next(each for each in take_snapshot().records if each.id == "test-ar")
    assert [(d.edge, d.accepted) for d in record.decisions] == [(DOG, True), (DOOR, False)]


def test_runs_follow_each_other_though_the_clock_goes_back(arabic, admin):
    earlier = [finished_run() for _ in range(4)]
    with clock_moved(hours=-1):
        latest = finished_run(rows=QUEUE[:2])
        assert (live_run(), open_edges(arabic)) == (latest, {DOG, WOLF})
        assert all(map(default_storage.exists, latest.files))
    with clock_moved(hours=-2):
        publish_run(admin, earlier[-1])
    assert (live_run(), len(open_edges(arabic))) == (earlier[-1], len(QUEUE))


def test_a_cancelled_run_is_in_the_audit_trail(arabic, admin):
    run = start_run(None)
    cancel_job(admin, run.job)
    assert AuditEvent.objects.get(action="run cancelled").subject == f"run {run.pk}"


def halfway_through(stage, seconds):
    run = start_run(None)
    Job.objects.filter(pk=run.job_id).update(state="running", stages=[[stage, 0.5]])
    Run.objects.filter(pk=run.pk).update(timeline=[[READING, 0], [stage, 1], ["", 1 + seconds]])
    return Run.objects.get(pk=run.pk)


def test_a_first_runs_time_left_follows_its_pace_and_the_stages_weights(arabic):
    later = sum(list(STAGES.values())[list(STAGES).index(ENCODING) + 1 :])
    expected = 1000 + 2000 * later / STAGES[ENCODING]
    assert seconds_left(halfway_through(ENCODING, 1000)) == pytest.approx(expected)


def test_stages_that_a_run_has_passed_over_are_not_waited_for(arabic):
    assert seconds_left(halfway_through(PROPOSING, 60)) == pytest.approx(60)


def test_the_first_retrain_is_not_timed_by_the_cold_run(arabic):
    finished_run()
    Run.objects.update(timeline=[[ENCODING, 0], [PROPOSING, 4000], ["", 9000]])
    assert seconds_left(halfway_through(ENCODING, 10)) is None


@pytest.mark.parametrize(("last_stage", "left"), [(PROPOSING, 6000), (FITTING, None)])
def test_a_later_retrain_is_timed_by_the_last_that_was_really_warm(arabic, last_stage, left):
    finished_run(), finished_run()
    Run.objects.update(timeline=[[ENCODING, 0], [last_stage, 4000], ["", 9000]])
    assert seconds_left(halfway_through(ENCODING, 1000)) == left


def test_a_run_starts_again_however_many_releases_arrive_meanwhile(arabic):
    versions = iter("234")

    def import_anew(_progress):
        for version in versions:
            load("test-ar", "arb", arabic_synsets().values(), version=version)

    run = finished_run(meanwhile=import_anew)
    assert (run.job.state, run.job.error) == ("done", "")
    assert run.batches.get().release.version == "4"
    load("test-ar", "arb", arabic_synsets().values(), version="5")
    assert sorted(arabic.releases.filter(is_pruned=False).values_list("version", flat=True)) == [
        "4",
        "5",
    ]

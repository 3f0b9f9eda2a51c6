"""How long a run's stages take, and how long it has left. No wall clock is read."""

import time

from lexreview.jobs.context import JobContext, despite_outage
from lexreview.jobs.models import State
from lexreview.training.models import Run
from lexreview.training.snapshot import imports_now
from ntnmodel.records import Progress
from ntnmodel.settings import FITTING, READING, STAGES

# Earlier than this, a stage's pace says little.
TELLING_SHARE = 0.05
SAVE_EVERY_SECONDS = 2
_RUNS_COMPARED = 5


def timed_progress(context: JobContext, run: Run) -> Progress:
    """The job's `progress`, which also notes in the run how long each stage takes."""
    starts: list[tuple[str, float]] = []
    began = saved = time.monotonic()

    def progress(stage: str, share: float) -> None:
        nonlocal saved
        context.progress(stage, share)
        now, is_new = time.monotonic(), not starts or starts[-1][0] != stage
        if is_new:
            starts.append((stage, now - began))
        run.timeline = [*starts, ("", now - began)]
        if is_new or now - saved >= SAVE_EVERY_SECONDS:
            saved = now
            with despite_outage():
                run.save(update_fields=["timeline"])

    return progress


def seconds_left(run: Run) -> float | None:
    """None while there is nothing sound to go by."""
    if not (run.job and run.job.state == State.RUNNING and run.durations):
        return None
    stage, spent = list(run.durations.items())[-1]
    share = dict(run.job.stages).get(stage, 0)
    by_pace = spent / share if share >= TELLING_SHARE else None
    expected = _durations_of_a_like_run(run) or _by_weight(run, stage, by_pace)
    if stage not in expected:
        return None
    whole = expected[stage] if by_pace is None else by_pace
    later = list(expected.values())[list(expected).index(stage) + 1 :]
    return whole - spent + sum(later) if spent <= whole else None


def _by_weight(run: Run, stage: str, seconds: float | None) -> dict[str, float]:
    """The weights are a cold run's, and reading is too short a stage to scale the others by."""
    if run.is_warm or seconds is None or stage == READING or stage not in STAGES:
        return {}
    return {name: weight * seconds / STAGES[stage] for name, weight in STAGES.items()}


def _durations_of_a_like_run(run: Run) -> dict[str, float]:
    """One on the same releases, with the same settings and the same kind of start."""
    finished = Run.objects.filter(job__state=State.DONE, is_warm=run.is_warm).order_by("-pk")
    imports = imports_now()
    for other in finished.only("settings", "snapshot", "timeline")[:_RUNS_COMPARED]:
        durations = other.durations
        # A run that was meant to be warm starts from scratch where the wordnets have changed.
        fell_back = other.is_warm and FITTING in durations
        if (other.settings, other.snapshot["imports"]) == (run.settings, imports) and not fell_back:
            return durations
    return {}

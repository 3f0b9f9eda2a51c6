"""How long a run's stages take, and how long it has left."""

import time
from collections import defaultdict
from itertools import pairwise

from lexreview.jobs.context import JobContext, despite_outage
from lexreview.jobs.models import State
from lexreview.training.models import Run
from ntnmodel.records import Progress
from ntnmodel.settings import READING, STAGES

# Earlier than this, a stage's pace says little.
TELLING_SHARE = 0.05


def timed_progress(context: JobContext, run: Run) -> Progress:
    """The job's `progress`, which also notes in the run when each stage begins."""
    run.timeline = []

    def progress(stage: str, share: float) -> None:
        context.progress(stage, share)
        if not run.timeline or run.timeline[-1][0] != stage:
            run.timeline.append([stage, time.time()])
            with despite_outage():
                run.save(update_fields=["timeline"])

    return progress


def seconds_left(run: Run) -> float | None:
    """None while there is nothing to go by."""
    if not (run.job and run.job.state == State.RUNNING and run.timeline):
        return None
    stage, began = run.timeline[-1]
    share, spent = dict(run.job.stages).get(stage, 0), time.time() - began
    whole = spent / share if share >= TELLING_SHARE else None
    seen = {name for name, _ in run.timeline}
    expected = _last_durations(run)
    if not expected:
        # Reading is too short a stage to scale the others by.
        if whole is None or stage == READING or stage not in STAGES:
            return None
        expected = {name: weight * whole / STAGES[stage] for name, weight in STAGES.items()}
    later = sum(seconds for name, seconds in expected.items() if name not in seen)
    return max((whole or expected.get(stage, 0)) - spent, 0) + later


def _last_durations(run: Run) -> dict[str, float]:
    """Those of the last finished run that had the same settings and the same kind of start."""
    alike = Run.objects.filter(job__state=State.DONE, is_warm=run.is_warm).order_by("-pk")
    last = alike.select_related("job").defer("metrics", "job__log").first()
    if not (last and last.job and last.job.finished_at and last.settings == run.settings):
        return {}
    durations: dict[str, float] = defaultdict(float)
    marks = [*last.timeline, ("", last.job.finished_at.timestamp())]
    for (stage, began), (_, ended) in pairwise(marks):
        durations[stage] += ended - began
    return durations

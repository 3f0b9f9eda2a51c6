"""The work of a run's job: snapshot, ntnmodel, published candidates."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings as site
from django.db import transaction

from lexreview.errors import Refusal
from lexreview.jobs.context import JobContext
from lexreview.review.candidates.batches import Overtaken, Suggestion, publish_batch, stage_batch
from lexreview.review.decisions.locking import live_batch
from lexreview.review.models import Batch
from lexreview.training.modelfiles import fetch_model, store_model
from lexreview.training.models import Run
from lexreview.training.publishing import live_run, prune_runs, publish_run
from lexreview.training.snapshot import Snapshot, imports_now, take_snapshot
from lexreview.training.timing import timed_progress
from lexreview.training.wordfiles import with_files_checked
from lexreview.wordnets.models import Wordnet
from ntnmodel.copying import copy_and_bridge
from ntnmodel.records import Outcome, Progress, Proposal
from ntnmodel.settings import READING, Settings

COPYING = "Copying and bridging"
PUBLISHING = "Publishing"


def train(context: JobContext, run_id: int) -> None:
    run = Run.objects.get(pk=run_id)
    # An earlier attempt may have been killed after it had published.
    while not run.files:
        try:
            _train_once(context, run)
            break
        except Overtaken:
            context.log("The wordnets changed meanwhile, so the run starts again.")
    prune_runs()


def _train_once(context: JobContext, run: Run) -> None:
    progress = timed_progress(context, run)
    progress(READING, 0)
    snapshot = take_snapshot()
    reviewed = [wordnet for wordnet in snapshot.wordnets if not wordnet.is_reference]
    if not reviewed:
        raise Refusal("There is no wordnet to review. Import one that is not the reference.")
    settings = with_files_checked(run.known_settings, snapshot.wordnets)
    _publish_unscored(context, run, snapshot, reviewed)

    with TemporaryDirectory(prefix="lexreview-run-") as scratch:
        folder = Path(scratch, "new")
        outcome = _run_model(progress, snapshot, settings, folder)
        progress(PUBLISHING, 0)
        batches = _stage(run, reviewed, outcome.proposals, settings.floor)
        files = store_model(run, context.job.attempt, folder)
        progress(PUBLISHING, 1)
    with transaction.atomic():
        _confirm(context, snapshot)
        _record(run, snapshot, outcome, files, batches)
        if not outcome.regression:
            publish_run(None, run)


def _publish_unscored(
    context: JobContext, run: Run, snapshot: Snapshot, reviewed: list[Wordnet]
) -> None:
    """Give wordnets with no scored queue something to review while the model trains."""
    waiting = [w for w in reviewed if not ((batch := live_batch(w)) and batch.is_scored)]
    if waiting:
        context.progress(COPYING, 0)
        batches = _stage(run, waiting, copy_and_bridge(snapshot.records), floor=None)
        with transaction.atomic():
            _confirm(context, snapshot)
            publish_batch(None, *batches)


def _run_model(progress: Progress, snapshot: Snapshot, settings: Settings, folder: Path) -> Outcome:
    from ntnmodel.pipeline import train_and_propose  # Only a job's process may load torch.

    folder.mkdir()
    live = live_run()
    return train_and_propose(
        snapshot.records,
        settings,
        folder=folder,
        cache=site.ENCODINGS_FOLDER,
        previous=fetch_model(live, folder.with_name("previous")) if live else None,
        progress=progress,
    )


def _stage(
    run: Run, wordnets: list[Wordnet], proposals: Sequence[Proposal], floor: float | None
) -> list[Batch]:
    own = defaultdict(list)
    for proposal in proposals:
        own[proposal.wordnet].append(Suggestion.of(proposal))
    return [stage_batch(w, own[w.key], run_number=run.pk, floor=floor) for w in wordnets]


def _confirm(context: JobContext, snapshot: Snapshot) -> None:
    context.confirm()
    if imports_now() != snapshot.summary["imports"]:
        raise Overtaken


def _record(
    run: Run, snapshot: Snapshot, outcome: Outcome, files: list[str], batches: list[Batch]
) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for proposal in outcome.proposals:
        counts[proposal.wordnet][proposal.origin] += 1
    run.snapshot, run.files, run.counts = snapshot.summary, files, counts
    run.metrics, run.losses = outcome.metrics, outcome.losses
    run.notes, run.regression = outcome.notes, outcome.regression
    run.save()
    run.batches.set(batches)

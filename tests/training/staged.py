"""Runs whose model is replaced by a fixed outcome. All around the model is real."""

from unittest import mock

from lexreview.jobs import control, running
from lexreview.training.runs import start_run
from ntnmodel.arrays import tensorfiles
from ntnmodel.records import Outcome, Proposal
from ntnmodel.run import metrics
from tests.factories import QUEUE

CASES = [
    metrics.Case("test-ar", "hypernym", "model", rank, 0.7, rank == 1) for rank in (1, 1, 1, 4)
]


def finish(run, rows=QUEUE, regression="", meanwhile=lambda progress: None):
    def model(progress, snapshot, settings, folder):
        meanwhile(progress)
        folder.mkdir()
        tensorfiles.write(folder / "model.safetensors", {}, {"run": run.pk})
        proposals = [Proposal("test-ar", *row) for row in rows]
        table = metrics.table("this run", CASES)
        return Outcome(proposals, table, [0.9, 0.4], ["A note."], regression)

    with mock.patch("lexreview.training.work._run_model", model):
        assert control.claim(run.job)
        running.execute(run.job)
    run.refresh_from_db()
    run.job.refresh_from_db()
    return run


def finished_run(settings=None, **outcome):
    return finish(start_run(None, settings), **outcome)

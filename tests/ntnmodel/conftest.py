import itertools

import pytest
import torch

from ntnmodel.pipeline import train_and_propose
from ntnmodel.settings import Settings
from tests.ntnmodel.worlds import write_encoder


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """On arrays this small a second thread only waits, and on a busy machine it waits long."""
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def train(encoder, tmp_path_factory):
    """Runs the pipeline. The outcome also has the `folder` that the run wrote."""
    root, numbers = tmp_path_factory.mktemp("runs"), itertools.count()

    def run(wordnets, previous=None, progress=lambda stage, done: None, **options):
        folder = root / str(next(numbers))
        outcome = train_and_propose(
            wordnets,
            Settings(**{"encoder": encoder, "dimension": 32} | options),
            folder=folder,
            cache=root / "cache",
            previous=previous and previous.folder,
            progress=progress,
        )
        outcome.folder = folder
        return outcome

    return run

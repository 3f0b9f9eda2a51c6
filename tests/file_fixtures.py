"""For tests that bring files in, or write them out."""

import nltk.data
import pytest

from tests.files import bring, zoo
from tests.formats.samples import LMF, write_nltk_data


@pytest.fixture(autouse=True)
def own_folders(settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path / "stored"
    settings.STARTER_FOLDER = tmp_path / "data" / "nltk_data"
    settings.STARTER_FOLDER.parent.mkdir()
    monkeypatch.setattr(nltk.data, "path", [])


@pytest.fixture
def wordnet(db):
    bring(LMF)
    return zoo()


@pytest.fixture
def corpora(tmp_path):
    return write_nltk_data(tmp_path / "nltk", zipped=True) / "corpora"

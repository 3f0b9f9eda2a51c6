import hashlib
import sys

import nltk.data
import pytest

from lexreview.errors import Refusal
from lexreview.imports.sources import starter
from tests.formats.samples import NLTK_FILES, write_nltk_data

IDS = ["omw-en", "omw-arb", "omw-it", "omw-de"]


@pytest.fixture(autouse=True)
def no_source(settings, tmp_path, monkeypatch):
    """NLTK's downloader refuses loopback, but reads a mirror that is on its data path."""
    (tmp_path / "mirror").mkdir()
    (tmp_path / "bin").mkdir()
    nltk.data.path.append(str(tmp_path / "mirror"))
    settings.NLTK_INDEX = (tmp_path / "mirror" / "index.xml").as_uri()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(starter, "CONDA_BYTES", 1000)


def obtained():
    return [lexicon.id for lexicon in starter.obtain_starter(lambda stage, share: None)]


def stand_in_for_conda(tmp_path, name, body):
    program = tmp_path / "bin" / name
    program.write_text(f"#!{sys.executable}\nimport shutil, sys\n{body}")
    program.chmod(0o755)


def test_corpora_on_nltks_path_are_used_where_they_lie(corpora, settings):
    nltk.data.path.append(str(corpora.parent))
    assert obtained() == IDS
    assert not settings.STARTER_FOLDER.exists()


def test_missing_corpora_are_downloaded_by_nltk_once(corpora, tmp_path):
    packages = ""
    for corpus in corpora.iterdir():
        data = corpus.read_bytes()
        unzipped = sum(len(t.encode()) for n, t in NLTK_FILES.items() if n.startswith(corpus.stem))
        (copy := tmp_path / "mirror" / corpus.name).write_bytes(data)
        packages += (
            f'<package id="{corpus.stem}" url="{copy.as_uri()}" subdir="corpora" unzip="0" '
            f'size="{len(data)}" unzipped_size="{unzipped}" '
            f'checksum="{hashlib.md5(data).hexdigest()}" '
            f'sha256_checksum="{hashlib.sha256(data).hexdigest()}"/>'
        )
    index = tmp_path / "mirror" / "index.xml"
    index.write_text(f"<nltk_data><packages>{packages}</packages><collections/></nltk_data>")
    assert obtained() == IDS
    index.unlink()
    assert obtained() == IDS


@pytest.mark.parametrize("program", starter.CONDA_PROGRAMS)
def test_failing_that_three_corpora_are_kept_from_condas_package(program, tmp_path, settings):
    package = write_nltk_data(tmp_path / "package", zipped=False)
    (package / "corpora" / "brown").mkdir()
    prefix = "sys.argv[sys.argv.index('--prefix') + 1]"
    stand_in_for_conda(
        tmp_path, program, f"shutil.copytree('{package}', {prefix} + '/lib/nltk_data')"
    )
    assert obtained() == IDS
    kept = {path.name for path in (settings.STARTER_FOLDER / "corpora").iterdir()}
    assert kept == {"wordnet", "omw-1.4", "extended_omw"}
    assert list(settings.STARTER_FOLDER.parent.iterdir()) == [settings.STARTER_FOLDER]


def test_with_no_source_each_cause_and_the_way_out_are_named(tmp_path):
    with pytest.raises(Refusal, match=r"lacks wordnet, .* download failed .* is on PATH\. Upload"):
        obtained()
    stand_in_for_conda(tmp_path, "mamba", "sys.exit('no route to the channel')")
    with pytest.raises(Refusal, match=r"mamba could not install nltk_data \(no route to the"):
        obtained()

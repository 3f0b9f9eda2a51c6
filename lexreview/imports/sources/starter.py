"""Getting the starter wordnets: from NLTK's path, else NLTK's download, else conda-forge."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from lexreview.errors import Refusal
from lexreview.formats.reading.nltk_corpora import missing_corpora, read_starter
from lexreview.formats.records import Lexicon
from ntnmodel.records import Progress

CONDA_PROGRAMS = ("micromamba", "mamba", "conda")
CONDA_PACKAGE = "nltk_data"
CONDA_BYTES = 4_100_000_000
"""The package and what it unpacks to, which is on disk until three corpora are taken from it."""


class _Unavailable(Exception):
    """One source failed; the message says why."""


def obtain_starter(progress: Progress) -> list[Lexicon]:
    folder: Path = settings.STARTER_FOLDER
    progress("Looking for the starter wordnets", 0)
    causes = []
    for source in (_download_with_nltk, _take_from_conda):
        if missing := missing_corpora([folder]):
            try:
                source(missing, folder, progress)
            except _Unavailable as error:
                causes.append(str(error))
    if missing and (missing := missing_corpora([folder])):
        raise Refusal(
            f"The starter wordnets could not be had: NLTK's data path lacks {', '.join(missing)}. "
            f"{' '.join(causes)} Upload a wordnet, or set NLTK_DATA to a folder that has them."
        )
    progress("Reading the starter wordnets", 0)
    return read_starter([folder])


def _download_with_nltk(corpora: Sequence[str], folder: Path, progress: Progress) -> None:
    from nltk import downloader  # takes a second, which other work need not pay

    folder.mkdir(mode=0o700, exist_ok=True)
    client = downloader.Downloader(settings.NLTK_INDEX or None, str(folder))
    for done, corpus in enumerate(corpora):
        progress("Downloading the starter wordnets", done / len(corpora))
        try:
            for message in client.incr_download(corpus, str(folder)):
                if isinstance(message, downloader.ErrorMessage):
                    raise OSError(message.message)
                if isinstance(message, downloader.ProgressMessage):
                    share = (done + message.progress / 100) / len(corpora)
                    progress("Downloading the starter wordnets", share)
        except (OSError, ValueError, SyntaxError) as error:  # The last: an index that is not XML.
            raise _Unavailable(f"NLTK's download failed ({error}).") from error


def _take_from_conda(corpora: Sequence[str], folder: Path, progress: Progress) -> None:
    program = next(filter(None, map(shutil.which, CONDA_PROGRAMS)), None)
    if program is None:
        raise _Unavailable(f"None of {', '.join(CONDA_PROGRAMS)} is on PATH.")
    # A fixed name, so that a later attempt clears what a killed one left.
    scratch = folder.with_name("conda-scratch")
    shutil.rmtree(scratch, ignore_errors=True)
    if shutil.disk_usage(folder.parent).free < CONDA_BYTES:
        raise _Unavailable(f"conda's {CONDA_PACKAGE} needs {CONDA_BYTES / 1e9} GB of free disk.")
    try:
        scratch.mkdir()
        _install(program, scratch, progress)
        (folder / "corpora").mkdir(parents=True, exist_ok=True)
        for name in (name for corpus in corpora for name in (corpus, f"{corpus}.zip")):
            for found in scratch.glob(f"env/**/nltk_data/corpora/{name}"):
                shutil.rmtree(folder / "corpora" / name, ignore_errors=True)
                found.replace(folder / "corpora" / name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _install(program: str, scratch: Path, progress: Progress) -> None:
    """Into `scratch`, package cache included, so that nothing of it stays on the machine."""
    command = [program, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(scratch / "env")]
    command += ["--override-channels", "--channel", settings.CONDA_CHANNEL, CONDA_PACKAGE]
    environment = os.environ | {
        "CONDA_PKGS_DIRS": str(scratch / "packages"),
        "MAMBA_ROOT_PREFIX": str(scratch / "root"),
        "CONDA_REGISTER_ENVS": "false",
        "MAMBA_REGISTER_ENVS": "false",
    }
    stage = f"Taking NLTK's corpora from conda, with {Path(program).name}"
    free, log = shutil.disk_usage(scratch).free, scratch / "log"
    with log.open("wb") as output:
        child = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        while child.returncode is None:
            used = free - shutil.disk_usage(scratch).free
            progress(stage, min(max(used / CONDA_BYTES, 0), 0.99))
            with suppress(subprocess.TimeoutExpired):
                child.wait(1)
    finally:
        child.kill()
        child.wait()
    if child.returncode:
        said = " ".join(log.read_text(errors="replace").split())[-300:]
        raise _Unavailable(f"{Path(program).name} could not install {CONDA_PACKAGE} ({said}).")

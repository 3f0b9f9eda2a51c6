"""Model files live in Django's storage, so that a worker on any machine can reach them."""

import shutil
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage

from lexreview.training.models import Run


def store_model(run: Run, attempt: int, folder: Path) -> list[str]:
    names = []
    for path in sorted(folder.iterdir()):
        with path.open("rb") as file:
            names.append(default_storage.save(f"runs/{run.pk}-{attempt}/{path.name}", File(file)))
    return names


def fetch_model(run: Run, folder: Path) -> Path:
    """Copy those of the run's files that still exist; ntnmodel judges whether they suffice."""
    folder.mkdir()
    for name in filter(default_storage.exists, run.files):
        with default_storage.open(name) as stored, (folder / Path(name).name).open("wb") as copy:
            shutil.copyfileobj(stored, copy)
    return folder


def delete_model(run: Run) -> None:
    names, run.files = run.files, []
    run.save(update_fields=["files"])
    for name in names:
        default_storage.delete(name)

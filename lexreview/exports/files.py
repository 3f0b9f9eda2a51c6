"""The stored files of exports. Rows with the same bytes share one file."""

import hashlib
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from itertools import filterfalse
from typing import IO

from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.exports.models import JOB_KIND, Export
from lexreview.jobs.models import Job, State
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.originals import Stored

FOLDER = "exports"


def files_of(export: Export) -> list[Stored]:
    """Its file, and then the one for `wn`, if it has one."""
    both = (export.file, export.checksum), (export.wn_file, export.wn_checksum)
    return [Stored(str(file), checksum) for file, checksum in both if file]


def open_verified(stored: Stored) -> IO[bytes]:
    """Read once for its checksum, and handed over open, so that deleting it now does no harm."""
    with suppress(FileNotFoundError), ExitStack() as opened:
        file = opened.enter_context(default_storage.open(stored.file))
        if hashlib.file_digest(file, "sha256").hexdigest() == stored.checksum:
            file.seek(0)
            opened.pop_all()
            return file
    raise Refusal(_("This export's file is missing or damaged. Make a new one."))


def twin_of(stored: Stored, wordnet: Wordnet) -> Stored:
    """An earlier export's sound file with the same bytes, or else `stored`."""
    for export in wordnet.exports.defer("report").order_by("-pk"):
        for earlier in files_of(export):
            if earlier.checksum == stored.checksum:
                with suppress(Refusal), open_verified(earlier):
                    return earlier
    return stored


def is_in_use(name: str) -> bool:
    return Export.objects.filter(Q(file=name) | Q(wn_file=name)).exists()


def settled_files(own_job: int | None) -> list[str]:
    """All of them, or none while another job may be about to give one its row."""
    names = [f"{FOLDER}/{name}" for name in default_storage.listdir(FOLDER)[1]]
    # Asked after the listing, so a job that wrote one of these is either seen or over.
    others = Job.objects.filter(kind=JOB_KIND, state=State.RUNNING).exclude(pk=own_job or 0)
    return [] if others.exists() else names


def discard_unused(names: Iterable[str]) -> None:
    """A file that no row names is never taken up again, so this needs no lock."""
    for name in filterfalse(is_in_use, names):
        default_storage.delete(name)

"""The stored files of exports. Rows with the same bytes share one file."""

import hashlib
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from typing import IO

from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.exports.models import Export
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.originals import Stored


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


def is_in_use(stored: Stored) -> bool:
    return Export.objects.filter(Q(file=stored.file) | Q(wn_file=stored.file)).exists()


def discard_unused(files: Iterable[Stored]) -> None:
    """A file that no row names is never taken up again, so this needs no lock."""
    for stored in files:
        if not is_in_use(stored):
            default_storage.delete(stored.file)

"""The files that releases were read from, kept so that an export can start from them."""

import hashlib
from typing import NamedTuple

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.wordnets.models import Release


class Stored(NamedTuple):
    file: str
    checksum: str


def checksum_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def store(folder: str, data: bytes) -> Stored:
    checksum = checksum_of(data)
    name = default_storage.save(f"{folder}/{checksum[:32]}.xml", ContentFile(data))
    return Stored(name, checksum)


def read_stored(stored: Stored) -> bytes:
    try:
        with default_storage.open(stored.file) as file:
            data: bytes = file.read()
    except OSError:
        data = b""
    if checksum_of(data) != stored.checksum:
        message = _("The stored file %(name)s is missing or damaged. Import the wordnet again.")
        raise Refusal(message % {"name": stored.file})
    return data


def original_of(release: Release) -> Stored:
    return Stored(str(release.original), release.original_checksum)


def is_intact(stored: Stored) -> bool:
    try:
        read_stored(stored)
    except Refusal:
        return False
    return True


def extensions_of(release: Release) -> dict[str, Stored]:
    return {each["id"]: Stored(each["file"], each["checksum"]) for each in release.extensions}


def files_of(release: Release) -> set[str]:
    return {str(release.original), *(extension["file"] for extension in release.extensions)} - {""}


def put_back(data: bytes) -> None:
    """Where a release that has its rows has lost this file, store it again under its name."""
    checksum = checksum_of(data)
    for release in Release.objects.filter(is_pruned=False).defer("report", "pending"):
        for stored in (original_of(release), *extensions_of(release).values()):
            if stored.checksum == checksum and not is_intact(stored):
                default_storage.delete(stored.file)
                default_storage.save(stored.file, ContentFile(data))

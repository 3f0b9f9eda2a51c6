"""Letting the web servers load a release before it is current, so that no card waits for it."""

from collections.abc import Iterable

from django.dispatch import Signal

from lexreview.wordnets.models import Release
from ntnmodel.records import Progress

about_to_be_current = Signal()


def preload(releases: Iterable[Release], progress: Progress) -> None:
    """Call outside any transaction. It returns when they have, and at once if none is running."""
    if ids := [release.pk for release in releases if release.wordnet.release_id]:
        about_to_be_current.send(None, releases=ids, progress=progress)

"""An import's side of warming: it asks each web server to load its releases, and waits."""

import time
from typing import Any

from lexreview.serving.health import living
from lexreview.serving.models import Part, Preload
from ntnmodel.records import Progress

PATIENCE_SECONDS = 120


def await_preloads(releases: list[int], progress: Progress, **_: Any) -> None:
    servers = living().filter(part=Part.WEB).values_list("process", flat=True)
    ids = [Preload.objects.create(server=server, releases=releases).pk for server in servers]
    asked = Preload.objects.filter(pk__in=ids)
    deadline = time.monotonic() + PATIENCE_SECONDS
    try:
        while asked.filter(server__in=servers).exists() and time.monotonic() < deadline:
            progress("Loading the new release in the web server", 0)
            time.sleep(0.1)
    finally:
        asked.delete()

"""Published wordnets, by the ids and addresses of the `wn` package's index."""

import codecs
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx
import wn
from django.conf import settings
from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.formats.encoding.containers import check_size
from lexreview.formats.reading.any_file import naming
from ntnmodel.records import Progress

TIMEOUT_SECONDS = 30
_HEAD_BYTES = 65536


@dataclass(frozen=True)
class Published:
    id: str
    version: str
    label: str
    language: str
    license: str
    urls: list[str]

    @property
    def specifier(self) -> str:
        return f"{self.id}:{self.version}"


def catalogue() -> list[Published]:
    """Each project's versions come newest first."""
    config = wn.config
    if settings.CATALOGUE:
        config = type(config)()
        try:
            config.load_index(settings.CATALOGUE)
        except (OSError, wn.Error) as error:
            raise Refusal(f"{settings.CATALOGUE}: {error}") from error
    return [
        Published(
            key,
            version,
            project["label"] or key,
            project["language"] or "",
            release["license"] or project["license"] or "",
            release["resource_urls"],
        )
        for key, project in config.index.items()
        for version, release in project["versions"].items()
        if project["type"] == "wordnet" and release["resource_urls"]
    ]


def find_published(specifier: str) -> Published:
    """`odenet:1.4`, or `odenet` for its newest version."""
    key, _colon, version = specifier.strip().lower().partition(":")
    versions = [entry for entry in catalogue() if entry.id.lower() == key]
    if found := next((entry for entry in versions if version in ("", entry.version.lower())), None):
        return found
    if versions:
        message = _("The catalogue has no %(id)s, but has: %(others)s")
        others = ", ".join(entry.specifier for entry in versions)
        raise Refusal(message % {"id": specifier, "others": others})
    raise Refusal(_("The catalogue has no %(id)s.") % {"id": specifier})


def download(published: Published, path: Path, progress: Progress) -> None:
    """Try each of its addresses in turn."""
    stage, causes = partial(progress, f"Downloading {published.specifier}"), []
    for url in published.urls:
        stage(0)
        try:
            with naming(published.specifier):
                _fetch(url, path, stage)
            if not _is_web_page(path):
                return
            causes.append(f"{url}: it answered with a web page, or with nothing")
        except httpx.HTTPStatusError as error:
            causes.append(f"{url}: HTTP {error.response.status_code}")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            causes.append(f"{url}: {error or type(error).__name__}")
    message = _("%(id)s could not be downloaded (%(causes)s). Get it elsewhere and upload it.")
    raise Refusal(message % {"id": published.specifier, "causes": "; ".join(causes)})


def _is_web_page(path: Path) -> bool:
    """A login page or an error page often comes with status 200, and under any content type."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(b"\x1f\x8b"):
        with suppress(zlib.error):  # The importer names what is wrong with a damaged archive.
            head = zlib.decompressobj(wbits=31).decompress(head, _HEAD_BYTES)
    text = head.removeprefix(codecs.BOM_UTF8).lstrip()
    return not text or (text.startswith(b"<") and b"<LexicalResource" not in text)


def _fetch(url: str, path: Path, progress: Callable[[float], None]) -> None:
    plain = {"Accept-Encoding": "identity"}
    with httpx.stream(
        "GET", url, headers=plain, follow_redirects=True, timeout=TIMEOUT_SECONDS
    ) as response:
        response.raise_for_status()
        total = int(response.headers.get("Content-Length", 0))
        check_size(total)
        with path.open("wb") as file:
            # Raw: if a server gzips it anyway, the importer unpacks that within its limits.
            for chunk in response.iter_raw():
                file.write(chunk)
                check_size(file.tell())
                progress(file.tell() / total if total else 0)

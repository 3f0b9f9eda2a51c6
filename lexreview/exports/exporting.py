"""Making, reading and deleting exports. Pages, the API and the command come through here."""

import re
from dataclasses import asdict
from typing import IO, Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.exports import files
from lexreview.exports.contents import contents_now
from lexreview.exports.models import Export, Kind
from lexreview.exports.writing import Written, write
from lexreview.formats.memory import collector_paused
from lexreview.formats.records import Addition
from lexreview.formats.vocabulary.versions import without_suffix
from lexreview.jobs.context import JobContext
from lexreview.review.decisions.locking import locked
from lexreview.wordnets import originals
from lexreview.wordnets.graphs import inherited_release
from lexreview.wordnets.models import Release, Wordnet

REPORT_FORMAT = 1
KEPT_EXPORTS = 3
"""Of each wordnet and kind."""


def check_request(user: User | None, wordnet: Wordnet, kind: str, with_inherited: bool) -> None:
    require_admin(user)
    if with_inherited and kind == Kind.EXTENSION:
        raise Refusal(_("An extension holds accepted relations only, not inherited ones."))
    if with_inherited and kind == Kind.BASE:
        raise Refusal(_("A base holds the file's own relations only, not inherited ones."))
    if with_inherited and inherited_release(wordnet) is None:
        raise Refusal(_("%(wordnet)s inherits no relations.") % {"wordnet": wordnet.key})


@collector_paused()
def create_export(
    user: User | None,
    wordnet: Wordnet,
    kind: str = Kind.WHOLE,
    *,
    with_names: bool = True,
    with_inherited: bool = False,
    context: JobContext | None = None,
) -> Export:
    """Write, check and keep an export of what is accepted now, in this process."""
    check_request(user, wordnet, kind, with_inherited)
    progress = context.progress if context else lambda stage, share: None
    contents = contents_now(wordnet, with_names)
    written = write(contents, Kind(kind), with_inherited, progress)
    export = Export(
        wordnet=wordnet,
        release=contents.release,
        kind=written.kind,
        with_names=with_names,
        with_inherited=with_inherited,
        file_name=_file_name(contents.release, written.kind),
        size=len(written.document.data),
        version=written.version,
        wn_obstacles=list(written.wn_obstacles),
        added_count=len(written.selection.added),
        left_out_count=len(written.selection.left_out),
        report=_report(written, contents.release),
        user=user,
        job=context.job if context else None,
    )
    _keep(export, [data for data in (written.document.data, written.for_wn) if data], context)
    return export


def _keep(export: Export, outputs: list[bytes], context: JobContext | None) -> None:
    """Each file is written even if it has a twin, which may be deleted before the lock is held."""
    wordnet, spare, settled = export.wordnet, [], []
    try:
        for data in outputs:
            spare.append(originals.store(files.FOLDER, data))
        twins = [(files.twin_of(own, wordnet), own) for own in spare]
        with locked(wordnet):
            if context:
                context.confirm()
            first, *others = (twin if files.is_in_use(twin.file) else own for twin, own in twins)
            export.file, export.checksum = first
            export.wn_file, export.wn_checksum = others[0] if others else ("", "")
            export.save()
            detail = f"{export.kind}, {export.added_count} relations added"
            audit(export.user, "export", wordnet.key, f"{detail}, SHA-256 {export.checksum}")
            for old in past_exports(None, wordnet).filter(kind=export.kind)[KEPT_EXPORTS:]:
                spare += files.files_of(old)
                old.delete()
            settled = files.settled_files(export.job_id)  # A killed job may have left one.
    finally:
        files.discard_unused([*(stored.file for stored in spare), *settled])


def delete_export(user: User | None, export: Export) -> None:
    """Deleting it again does nothing."""
    require_admin(user)
    with locked(export.wordnet):
        if Export.objects.filter(pk=export.pk).only("pk").delete()[0]:
            detail = f"{export.kind}, SHA-256 {export.checksum}"
            audit(user, "export deleted", export.wordnet.key, detail)
    files.discard_unused(stored.file for stored in files.files_of(export))


def past_exports(user: User | None, wordnet: Wordnet) -> QuerySet[Export]:
    require_admin(user)
    return wordnet.exports.select_related("user").defer("report").order_by("-pk")


def open_export(user: User | None, export: Export, for_wn: bool = False) -> IO[bytes]:
    """The file, checked against its checksum. With `for_wn`, the one that `wn` loads."""
    require_admin(user)
    return files.open_verified(files.files_of(export)[-1 if for_wn else 0])


def export_bytes(user: User | None, export: Export, for_wn: bool = False) -> bytes:
    with open_export(user, export, for_wn) as file:
        return file.read()


def _file_name(release: Release, kind: Kind) -> str:
    ending = f"-{kind}" if kind in (Kind.EXTENSION, Kind.BASE) else ""
    stem = f"{release.wordnet.key}-{without_suffix(release.version)}-lexreview{ending}"
    return re.sub(r"[^\w.+-]", "_", stem) + ".xml"


def _report(written: Written, release: Release) -> dict[str, Any]:
    def described(addition: Addition) -> dict[str, Any]:
        return {name: getattr(addition, name) for name in Addition.__slots__}

    return {
        "format": REPORT_FORMAT,
        "added": [described(addition) for addition in written.selection.added],
        "left_out": [described(each) | {"cause": why} for each, why in written.selection.left_out],
        "checks": [asdict(check) for check in written.checks],
        "loads_on": written.loads_on,
        "source_findings": release.report.get("counts", {}),
    }

"""Making an export, and reading one back. Pages, the API and the command come through here."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.exports.models import Export, Kind
from lexreview.exports.moment import Moment, take_moment
from lexreview.formats import validation
from lexreview.formats.document import Document
from lexreview.formats.extension_writer import write_extension
from lexreview.formats.insertion import insert
from lexreview.formats.lmf_writer import write_lmf
from lexreview.formats.markup import xml_name
from lexreview.formats.memory import collector_paused
from lexreview.formats.records import Addition, FormatError, Lexicon
from lexreview.wordnets import originals
from lexreview.wordnets.graphs import file_relations
from lexreview.wordnets.models import Release, Wordnet
from lexreview.wordnets.planning import read_release

REPORT_FORMAT = 1
LEFT_OUT = {
    "not_in_file": gettext_lazy("One of its synsets is in an extension, not in the file."),
    "type": gettext_lazy("WN-LMF 1.0 has no such type. An extension can hold it."),
    "part_of_speech": gettext_lazy(
        "The file gives its ends different parts of speech. An extension can hold it."
    ),
    "cycle": gettext_lazy("It would close a cycle."),
}
CHECKS = {
    "well_formed": gettext_lazy("The XML is well formed."),
    "complete": gettext_lazy("Every addition is found when the file is read back."),
    "dtd": gettext_lazy("No new DTD error in the changed synsets: order, types, targets."),
    "wn_validate": gettext_lazy("No new finding of wn.validate in the changed synsets."),
    "references": gettext_lazy("Every target is declared, and every inverse is written."),
    "cycles": gettext_lazy("No new cycle."),
}


@dataclass(frozen=True)
class Written:
    data: bytes
    selection: validation.Selection
    checks: list[validation.Check]


@collector_paused()
def create_export(
    user: User | None,
    wordnet: Wordnet,
    kind: str = Kind.WHOLE,
    *,
    with_names: bool = True,
    with_inherited: bool = False,
) -> Export:
    """Write, check and keep an export of what is accepted now."""
    require_admin(user)
    moment = take_moment(wordnet, with_names)
    if with_inherited and kind == Kind.EXTENSION:
        raise Refusal(_("An extension holds accepted relations only, not inherited ones."))
    if with_inherited and moment.reference is None:
        raise Refusal(_("%(wordnet)s inherits no relations.") % {"wordnet": wordnet.key})
    if kind == Kind.CONVERTED and moment.release.format != "awn":
        kind = Kind.WHOLE  # It is WN-LMF already.
    written = _write(moment, Kind(kind), with_inherited)
    if faults := [fault for check in written.checks for fault in check.faults]:
        message = _("The export failed its checks and was not kept: %(faults)s")
        raise Refusal(message % {"faults": "; ".join(faults[:5])})

    stored = _store(written.data)
    export = Export.objects.create(
        wordnet=wordnet,
        release=moment.release,
        kind=kind,
        with_names=with_names,
        with_inherited=with_inherited,
        file=stored.file,
        file_name=_file_name(moment.release, Kind(kind)),
        checksum=stored.checksum,
        size=len(written.data),
        added_count=len(written.selection.added),
        left_out_count=len(written.selection.left_out),
        report=_report(written, moment.release),
        user=user,
    )
    detail = f"{kind}, {export.added_count} relations added, SHA-256 {export.checksum}"
    audit(user, "export", wordnet.key, detail)
    return export


def past_exports(user: User | None, wordnet: Wordnet) -> QuerySet[Export]:
    require_admin(user)
    return wordnet.exports.select_related("user").defer("report").order_by("-pk")


def export_bytes(user: User | None, export: Export) -> bytes:
    """The file, which is checked against its checksum."""
    require_admin(user)
    try:
        return originals.read_stored(originals.Stored(str(export.file), export.checksum))
    except Refusal:
        raise Refusal(_("This export's file is missing or damaged. Make a new one.")) from None


def _write(moment: Moment, kind: Kind, with_inherited: bool) -> Written:
    release = moment.release
    wanted = moment.accepted
    if with_inherited:
        accepted = {addition.edge for addition in wanted}
        wanted = wanted + [each for each in moment.inherited() if each.edge not in accepted]
    source = _source(release, kind)
    stated = file_relations(release.pk) if wanted else []
    selection = validation.select(source, wanted, stated, in_place=kind != Kind.EXTENSION)
    if kind == Kind.EXTENSION:
        written_id = xml_name if source.dialect == "awn" else source.written_id
        data = write_extension(_described(release), selection.added, written_id)
        checks = validation.check_extension(data, selection.added)
    else:
        result = insert(source, selection.added)
        data, checks = result.data, validation.check_whole(source, result, selection.added)
    return Written(data, selection, [*checks, validation.check_cycles(selection)])


def _source(release: Release, kind: Kind) -> Document:
    if kind == Kind.CONVERTED:
        try:
            return Document(write_lmf(read_release(release)), "lmf")
        except FormatError as error:
            raise Refusal(str(error)) from error
    data = originals.read_stored(originals.original_of(release))
    return Document(data, "awn" if release.format == "awn" else "lmf")


def _described(release: Release) -> Lexicon:
    label, language = release.metadata["label"], release.metadata["language"]
    key = release.wordnet.key
    return Lexicon(key, label, language, release.version, release.format, release.metadata)


def _store(data: bytes) -> originals.Stored:
    """The same bytes are kept once, however often they are exported."""
    checksum = originals.checksum_of(data)
    same = Export.objects.filter(checksum=checksum).values_list("file", flat=True).last()
    if same and originals.is_intact(originals.Stored(same, checksum)):
        return originals.Stored(same, checksum)
    return originals.store("exports", data, checksum)


def _file_name(release: Release, kind: Kind) -> str:
    ending = "-extension" if kind == Kind.EXTENSION else ""
    stem = f"{release.wordnet.key}-{release.version}-lexreview{ending}"
    return re.sub(r"[^\w.+-]", "_", stem) + ".xml"


def _report(written: Written, release: Release) -> dict[str, Any]:
    def described(addition: Addition) -> dict[str, Any]:
        return {name: getattr(addition, name) for name in Addition.__slots__}

    return {
        "format": REPORT_FORMAT,
        "added": [described(addition) for addition in written.selection.added],
        "left_out": [described(each) | {"cause": why} for each, why in written.selection.left_out],
        "checks": [asdict(check) for check in written.checks],
        "source_findings": release.report.get("counts", {}),
    }

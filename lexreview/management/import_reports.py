"""What an import did, or would do, as lines for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from lexreview.formats.records import one_line
from lexreview.imports.handover.report import CHANGES
from lexreview.imports.importing import Imported
from lexreview.imports.planning.surprises import REASONS, Side, Surprise
from lexreview.imports.releases.references import inheritance
from lexreview.wordnets.models import Difference, Release

SHOWN_PER_CODE = 3
DECISIONS_SHOWN = 20


def import_report(imported: Imported) -> Iterator[str]:
    for release in Release.objects.filter(pk__in=imported["releases"]).order_by("pk"):
        yield from _release_report(release)
    for key in imported["unchanged"]:
        yield f"{key}: already imported; nothing changed."
    for sentence in imported["skipped"]:
        yield f"Skipped {sentence}."


def _release_report(release: Release) -> Iterator[str]:
    report = release.report
    extensions = "".join(f" + {extension['id']}" for extension in release.extensions)
    yield (
        f"{release.wordnet.key}:{release.version}{extensions}: "
        f"{release.synset_count:,} synsets, {release.relation_count:,} relations."
    )
    for code, count in report["counts"].items():
        yield f"  {code}: {count:,}"
        for finding in [f for f in report["findings"] if f["code"] == code][:SHOWN_PER_CODE]:
            place = f"line {finding['line']}: " if finding["line"] else ""
            yield f"    {place}{finding['message']}"
    yield from _standing(release)
    if changes := report.get("file_changes"):
        always = ("synsets_added", "synsets_removed", "relations_added", "relations_removed")
        names = dict.fromkeys([*always, *sorted(name for name in changes if changes[name])])
        told = (f"{changes[name]:,} {name.replace('_', ' ')}" for name in names)
        yield f"  Since the last release: {', '.join(told)}."
    yield from decisions_report(report.get("decisions", []))


def _standing(release: Release) -> Iterator[str]:
    lent = inheritance(release.wordnet, release)
    if release.wordnet.is_reference:
        yield "  It is a reference, with no queue. To review it, import it with --review."
    elif lent.source:
        yield f"  It inherits relations from {lent.source}."
    else:
        yield "  It inherits no relations."
    for key in lent.missing:
        yield f"  It requires {one_line(key)}, and will inherit from it once that is imported."


def decisions_report(decisions: Sequence[dict[str, Any]]) -> Iterator[str]:
    for kind, count in Counter(change["kind"] for change in decisions).items():
        yield f"  {CHANGES[kind]}: {count:,}"
        for change in [change for change in decisions if change["kind"] == kind][:DECISIONS_SHOWN]:
            yield f"    {' '.join(change['edge'])}"
        if count > DECISIONS_SHOWN:
            yield f"    and {count - DECISIONS_SHOWN:,} more, on the wordnet's Releases page"


def surprise_report(surprise: Surprise) -> Iterator[str]:
    reasons = " ".join(str(REASONS[reason]) for reason in surprise["reasons"])
    yield f"This file would replace {surprise['key']}. {reasons}"
    yield f"  Here: {_side(surprise['here'])}"
    yield f"  File: {_side(surprise['arriving'])}"
    for loss in surprise["losses"]:
        yield f"  {Difference.Kind(loss['kind']).label}: {loss['count']:,}"
        for pair in loss["examples"]:
            yield f"    {one_line(' -> '.join(filter(None, pair)))}"
        if more := loss["count"] - len(loss["examples"]):
            yield f"    and {more:,} more"
    yield f"  Decisions that would be held: {surprise['held']:,}"
    if surprise["inheritors"]:
        yield f"  These inherit its relations: {', '.join(surprise['inheritors'])}"


def _side(side: Side) -> str:
    layout = "{label} {version} ({language}), {synsets:,} synsets, {relations:,} relations"
    return one_line(f"{layout.format_map(side)}, from {side['file_name']}")

"""What an import did, or would do, as lines for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from lexreview.formats.records import one_line
from lexreview.imports.handover.report import CHANGES
from lexreview.imports.importing import Imported
from lexreview.imports.planning.surprises import REASONS, Side, Surprise
from lexreview.imports.releases.references import inheritance
from lexreview.imports.upgrading.rereading import NOT_RECOVERED
from lexreview.jobs.models import Job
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


def upgrade_report(upgraded: Imported) -> Iterator[str]:
    """Only what an admin must know: what was lost, and the decisions that stand otherwise."""
    for release in Release.objects.filter(pk__in=upgraded["releases"]).order_by("pk"):
        yield from _rereading_report(release)


def step_back_report(job: Job) -> Iterator[str]:
    left = Release.objects.get(pk=job.arguments["left"])
    assert left.previous
    was, now = (f"{each.version} ({each.file_name})" for each in (left, left.previous))
    yield f"{left.wordnet.key}: back from version {was} to {now}."
    yield from decisions_report(left.report.get("step_back", []))
    for release in Release.objects.filter(job=job):
        yield from _rereading_report(release)


def _rereading_report(release: Release) -> Iterator[str]:
    losses = (each for each in release.report["findings"] if each["code"] == NOT_RECOVERED)
    lines = [f"  Not recovered: {loss['message']}" for loss in losses]
    if lines := [*lines, *decisions_report(release.report.get("decisions", []))]:
        yield f"{release.wordnet.key}:{release.version} was read again."
        yield from lines


def counted(count: int, noun: str, rest: str = "") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'} {rest}".rstrip()


def _size(synsets: int, relations: int) -> str:
    return f"{counted(synsets, 'synset')}, {counted(relations, 'relation')}"


def _release_report(release: Release) -> Iterator[str]:
    report = release.report
    extensions = "".join(f" + {extension['id']}" for extension in release.extensions)
    yield (
        f"{release.wordnet.key}:{release.version}{extensions}: "
        f"{_size(release.synset_count, release.relation_count)}."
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
        told = (counted(changes[name], *name.split("s_")) for name in names)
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
    size = _size(side["synsets"], side["relations"])
    return one_line("{label} {version} ({language}), {0}, from {file_name}".format(size, **side))

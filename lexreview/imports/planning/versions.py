"""The order of versions, as far as their free text tells it."""

import re

from lexreview.formats.vocabulary.versions import split_version

_DRAFT = re.compile(r"(?<![a-z])(dev|alpha|beta|pre|rc)(?![a-z])")
_STAGES = ("dev", "alpha", "beta", "pre", "rc", "")


def without_suffix(version: str) -> str:
    """The maintainer's version, from that of an export."""
    return split_version(version)[0]


def is_older(version: str, than: str) -> bool:
    """False where either has no number. A maintainer's file is no older than an export of it."""
    (published, generation), (other_published, later) = map(split_version, (version, than))
    if published == other_published:
        return 0 < generation < later
    one, other = _place(version), _place(than)
    return bool(one and other and one < other)


def _place(version: str) -> tuple[list[int], int, list[int]] | None:
    stem, stage, rest = [*_DRAFT.split(version.partition("+")[0].lower(), maxsplit=1), "", ""][:3]
    if not (numbers := _numbers(stem)):
        return None
    while numbers and numbers[-1] == 0:  # 2.0 is 2.
        numbers.pop()
    return numbers, _STAGES.index(stage), _numbers(rest)


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,18}", text)]

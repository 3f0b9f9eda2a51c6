"""The order of versions, and the one that an export gives, such as `1.4+lexreview.2.9f86d081`.

`wn` skips a version that it has, so other content must mean another version. After the
maintainer's own version come the number of exports that lie between it and this one, and a
digest of the content.
"""

import re

_EXPORTED = re.compile(r"(.*)\+lexreview\.([0-9]{1,9})\.[0-9a-f]{8}", re.S)
_DRAFT = re.compile(r"(?<![a-z])(dev|alpha|beta|pre|rc)(?![a-z])")
_STAGES = ("dev", "alpha", "beta", "pre", "rc", "")


def split_version(version: str) -> tuple[str, int]:
    """The maintainer's version, and the generation: 0 for theirs, 1 for an export of it."""
    exported = _EXPORTED.fullmatch(version)
    return (exported[1], int(exported[2])) if exported else (version, 0)


def exported_version(version: str, digest: str) -> str:
    published, generation = split_version(version)
    return f"{published}+lexreview.{generation + 1}.{digest[:8]}"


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

"""The version that an export gives a wordnet, such as `1.4+lexreview.2.9f86d081`.

`wn` skips a version that it has, so other content must mean another version. After the
maintainer's own version come the number of exports that lie between it and this one, and a
digest of the content.
"""

import re

_EXPORTED = re.compile(r"(.*)\+lexreview\.([0-9]{1,9})\.[0-9a-f]{8}", re.S)


def split_version(version: str) -> tuple[str, int]:
    """The maintainer's version, and the generation: 0 for theirs, 1 for an export of it."""
    exported = _EXPORTED.fullmatch(version)
    return (exported[1], int(exported[2])) if exported else (version, 0)


def exported_version(version: str, digest: str) -> str:
    published, generation = split_version(version)
    return f"{published}+lexreview.{generation + 1}.{digest[:8]}"

"""The words of Arabic WordNet's own LMF dialect."""

import re
from collections.abc import Container

from ntnmodel.relations import TYPES

DEFAULT_ID = "awn"
"""The dialect's Lexicon has no id."""

SPELLING = {"instance_hyponym": "HasInstance", "instance_hypernym": "isInstance"}
"""How a type is written where the file has no example to follow."""

_EUROWORDNET = {
    "hashyperonym": "hypernym",
    "hashyponym": "hyponym",
    "nearantonym": "antonym",
    "nearsynonym": "similar",
    "hasholopart": "holo_part",
    "hasmeropart": "mero_part",
    "hasholomember": "holo_member",
    "hasmeromember": "mero_member",
    "hasholomadeof": "holo_substance",
    "hasmeromadeof": "mero_substance",
}
_KINDS = (
    {kind.replace("_", ""): kind for kind in TYPES}
    | {name.lower(): kind for kind, name in SPELLING.items()}
    | _EUROWORDNET
)
_ID_ENDING = re.compile(r"_([nvars])\d+AR$")


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def relation_type(name: str) -> str:
    """The WN-LMF type, or `name` itself if there is none."""
    return _KINDS.get(_squeezed(name), name)


def targets(written: str, ids: Container[str]) -> list[str]:
    """`targets` may list several ids, unless the whole of it is one."""
    return [written] if written in ids else written.split() or [""]


def form_kind(name: str) -> str:
    """`root`, `plural` or '', from a formType or from the text of a WN-LMF Tag."""
    return {"root": "root", "brokenplural": "plural", "plural": "plural"}.get(_squeezed(name), "")


def part_of_speech(synset_id: str) -> str:
    ending = _ID_ENDING.search(synset_id)
    return ending[1] if ending else ""

"""The words of Arabic WordNet's own LMF dialect."""

import re
from collections.abc import Container

from lexreview.formats.vocabulary.language_codes import primary_language
from ntnmodel.relations.types import TYPES

ARABIC_ID = "awn"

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
# Princeton's pointers, as OMW abbreviates them.
_SHORT = {
    "hype": "hypernym", "hypo": "hyponym", "inst": "instance_hypernym", "hasi": "instance_hyponym",
    "hmem": "holo_member", "hprt": "holo_part", "hsub": "holo_substance", "mmem": "mero_member",
    "mprt": "mero_part", "msub": "mero_substance", "dmnc": "domain_topic", "dmnr": "domain_region",
    "dmnu": "exemplifies", "dmtc": "has_domain_topic", "dmtr": "has_domain_region",
    "dmtu": "is_exemplified_by", "sim": "similar", "attr": "attribute", "enta": "entails",
    "caus": "causes", "ants": "antonym",
}  # fmt: skip
_KINDS = (
    {kind.replace("_", ""): kind for kind in TYPES}
    | {name.lower(): kind for kind, name in SPELLING.items()}
    | _EUROWORDNET
    | _SHORT
)
_ID_ENDING = re.compile(r"_([nvars])\d+AR$|\d-([nvars])$")


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def made_id(label: str, language: str) -> str:
    """For a Lexicon that has none. Numbers are left out, since they change with each release."""
    if primary_language(language) == "ar":
        return ARABIC_ID
    words = re.findall(r"\b[a-z]+\b", f"{label[:60]} {language[:20]}".lower())
    return "-".join(dict.fromkeys(words)) or "wordnet"


def relation_type(name: str) -> str:
    """The WN-LMF type, or `name` itself if there is none."""
    return _KINDS.get(_squeezed(name), name)


def targets(written: str, ids: Container[str]) -> list[str]:
    """`targets` may list several ids, unless the whole of it is one."""
    return [written.strip()] if written.strip() in ids else written.split() or [""]


def form_kind(name: str) -> str:
    """`root`, `plural` or '', from a formType or from the text of a WN-LMF Tag."""
    return {"root": "root", "brokenplural": "plural", "plural": "plural"}.get(_squeezed(name), "")


def part_of_speech(synset_id: str) -> str:
    ending = _ID_ENDING.search(synset_id)
    return ending[1] or ending[2] if ending else ""

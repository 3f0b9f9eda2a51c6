"""What each relation type may join, and which types may not loop. No torch here.

The sources are the Global WordNet Association's definitions (gwadoc) and the checks of Open
English WordNet. Types are named in their stored direction; one that is not listed joins anything.
"""

from collections.abc import Iterable
from enum import Enum
from itertools import product

from ntnmodel.relations.types import PARENT_TYPES, TYPES, canonical

Kinds = tuple[str, ...]

_PARTS_OF_SPEECH = "nvartcpx"
"""WN-LMF's, less the satellite `s`, which is an adjective, and the unknown `u`."""
_WHOLES = tuple(sorted(kind for kind in TYPES if kind.startswith("holo")))
_DOMAINS = ("domain_topic", "domain_region", "exemplifies")
_ROLES = (
    *("role", "agent", "patient", "result", "instrument"),
    *("location", "direction", "source_direction", "target_direction"),
)
_CO_ROLES = {canonical("", kind, "")[1] for kind in TYPES if kind.startswith("co_")}
_OPPOSITES = ("antonym", "anto_converse", "anto_gradable", "anto_simple")


def _pairs(sources: Iterable[str], targets: Iterable[str]) -> frozenset[tuple[str, str]]:
    return frozenset(product(sources, targets))


class Ends(Enum):
    """The (source, target) parts of speech that a relation may have."""

    ALIKE = frozenset((pos, pos) for pos in _PARTS_OF_SPEECH)
    NOUNS = _pairs("n", "n")
    VERBS = _pairs("v", "v")
    NOUN_AND_ADJECTIVE = _pairs("n", "a") | _pairs("a", "n")
    TO_NOUN = _pairs(_PARTS_OF_SPEECH, "n")
    # An event may be named by a noun as well as by a verb.
    NOUN_TO_EVENT = _pairs("n", "nv")
    EVENTS = _pairs("nv", "nv")
    EVENT_TO_MANNER = _pairs("nv", "ar")


ENDS = {
    **dict.fromkeys(("hypernym", "similar", "eq_synonym", *_OPPOSITES), Ends.ALIKE),
    **dict.fromkeys(("instance_hypernym", *_WHOLES, *_CO_ROLES), Ends.NOUNS),
    **dict.fromkeys(("entails", "causes"), Ends.VERBS),
    **dict.fromkeys(_DOMAINS, Ends.TO_NOUN),
    **dict.fromkeys(_ROLES, Ends.NOUN_TO_EVENT),
    "attribute": Ends.NOUN_AND_ADJECTIVE,
    "subevent": Ends.EVENTS,
    "in_manner": Ends.EVENT_TO_MANNER,
}

ORDERS: tuple[Kinds, ...] = (
    PARENT_TYPES,
    _WHOLES,
    _DOMAINS,
    ("entails",),
    ("causes",),
    ("subevent",),
)
"""No path along the types of one of these may come back to its start."""

_ORDER_OF = {kind: kinds for kinds in ORDERS for kind in kinds}
_MAY_BE = {"s": "a", "u": _PARTS_OF_SPEECH, "": _PARTS_OF_SPEECH}


def may_join(kind: str, source_pos: str, target_pos: str) -> bool:
    """A satellite counts as an adjective, and an unknown part of speech as whichever fits."""
    ends = ENDS.get(kind)
    if ends is None or (ends is Ends.ALIKE and source_pos == target_pos):
        return True
    readings = product(_MAY_BE.get(source_pos, [source_pos]), _MAY_BE.get(target_pos, [target_pos]))
    return not ends.value.isdisjoint(readings)


def loop_types(kind: str) -> Kinds:
    """The types along which `kind` could close a loop. They include its `chain_types`."""
    return _ORDER_OF.get(kind, ())

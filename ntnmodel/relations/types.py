"""WN-LMF's synset relation types, and the one direction in which each is stored."""

from importlib.metadata import distribution
from runpy import run_path

# Importing it would load all of `wn` and its HTTP client, 7 MB in each idle worker.
_CONSTANTS = run_path(str(distribution("wn").locate_file("wn/constants.py")))

Edge = tuple[str, str, str]
"""(source synset, WN-LMF type, target synset)."""

TYPES = frozenset(_CONSTANTS["SYNSET_RELATIONS"])
PARENT_TYPES = ("hypernym", "instance_hypernym")
INVERSE = {
    kind: inverse for kind, inverse in _CONSTANTS["REVERSE_RELATIONS"].items() if kind in TYPES
}
SYMMETRIC = frozenset(kind for kind, inverse in INVERSE.items() if kind == inverse)

_BACKWARD_PREFIXES = ("hyponym", "instance_hyponym", "mero", "has_", "is_", "involved")
# Where neither name marks the backward one, the alphabet decides.
_BACKWARDNESS = {kind: (kind.startswith(_BACKWARD_PREFIXES), kind) for kind in TYPES}
_FORWARD = {a: b for a, b in INVERSE.items() if _BACKWARDNESS[a] > _BACKWARDNESS[b]}


def canonical(source: str, kind: str, target: str) -> Edge:
    """The stored form of a relation: child to parent, part to whole, term to domain."""
    if kind in _FORWARD:
        return target, _FORWARD[kind], source
    if kind in SYMMETRIC and target < source:
        return target, kind, source
    return source, kind, target


def inverse(edge: Edge) -> Edge | None:
    """The same relation seen from its other end, where WN-LMF has a name for that."""
    source, kind, target = edge
    return (target, INVERSE[kind], source) if kind in INVERSE else None

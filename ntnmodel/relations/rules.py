"""The graph rules, shared by import reports, candidate filtering and decisions. No torch here."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from ntnmodel.relations.definitions import ORDERS, Kinds, loop_types, may_join
from ntnmodel.relations.types import PARENT_TYPES, Edge

Links = tuple[tuple[str, str], ...]
"""(type, synset at the other end) pairs."""

_INSTANCE_OF = ("instance_hypernym",)


class Fault(StrEnum):
    SELF_LOOP = "self_loop"
    KNOWN = "known"
    IMPLIED = "implied"
    CYCLE = "cycle"
    PART_OF_SPEECH = "part_of_speech"
    INSTANCE_PARENT = "instance_parent"
    """The parent is an instance."""
    MIXED_PARENTS = "mixed_parents"
    """The source is both an instance of something and a kind of something."""
    HAS_CHILDREN = "has_children"
    """The source has children, and would become an instance."""


@dataclass(frozen=True)
class Violation:
    fault: Fault
    path: tuple[str, ...] = ()
    """The chain of known relations that shows the fault."""


class Graph:
    """Relations in their canonical direction. The links are tuples, so a copy is shallow."""

    def __init__(self, edges: Iterable[Edge] = ()) -> None:
        outgoing, incoming = defaultdict(list), defaultdict(list)
        for source, kind, target in dict.fromkeys(edges):
            outgoing[source].append((kind, target))
            incoming[target].append((kind, source))
        self._outgoing = {synset: tuple(links) for synset, links in outgoing.items()}
        self._incoming = {synset: tuple(links) for synset, links in incoming.items()}

    def __contains__(self, edge: Edge) -> bool:
        return edge[1:] in self.outgoing(edge[0])

    def __iter__(self) -> Iterator[Edge]:
        for source, links in self._outgoing.items():
            for kind, target in links:
                yield source, kind, target

    def copy(self) -> "Graph":
        twin = Graph()
        twin._outgoing, twin._incoming = self._outgoing.copy(), self._incoming.copy()
        return twin

    def add(self, edge: Edge) -> None:
        source, kind, target = edge
        if edge not in self:
            self._outgoing[source] = (*self.outgoing(source), (kind, target))
            self._incoming[target] = (*self.incoming(target), (kind, source))

    def discard(self, edge: Edge) -> None:
        source, kind, target = edge
        if edge not in self:
            return
        self._outgoing[source] = tuple(x for x in self.outgoing(source) if x != (kind, target))
        self._incoming[target] = tuple(x for x in self.incoming(target) if x != (kind, source))

    def outgoing(self, synset: str) -> Links:
        return self._outgoing.get(synset, ())

    def incoming(self, synset: str) -> Links:
        return self._incoming.get(synset, ())

    def parents(self, synset: str, kinds: Kinds = PARENT_TYPES) -> list[str]:
        return [other for kind, other in self.outgoing(synset) if kind in kinds]

    def children(self, synset: str, kinds: Kinds = PARENT_TYPES) -> list[str]:
        return [other for kind, other in self.incoming(synset) if kind in kinds]

    def ancestors(self, synset: str, kinds: Kinds = PARENT_TYPES) -> dict[str, str]:
        """Each ancestor, nearest first, with the synset through which it was reached."""
        return _reach(synset, self.parents, kinds)

    def descendants(self, synset: str, kinds: Kinds = PARENT_TYPES) -> dict[str, str]:
        return _reach(synset, self.children, kinds)

    def chain(self, start: str, kinds: Kinds, end: str) -> tuple[str, ...]:
        """The shortest path from `start` to `end` along `kinds`, or () if there is none."""
        via = self.ancestors(start, kinds)
        if end not in via:
            return ()
        path = [end, via[end]]
        while path[-1] != start:
            path.append(via[path[-1]])
        return tuple(reversed(path))


def _reach(start: str, step: Callable[[str, Kinds], list[str]], kinds: Kinds) -> dict[str, str]:
    via: dict[str, str] = {}
    todo = deque([start])
    while todo:
        at = todo.popleft()
        for found in step(at, kinds):
            if found not in via:
                via[found] = at
                todo.append(found)
    return via


def chain_types(kind: str) -> Kinds:
    """The types whose chains imply `kind`; () where it does not chain."""
    if kind in PARENT_TYPES:
        return PARENT_TYPES
    return (kind,) if kind == "holo_part" else ()


def check(graph: Graph, edge: Edge, source_pos: str, target_pos: str) -> Violation | None:
    """Why a canonical `edge` may not be added to `graph`, or None if it may."""
    source, kind, target = edge
    if source == target:
        return Violation(Fault.SELF_LOOP)
    if edge in graph:
        return Violation(Fault.KNOWN)
    if not may_join(kind, source_pos, target_pos):
        return Violation(Fault.PART_OF_SPEECH)
    if path := closed_cycle(graph, edge):
        return Violation(Fault.CYCLE, path)
    if path := graph.chain(source, chain_types(kind), target):
        return Violation(Fault.IMPLIED, path)
    return _check_instances(graph, edge) if kind in PARENT_TYPES else None


def _check_instances(graph: Graph, edge: Edge) -> Violation | None:
    """An instance is a leaf of the hierarchy, and is a kind of nothing."""
    source, kind, target = edge
    if classes := graph.parents(target, _INSTANCE_OF):
        return Violation(Fault.INSTANCE_PARENT, (target, classes[0]))
    classes = graph.parents(source, _INSTANCE_OF)
    if kind == "hypernym":
        return Violation(Fault.MIXED_PARENTS, (source, classes[0])) if classes else None
    if classes:  # It is an instance already, so another class adds nothing to its faults.
        return None
    if parents := graph.parents(source):
        return Violation(Fault.MIXED_PARENTS, (source, parents[0]))
    if children := graph.children(source):
        return Violation(Fault.HAS_CHILDREN, (children[0], source))
    return None


def closed_cycle(graph: Graph, edge: Edge) -> tuple[str, ...]:
    """The path from the target back to the source that `edge` would close, or ()."""
    source, kind, target = edge
    return graph.chain(target, loop_types(kind), source)


def faulty_relations(edges: Sequence[Edge], pos: Mapping[str, str]) -> Iterator[tuple[Fault, Edge]]:
    """Those that break a rule where they stand. Loops are left to `cycles`."""
    instances = {source for source, kind, _ in edges if kind in _INSTANCE_OF}
    fits = cache(may_join)
    for edge in edges:
        source, kind, target = edge
        if not fits(kind, pos.get(source, ""), pos.get(target, "")):
            yield Fault.PART_OF_SPEECH, edge
        if target in instances and kind in PARENT_TYPES:
            yield Fault.INSTANCE_PARENT, edge
        if source in instances and kind == "hypernym":
            yield Fault.MIXED_PARENTS, edge


def cycles(edges: Iterable[Edge]) -> list[tuple[str, ...]]:
    """One closed path for each knot of synsets that lead back to themselves."""
    by_order = defaultdict(list)
    for edge in edges:
        by_order[loop_types(edge[1])].append(edge)
    return [path for kinds in ORDERS for path in _cycles(by_order[kinds], kinds)]


def _cycles(edges: list[Edge], kinds: Kinds) -> list[tuple[str, ...]]:
    # Peel off links that no cycle can use. In a sound hierarchy, that is all of them.
    while True:
        inner = {edge[0] for edge in edges} & {edge[2] for edge in edges}
        kept = [edge for edge in edges if edge[0] in inner and edge[2] in inner]
        if len(kept) > 0.9 * len(edges) or not kept:
            break
        edges = kept
    if not kept:
        return []
    import networkx  # Slow to import, and seldom needed.

    knots = networkx.strongly_connected_components(networkx.DiGraph([edge[::2] for edge in kept]))
    graph, starts = Graph(kept), sorted(min(knot) for knot in knots if len(knot) > 1)
    return [graph.chain(start, kinds, start) for start in starts]


def is_redundant(graph: Graph, link: Edge) -> bool:
    """Whether a longer chain already implies this parent link."""
    source, _, target = link
    others = (parent for parent in graph.parents(source) if parent != target)
    return any(target in graph.ancestors(parent) for parent in others)


def redundant_links(graph: Graph) -> list[Edge]:
    return [edge for edge in graph if edge[1] in PARENT_TYPES and is_redundant(graph, edge)]

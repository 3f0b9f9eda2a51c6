"""The known relations of a wordnet: in the file, inherited or accepted."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from django.db import transaction

from lexreview.review.by_key import decisions_of
from lexreview.review.choices import Outcome
from lexreview.wordnets.graphs import BaseGraph, base_graph, graph_key
from lexreview.wordnets.models import Wordnet
from ntnmodel.relations import Edge
from ntnmodel.rules import Graph, Links, chain_types

Basis = Literal["file", "inherited", "accepted", "proposed"]


class Layer(Graph):
    """Changes that lie on another graph, which they leave as it is and never copy."""

    def __init__(self, below: Graph) -> None:
        super().__init__()
        self._below = below

    def __iter__(self) -> Iterator[Edge]:
        yield from (edge for edge in self._below if edge[0] not in self._outgoing)
        yield from super().__iter__()

    def copy(self) -> "Layer":
        twin = Layer(self._below)
        twin._outgoing, twin._incoming = self._outgoing.copy(), self._incoming.copy()
        return twin

    def outgoing(self, synset: str) -> Links:
        own = self._outgoing.get(synset)
        return self._below.outgoing(synset) if own is None else own

    def incoming(self, synset: str) -> Links:
        own = self._incoming.get(synset)
        return self._below.incoming(synset) if own is None else own


@dataclass(frozen=True)
class Known:
    """Shared between threads: change only a `copy` or a `trial`."""

    base: BaseGraph
    graph: Graph
    absorbed: Graph
    """Accepted relations that the base has come to hold too."""
    witness: int | None
    """A decision's id. A release that returns gets new decisions, so this one is then gone."""

    def copy(self) -> "Known":
        return replace(self, graph=self.graph.copy(), absorbed=self.absorbed.copy())

    def trial(self) -> "Known":
        """For changes that are thrown away. It costs nothing to make, but is slower to read."""
        return replace(self, graph=Layer(self.graph), absorbed=Layer(self.absorbed))

    def basis(self, edge: Edge) -> Basis:
        if edge in self.base.graph:
            return "file" if edge in self.base.in_file else "inherited"
        return "accepted" if edge in self.graph else "proposed"

    def is_accepted(self, edge: Edge) -> bool:
        return edge in self._keeper_of(edge)

    def has_accepted_parent(self, synset: str) -> bool:
        gained = len(self.graph.parents(synset)) > len(self.base.graph.parents(synset))
        return gained or bool(self.absorbed.parents(synset))

    def set_accepted(self, edge: Edge, is_accepted: bool) -> None:
        keeper = self._keeper_of(edge)
        if is_accepted:
            keeper.add(edge)
        elif edge in keeper:
            keeper.discard(edge)

    def is_outgrown(self, edge: Edge, was_outgrown: bool) -> bool:
        """Whether a release has made an accepted relation redundant, and it still is.

        was_outgrown: as its decision notes, for a chain that runs through accepted relations too.
        """
        graph = self.graph if was_outgrown else self.base.graph
        return edge not in self.base.in_file and is_redundant(graph, edge)

    def _keeper_of(self, edge: Edge) -> Graph:
        return self.absorbed if edge in self.base.graph else self.graph


def is_redundant(graph: Graph, edge: Edge) -> bool:
    """Whether a longer chain implies it."""
    source, kind, target = edge
    kinds = chain_types(kind)
    others = (parent for parent in graph.parents(source, kinds) if parent != target)
    return any(target in graph.ancestors(parent, kinds) for parent in others)


# More than the web server has threads: a card is still being drawn while others' verdicts arrive.
_recent: dict[int, deque[tuple[object, Known]]] = defaultdict(lambda: deque(maxlen=12))
_committed: dict[int, tuple[int, Known]] = {}
"""Each wordnet's last revision here that cannot be rolled back."""


def known_relations(wordnet: Wordnet) -> Known:
    if known := dict(_recent[wordnet.pk].copy()).get(_state(wordnet)):
        return known
    known = _caught_up(wordnet) or load_known(wordnet)
    # Under a newer token these rows may be newer too, and must not be kept for the old one.
    if Wordnet.objects.filter(pk=wordnet.pk, graph_token=wordnet.graph_token).exists():
        remember(wordnet, known)
    return known


def load_known(wordnet: Wordnet) -> Known:
    base, decisions = base_graph(wordnet), decisions_of(wordnet)
    known = Known(base, Layer(base.graph), Graph(), decisions.values_list("pk", flat=True).first())
    accepted = decisions.filter(outcome=Outcome.ACCEPTED).order_by("pk")
    for edge in accepted.values_list("source", "type", "target"):
        known.set_accepted(edge, True)
    return known


def _caught_up(wordnet: Wordnet) -> Known | None:
    """While another process works through many decisions, read only those that it changed."""
    revision, earlier = _committed.get(wordnet.pk, (0, None))
    if earlier is None or earlier.base is not base_graph(wordnet):
        return None
    if not decisions_of(wordnet).filter(pk=earlier.witness or 0).exists():
        return None
    known = earlier.copy()
    changed = decisions_of(wordnet).filter(revision__gt=revision, is_displaced=False)
    for source, kind, target, outcome in changed.values_list("source", "type", "target", "outcome"):
        known.set_accepted((source, kind, target), outcome == Outcome.ACCEPTED)
    return known


def remember(wordnet: Wordnet, known: Known) -> None:
    _recent[wordnet.pk].append((_state(wordnet), known))
    transaction.on_commit(partial(_committed.__setitem__, wordnet.pk, (wordnet.revision, known)))


def _state(wordnet: Wordnet) -> object:
    return wordnet.graph_token, graph_key(wordnet)

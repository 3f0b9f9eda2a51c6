"""The known relations of a wordnet: in the file, inherited or accepted."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from lexreview.review.choices import Outcome
from lexreview.review.models import Decision
from lexreview.wordnets.graphs import BaseGraph, base_graph, graph_key
from lexreview.wordnets.models import Wordnet
from ntnmodel.relations import Edge
from ntnmodel.rules import Graph, Links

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

    def copy(self) -> "Known":
        return Known(self.base, self.graph.copy())

    def trial(self) -> "Known":
        """For changes that are thrown away. It costs nothing to make, but is slower to read."""
        return Known(self.base, Layer(self.graph))

    def basis(self, edge: Edge) -> Basis:
        if edge in self.base.graph:
            return "file" if edge in self.base.in_file else "inherited"
        return "accepted" if edge in self.graph else "proposed"

    def has_accepted_parent(self, synset: str) -> bool:
        return len(self.graph.parents(synset)) > len(self.base.graph.parents(synset))

    def set_accepted(self, edge: Edge, is_accepted: bool) -> None:
        if is_accepted:
            self.graph.add(edge)
        elif edge not in self.base.graph:
            self.graph.discard(edge)


# More than the web server has threads: a card is still being drawn while others' verdicts arrive.
_recent: dict[int, deque[tuple[object, Known]]] = defaultdict(lambda: deque(maxlen=12))


def known_relations(wordnet: Wordnet) -> Known:
    if known := dict(_recent[wordnet.pk].copy()).get(_state(wordnet)):
        return known
    base = base_graph(wordnet)
    known = Known(base, Layer(base.graph))
    accepted = Decision.objects.filter(wordnet=wordnet, outcome=Outcome.ACCEPTED)
    for edge in accepted.order_by("pk").values_list("source", "type", "target"):
        known.graph.add(edge)
    # Under a newer token these rows may be newer too, and must not be kept for the old one.
    if Wordnet.objects.filter(pk=wordnet.pk, graph_token=wordnet.graph_token).exists():
        remember(wordnet, known)
    return known


def remember(wordnet: Wordnet, known: Known) -> None:
    _recent[wordnet.pk].append((_state(wordnet), known))


def _state(wordnet: Wordnet) -> object:
    return wordnet.graph_token, graph_key(wordnet)

"""What a wordnet is now: its release and what it inherits, with its accepted changes on top."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Protocol

from lexreview.wordnets.graphs import BaseGraph
from lexreview.wordnets.models import Synset, Wordnet
from lexreview.wordnets.senses import stated_between_senses
from lexreview.wordnets.synsets import fetch_synsets, parts_of_speech
from ntnmodel.relations.rules import Graph, Links
from ntnmodel.relations.types import Edge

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


class SynsetEdit(Protocol):
    def edit(self, synset: Synset) -> None: ...


@dataclass(frozen=True)
class View:
    """Shared between threads: change only a `copy` or a `trial`."""

    wordnet: Wordnet
    """Only its release is sure to be current."""
    base: BaseGraph
    graph: Graph
    absorbed: Graph = field(default_factory=Graph)
    """Accepted relations that the base has come to hold too."""
    edits: dict[str, tuple[SynsetEdit, ...]] = field(default_factory=dict)
    """Accepted changes to what a synset itself holds."""

    def copy(self) -> "View":
        graph, absorbed = self.graph.copy(), self.absorbed.copy()
        return replace(self, graph=graph, absorbed=absorbed, edits=self.edits.copy())

    def trial(self) -> "View":
        """For changes that are thrown away. It costs little to make, but is slower to read."""
        graph, absorbed = Layer(self.graph), Layer(self.absorbed)
        return replace(self, graph=graph, absorbed=absorbed, edits=self.edits.copy())

    def synsets(self, keys: Iterable[str]) -> dict[str, Synset]:
        found = fetch_synsets(self.wordnet, keys)
        for key in found.keys() & self.edits.keys():
            for change in self.edits[key]:
                change.edit(found[key])
        return found

    def basis(self, edge: Edge) -> Basis:
        if edge in self.base.graph:
            return "file" if edge in self.base.in_file else "inherited"
        return "accepted" if edge in self.graph else "proposed"


class Closeup:
    """A view around some synsets. Each fact is fetched for all of them, once a check needs it."""

    def __init__(self, view: View, keys: Iterable[str]) -> None:
        self.view, self._keys = view, set(keys)

    @cached_property
    def synsets(self) -> dict[str, Synset]:
        return self.view.synsets(self._keys)

    @cached_property
    def pos(self) -> dict[str, str]:
        """Of those that exist."""
        return parts_of_speech(self.view.wordnet, self._keys)

    @cached_property
    def between_senses(self) -> set[Edge]:
        return stated_between_senses(self.view.wordnet, self._keys)

"""A wordnet's relations before any verdict: those in its file and those that it inherits."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import cast

from lexreview.wordnets.cache import Kept
from lexreview.wordnets.models import Relation, Synset, Wordnet
from lexreview.wordnets.packing import Packed
from ntnmodel.relations.rules import Graph, Links
from ntnmodel.relations.types import Edge, canonical


class PackedGraph(Graph):
    """For a reference, which is large and seldom read. Only to be read."""

    def __init__(self, edges: Iterable[Edge]) -> None:
        super().__init__(edges)
        self._outgoing = cast(dict[str, Links], Packed(self._outgoing))
        self._incoming = cast(dict[str, Links], Packed(self._incoming))


@dataclass(frozen=True)
class BaseGraph:
    """Shared between threads, and never changed."""

    graph: Graph
    in_file: Graph

    @property
    def inherited(self) -> list[Edge]:
        return [edge for edge in self.graph if edge not in self.in_file]


def inherited_release(wordnet: Wordnet) -> int | None:
    """The id of the reference's release, if the wordnet inherits from one."""
    return wordnet.reference.release_id if wordnet.inherits and wordnet.reference else None


def graph_key(wordnet: Wordnet) -> tuple[int | None, int | None, bool]:
    """All that its base graph depends on."""
    return wordnet.release_id, inherited_release(wordnet), wordnet.is_reference


def base_graph(wordnet: Wordnet) -> BaseGraph:
    return load_base_graph(*graph_key(wordnet))


@Kept
def load_base_graph(
    release: int | None, reference: int | None, is_packed: bool = False
) -> BaseGraph:
    own = file_relations(release)
    in_file = (PackedGraph if is_packed else Graph)(_sharing_strings(own))
    if reference is None:
        return BaseGraph(in_file, in_file)
    inherited = _inherited_relations(release, reference)
    return BaseGraph(Graph(_sharing_strings(own + inherited)), in_file)


def _sharing_strings(edges: Iterable[Edge]) -> Iterator[Edge]:
    """Each row comes with strings of its own, which would take most of a graph's memory."""
    seen: dict[str, str] = {}
    one = seen.setdefault
    return ((one(source, source), one(kind, kind), one(to, to)) for source, kind, to in edges)


def file_relations(release: int | None) -> list[Edge]:
    rows = Relation.objects.filter(release=release).order_by("pk")
    return list(rows.values_list("source", "type", "target"))


def _inherited_relations(release: int | None, reference: int) -> list[Edge]:
    linked = Synset.objects.filter(release=release).exclude(concept="")
    here = dict(linked.values_list("concept", "key"))
    rows = Relation.objects.filter(release=reference, source_concept__in=linked.values("concept"))
    return [
        canonical(here[source], kind, here[target])
        for source, kind, target in rows.order_by("pk").values_list(
            "source_concept", "type", "target_concept"
        )
        if target in here
    ]

"""A wordnet's relations before any verdict: those in its file and those that it inherits."""

from dataclasses import dataclass
from functools import lru_cache

from lexreview.wordnets.models import Relation, Synset, Wordnet
from ntnmodel.relations import Edge, canonical
from ntnmodel.rules import Graph

CACHED_WORDNETS = 12


@dataclass(frozen=True)
class BaseGraph:
    """Shared between threads: copy `graph` before changing it."""

    graph: Graph
    inherited: frozenset[Edge]


def inherited_release(wordnet: Wordnet) -> int | None:
    """The id of the reference's release, if the wordnet inherits from one."""
    return wordnet.reference.release_id if wordnet.inherits and wordnet.reference else None


def base_graph(wordnet: Wordnet) -> BaseGraph:
    return load_base_graph(wordnet.release_id, inherited_release(wordnet))


@lru_cache(maxsize=CACHED_WORDNETS)
def load_base_graph(release: int | None, reference: int | None) -> BaseGraph:
    own = file_relations(release)
    inherited = _inherited_relations(release, reference) if reference else []
    return BaseGraph(Graph(own + inherited), frozenset(inherited).difference(own))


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

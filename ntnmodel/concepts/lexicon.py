"""One wordnet, indexed: its concepts, its known relations, and what may be proposed. No torch."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from ntnmodel.records import Wordnet
from ntnmodel.relations.rules import Graph, check
from ntnmodel.relations.types import PARENT_TYPES, Edge, canonical


class Lexicon:
    def __init__(self, wordnet: Wordnet) -> None:
        self.wordnet = wordnet
        self.id = wordnet.id
        self.synsets = {synset.id: synset for synset in wordnet.synsets}
        uses = Counter(synset.concept for synset in wordnet.synsets)
        self.stated_ili = {
            synset.id: synset.concept
            for synset in wordnet.synsets
            if synset.concept and uses[synset.concept] == 1
        }
        self.bad_links = _bad_links(wordnet)
        self.ili_of = {
            synset: ili for synset, ili in self.stated_ili.items() if synset not in self.bad_links
        }
        """The links that can be trusted: neither repeated nor flagged."""
        self.synset_of = {ili: synset for synset, ili in self.ili_of.items()}
        self.accepted = [decision.edge for decision in wordnet.decisions if decision.accepted]
        self._settled = {decision.edge for decision in wordnet.decisions} | set(wordnet.withheld)

    @cached_property
    def known(self) -> Graph:
        return Graph([*self.wordnet.relations, *self.wordnet.inherited, *self.accepted])

    def allows(self, edge: Edge) -> bool:
        """Whether a canonical `edge` may be proposed."""
        source, kind, target = edge
        if edge in self._settled or target in self.wordnet.blocked:
            return False
        if kind in PARENT_TYPES and source in self.wordnet.parentless:
            return False
        return not check(self.known, edge, self.synsets[source].pos, self.synsets[target].pos)

    def translate(self, edges: Iterable[Edge], other: "Lexicon") -> list[Edge]:
        """Those of `other`'s edges whose two ends have a synset here, in this wordnet's ids."""
        ilis, here = other.ili_of, self.synset_of
        return [
            canonical(here[ilis[source]], kind, here[ilis[target]])
            for source, kind, target in edges
            if ilis.get(source) in here and ilis.get(target) in here
        ]


def _bad_links(wordnet: Wordnet) -> frozenset[str]:
    """A rejection for a bad link that flags neither end is taken to mean its source."""
    return wordnet.bad_links | {
        decision.edge[0]
        for decision in wordnet.decisions
        if decision.reason == "bad_ili" and decision.edge[2] not in wordnet.bad_links
    }

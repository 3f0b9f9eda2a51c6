"""The reverse of each relation that a lexicographer said runs the other way."""

from collections.abc import Iterator, Sequence

from ntnmodel.concepts.lexicon import Lexicon
from ntnmodel.copying import pair_of
from ntnmodel.records import Proposal
from ntnmodel.relations.types import canonical

_CONFIDENCE = 0.9


def propose(lexicon: Lexicon, earlier: Sequence[Proposal]) -> Iterator[Proposal]:
    taken = {pair_of(each.edge) for each in earlier}
    for decision in lexicon.wordnet.decisions:
        edge = canonical(*decision.edge[::-1])
        if decision.reason == "reversed" and pair_of(edge) not in taken and lexicon.allows(edge):
            yield Proposal(lexicon.id, edge, "model", _CONFIDENCE, {"reversed": True})

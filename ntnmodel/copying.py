"""Candidates that other wordnets give by the ILI. No torch here, so they can be published first."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain

from ntnmodel.concepts.lexicon import Lexicon
from ntnmodel.records import Evidence, Proposal, Wordnet
from ntnmodel.relations.rules import Graph, Links, is_redundant
from ntnmodel.relations.types import PARENT_TYPES, Edge


def copy_and_bridge(wordnets: Sequence[Wordnet]) -> list[Proposal]:
    """Every copied and bridged candidate, unscored, each wordnet's most useful first."""
    lexicons = [Lexicon(wordnet) for wordnet in wordnets]
    return [
        proposal
        for lexicon in lexicons
        if not lexicon.wordnet.is_reference
        for proposal in proposable(lexicon, given_by_others(lexicon, lexicons))
    ]


def given_by_others(lexicon: Lexicon, lexicons: Sequence[Lexicon]) -> list[Proposal]:
    """All that the other wordnets give this one, whether or not it may be proposed."""
    others = [other for other in lexicons if other is not lexicon]
    reference = next((each for each in others if each.id == lexicon.wordnet.reference), None)
    if reference is None:
        return _copies(lexicon, others)
    accepted = (_accepted_bridges(lexicon, reference, other) for other in others)
    return [*_copies(lexicon, others), *_bridges(lexicon, reference), *chain(*accepted)]


def proposable(lexicon: Lexicon, found: Sequence[Proposal]) -> list[Proposal]:
    """Those that may be proposed, most useful first, and each pair in one direction."""
    allowed = [proposal for proposal in found if lexicon.allows(proposal.edge)]
    graph = Graph([*lexicon.known, *(proposal.edge for proposal in allowed)])
    best: dict[tuple[str, frozenset[str]], Proposal] = {}
    for proposal in sorted(allowed, key=lambda each: _usefulness(each, lexicon)):
        # Two paths up the reference may end one above the other, and the lower implies the higher.
        if not (proposal.origin == "bridged" and is_redundant(graph, proposal.edge)):
            best.setdefault(pair_of(proposal.edge), proposal)
    return list(best.values())


def pair_of(edge: Edge) -> tuple[str, frozenset[str]]:
    """The same for a relation and its reverse, and for both types of parent link."""
    source, kind, target = edge
    return "parent" if kind in PARENT_TYPES else kind, frozenset((source, target))


def _copies(lexicon: Lexicon, others: Sequence[Lexicon]) -> list[Proposal]:
    found: dict[Edge, Evidence] = {}
    for other in others:
        for edge in dict.fromkeys(lexicon.translate(other.wordnet.relations, other)):
            found.setdefault(edge, {}).setdefault("attested_in", []).append(other.id)
        for edge in dict.fromkeys(lexicon.translate(other.accepted, other)):
            found.setdefault(edge, {}).setdefault("accepted_in", []).append(other.id)
    return [Proposal(lexicon.id, edge, "copied", None, why) for edge, why in found.items()]


def _bridges(lexicon: Lexicon, reference: Lexicon) -> Iterator[Proposal]:
    for synset, ili in lexicon.ili_of.items():
        links = reference.known.outgoing(reference.synset_of.get(ili, ""))
        for kind, target, skipped in _climb(links, reference, lexicon):
            yield Proposal(
                lexicon.id, (synset, kind, target), "bridged", None, {"skipped": skipped}
            )


def _accepted_bridges(lexicon: Lexicon, reference: Lexicon, other: Lexicon) -> Iterator[Proposal]:
    """A parent accepted in `other` that has no synset here is bridged like the reference's own."""
    for child, kind, parent in reference.translate(other.accepted, other):
        synset = lexicon.synset_of.get(reference.ili_of[child])
        if synset and not reference.known.parents(child):
            for _, target, skipped in _climb(((kind, parent),), reference, lexicon):
                evidence: Evidence = {"skipped": skipped, "accepted_in": [other.id]}
                yield Proposal(lexicon.id, (synset, kind, target), "bridged", None, evidence)


def _climb(links: Links, reference: Lexicon, here: Lexicon) -> Iterator[tuple[str, str, list[str]]]:
    """(type, synset here, concepts passed over) for the nearest ancestors that have a synset."""
    todo = deque((kind, parent, list[str]()) for kind, parent in links if kind in PARENT_TYPES)
    seen = set()
    while todo:
        kind, at, skipped = todo.popleft()
        if at in seen:
            continue
        seen.add(at)
        ili = reference.ili_of.get(at, "")
        if ili not in here.synset_of:
            passed = [*skipped, ili or at]
            todo.extend((kind, parent, passed) for parent in reference.known.parents(at))
        elif skipped:
            yield kind, here.synset_of[ili], skipped


def _usefulness(proposal: Proposal, lexicon: Lexicon) -> tuple[bool, int, int, int, Edge]:
    """Parents for synsets with none, then short bridges, wide support and large subtrees."""
    source, kind, _ = proposal.edge
    evidence = proposal.evidence
    return (
        kind not in PARENT_TYPES or bool(lexicon.known.parents(source)),
        len(evidence.get("skipped", ())),
        -len(evidence.get("attested_in", ())) - len(evidence.get("accepted_in", ())),
        -len(lexicon.known.children(source)),
        proposal.edge,
    )

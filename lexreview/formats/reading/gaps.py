"""Lexical gaps: concepts for which a language has no word. They are exported, but not reviewed."""

import re
from collections.abc import Iterator

from lexreview.formats.records import Lexicon, SenseRecord, SynsetRecord
from ntnmodel.relations.rules import Graph
from ntnmodel.relations.types import PARENT_TYPES, Edge

_MARKS = ("GAP!", "PSEUDOGAP!")
_PHRASE = re.compile(r"\s|[a-z]'\w")


def give_senses(synset: SynsetRecord, senses: list[SenseRecord]) -> None:
    """MultiWordNet marks a gap with the lemma `GAP!`, and a phrase beside that is a paraphrase."""
    kept = [sense for sense in senses if sense.lemma.strip() not in _MARKS]
    if len(kept) < len(senses):
        for sense in kept:
            sense.is_lexicalized &= not _PHRASE.search(sense.lemma)
    synset.set_senses(kept)
    if senses and not any(sense.is_lexicalized for sense in kept):
        synset.is_gap = True


def set_gaps_aside(lexicon: Lexicon) -> None:
    """A gap's children are put under its nearest ancestors that have a word."""
    lexicon.gaps = [synset for synset in lexicon.synsets if synset.is_gap]
    if not (gaps := {gap.id for gap in lexicon.gaps}):
        return
    lexicon.synsets = [synset for synset in lexicon.synsets if not synset.is_gap]
    stated = lexicon.relations
    lexicon.relations = [edge for edge in stated if edge[0] not in gaps and edge[2] not in gaps]
    lexicon.gap_relations = [edge for edge in stated if edge[0] in gaps or edge[2] in gaps]
    lexicon.over_gaps = set(_over(lexicon.gap_relations, gaps)).difference(stated)
    lexicon.relations += sorted(lexicon.over_gaps)


def bring_gaps_back(lexicon: Lexicon) -> None:
    """Undo `set_gaps_aside`."""
    lexicon.synsets, lexicon.relations = lexicon.synsets + lexicon.gaps, lexicon.stated_relations()
    lexicon.gaps, lexicon.gap_relations, lexicon.over_gaps = [], [], set()


def _over(edges: list[Edge], gaps: set[str]) -> Iterator[Edge]:
    above = Graph(edge for edge in edges if edge[1] == "hypernym" and edge[0] in gaps)
    for child, kind, gap in edges:
        if kind in PARENT_TYPES and child not in gaps:
            reached = (each for each in above.ancestors(gap) if each not in gaps and each != child)
            yield from ((child, kind, each) for each in reached)

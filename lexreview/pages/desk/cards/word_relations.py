"""Sense relations, ready to show: those between a synset's words and the words of others."""

from collections.abc import Iterable
from dataclasses import dataclass

from lexreview.pages.relation_words import seen_label
from lexreview.wordnets.senses import SeenRelation
from lexreview.wordnets.words.names import Name


@dataclass(frozen=True)
class WordRelation:
    relation: SeenRelation
    other: Name

    @property
    def label(self) -> str:
        return label_of(self.relation)

    @property
    def other_word(self) -> str:
        """The word that it aims at; for a whole synset, the one that names it."""
        return self.relation.other_lemma or self.other.lemma


def label_of(relation: SeenRelation) -> str:
    return seen_label(relation.type, relation.is_incoming, relation.subtype)


def most_telling_first(relations: Iterable[SeenRelation]) -> list[SeenRelation]:
    """Opposites say the most about a meaning, and what only aims at this synset the least."""
    return sorted(relations, key=lambda each: (each.is_incoming, each.type != "antonym"))

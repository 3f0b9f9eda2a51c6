"""All that a page shows of one synset: its words, its gloss, and the other languages."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from lexreview.pages.desk.forms import PARTS_OF_SPEECH
from lexreview.pages.relation_words import seen_label
from lexreview.review.decisions.views import view_of
from lexreview.wordnets.current import live_wordnets
from lexreview.wordnets.models import Synset, Wordnet
from lexreview.wordnets.senses import SeenRelation, sense_relations_by_synset
from lexreview.wordnets.synsets import fetch_concepts
from lexreview.wordnets.words.folding import without_vowel_marks
from lexreview.wordnets.words.names import Name, names_of
from lexreview.wordnets.words.search import same_spelling

LEMMAS_SHOWN = 5
EXAMPLES_SHOWN = 2
NAMESAKES_SHOWN = 20
WORD_RELATIONS_SHOWN = 3


@dataclass(frozen=True)
class Counterpart:
    """The same concept in another wordnet."""

    wordnet: Wordnet
    synset: Synset


@dataclass(frozen=True)
class WordRelation:
    """A sense relation: one between a word of the synset and a word of another."""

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


@dataclass(frozen=True)
class Profile:
    name: Name
    synset: Synset
    words: list[list[str]]
    """The lemmas, each with its other vowellings; the one that names the synset first."""
    counterparts: list[Counterpart]
    namesakes: list[Name]
    """The first few of the other synsets that have its spelling."""
    namesake_count: int
    word_relations: list[WordRelation]
    """The first few of its words' relations."""
    more_word_relations: int

    @property
    def language(self) -> str:
        return self.name.wordnet.language

    @property
    def part_of_speech(self) -> str:
        pos = self.synset.pos
        return str(PARTS_OF_SPEECH.get("a" if pos == "s" else pos, pos))

    @property
    def shown(self) -> list[list[str]]:
        return self.words[:LEMMAS_SHOWN]

    @property
    def folded(self) -> list[list[str]]:
        return self.words[LEMMAS_SHOWN:]

    @property
    def gloss(self) -> Counterpart | None:
        """Whose definition to show: its own, or else one borrowed, the reference's first."""
        own = Counterpart(self.name.wordnet, self.synset)
        return next((each for each in (own, *self.counterparts) if each.synset.definitions), None)

    @property
    def examples(self) -> list[tuple[str, str]]:
        """(text, language): its own, or else those that come with a borrowed gloss."""
        own, gloss = Counterpart(self.name.wordnet, self.synset), self.gloss
        giver = own if self.synset.examples or gloss is None else gloss
        given = [(text, giver.wordnet.language) for text in giver.synset.examples]
        return given + self._foreign("example")

    @property
    def foreign_definitions(self) -> list[tuple[str, str]]:
        return self._foreign("definition")

    def _foreign(self, wanted: str) -> list[tuple[str, str]]:
        """(text, language) of those that its own file has in another language."""
        return [(text, code) for kind, code, text in self.synset.foreign_texts if kind == wanted]

    @property
    def shown_examples(self) -> list[tuple[str, str]]:
        return self.examples[:EXAMPLES_SHOWN]

    @property
    def folded_examples(self) -> list[tuple[str, str]]:
        return self.examples[EXAMPLES_SHOWN:]

    @property
    def is_gloss_borrowed(self) -> bool:
        return not self.synset.definitions


def profiles_of(wordnet: Wordnet, keys: Iterable[str]) -> dict[str, Profile]:
    synsets = view_of(wordnet).synsets(keys)
    names = names_of(wordnet, synsets)
    spelt_alike = same_spelling(wordnet, (name.lemma for name in names.values()))
    namesakes = {key: sorted(spelt_alike[name.lemma] - {key}) for key, name in names.items()}
    names |= names_of(
        wordnet, (key for keys in namesakes.values() for key in keys[:NAMESAKES_SHOWN])
    )
    related = sense_relations_by_synset(wordnet, synsets)
    shown = {key: most_telling_first(related[key])[:WORD_RELATIONS_SHOWN] for key in synsets}
    names |= names_of(wordnet, (each.other for relations in shown.values() for each in relations))
    counterparts = _counterparts(wordnet, synsets.values())
    return {
        key: Profile(
            names[key],
            synset,
            group_vowellings(synset.lemmas, first=names[key].lemma),
            counterparts[synset.concept],
            [names[other] for other in namesakes[key][:NAMESAKES_SHOWN]],
            len(namesakes[key]),
            [WordRelation(each, names[each.other]) for each in shown[key]],
            len(related[key]) - len(shown[key]),
        )
        for key, synset in synsets.items()
    }


def group_vowellings(lemmas: list[str], first: str) -> list[list[str]]:
    """Words with vowel marks come before those without, which are more often machine-made."""
    groups = defaultdict(list)
    ordered = sorted(dict.fromkeys(lemmas), key=lambda lemma: (lemma != first, _is_bare(lemma)))
    for lemma in ordered:
        groups[without_vowel_marks(lemma)].append(lemma)
    return list(groups.values())


def _is_bare(lemma: str) -> bool:
    return len(without_vowel_marks(lemma)) == len(lemma)


def _counterparts(wordnet: Wordnet, synsets: Iterable[Synset]) -> dict[str, list[Counterpart]]:
    others = [other for other in live_wordnets().values() if other != wordnet]
    concepts = [synset.concept for synset in synsets]
    counterparts = defaultdict(list)
    for other in sorted(others, key=lambda other: other.pk != wordnet.reference_id):
        for concept, synset in fetch_concepts(other, concepts).items():
            counterparts[concept].append(Counterpart(other, synset))
    return counterparts

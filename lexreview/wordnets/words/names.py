"""What each synset is called in questions, lists and drawings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from lexreview.wordnets.cache import Kept
from lexreview.wordnets.models import Synset, Wordnet
from lexreview.wordnets.packing import Packed
from lexreview.wordnets.synsets import synsets_of
from lexreview.wordnets.words.lemma_choice import LemmaChooser, Sense


@dataclass(frozen=True, slots=True)
class Name:
    wordnet: Wordnet
    key: str
    lemma: str
    english: str
    """The reference's word for the concept, if it has one."""
    is_former: bool = False
    """A release lost the synset, so the key names nothing now, or another concept."""


def former_name(wordnet: Wordnet, key: str, lemmas: Sequence[str]) -> Name:
    return Name(wordnet, key, next(iter(lemmas), key), "", is_former=True)


def names_of(wordnet: Wordnet, keys: Iterable[str]) -> dict[str, Name]:
    """A name for each key; that of a synset with no lemma, or none any more, is its id."""
    keys = set(keys)
    words: dict[str, tuple[str, str]] | Packed[tuple[str, str]]
    if wordnet.is_reference:
        rows = synsets_of(wordnet).filter(key__among=keys).values_list("key", "lemmas")
        words = {key: (lemmas[0], "") for key, lemmas in rows if lemmas}
    else:
        words = chosen_words(wordnet)
    return {key: Name(wordnet, key, *words.get(key, (key, ""))) for key in keys}


def chosen_words(wordnet: Wordnet) -> Packed[tuple[str, str]]:
    reference = wordnet.reference.release_id if wordnet.reference else None
    return load_chosen_words(wordnet.release_id, reference)


@Kept
def load_chosen_words(release: int | None, reference: int | None) -> Packed[tuple[str, str]]:
    synsets = Synset.objects.filter(release=release)
    english = _reference_lemmas(synsets, reference)
    senses = [
        Sense(key, pos, lemmas, roots, english.get(concept, ()))
        for key, pos, concept, lemmas, roots in synsets.values_list(
            "key", "pos", "concept", "lemmas", "roots"
        )
    ]
    chooser = LemmaChooser(senses)
    return Packed({s.key: (chooser.best(s) or s.key, next(iter(s.english), "")) for s in senses})


def _reference_lemmas(synsets: QuerySet[Synset], reference: int | None) -> dict[str, list[str]]:
    concepts = synsets.exclude(concept="").values("concept")
    linked = Synset.objects.filter(release=reference, concept__in=concepts)
    return dict(linked.values_list("concept", "lemmas"))


def names_in_order(wordnet: Wordnet, keys: Sequence[str]) -> list[Name]:
    names = names_of(wordnet, keys)
    return [names[key] for key in keys]

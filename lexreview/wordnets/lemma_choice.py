"""Which of a synset's lemmas best stands for its concept.

The first will not do: many wordnets list lemmas by alphabet, mix machine translations in with
an editor's words, and put names beside common nouns.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lexreview.wordnets.folding import fold, without_vowel_marks

# Weak letters and hamza change or vanish between a root and its words.
_WEAK_LETTERS = str.maketrans("", "", "اويء")

# Arabic has no capitals to mark these as names. Asking whether something is "a kind of" one
# would offend, so a common noun takes any other lemma first.
_NAMES_OF_GOD = frozenset(
    fold(
        "الله الرب المولى الرحمن الرحيم القدوس المهيمن العزيز الجبار المتكبر الخالق البارئ المصور "
        "الغفار القهار الوهاب الرزاق الفتاح العليم السميع البصير اللطيف الحليم العظيم الغفور العلي "
        "الحفيظ الجليل الكريم الودود المجيد الحميد المحيي الحي القيوم الواجد الماجد الواحد الأحد "
        "الصمد القادر القدير المقتدر المتعالي التواب الرؤوف"
    ).split()
)


@dataclass(frozen=True, slots=True)
class Sense:
    """A synset, with the reference's lemmas for the same concept."""

    key: str
    pos: str
    lemmas: Sequence[str]
    roots: Sequence[str]
    english: Sequence[str]

    @property
    def is_name(self) -> bool:
        return self.pos == "n" and bool(self.english) and self.english[0][:1].isupper()


class LemmaChooser:
    """Uses the wordnet as its own dictionary: what else does each lemma translate?"""

    def __init__(self, senses: Iterable[Sense]) -> None:
        self._senses: dict[tuple[str, str], list[Sense]] = defaultdict(list)
        for sense in senses:
            for word in {_word(lemma) for lemma in sense.lemmas}:
                self._senses[word, sense.pos].append(sense)

    def best(self, sense: Sense) -> str:
        if len(sense.lemmas) < 2:
            return next(iter(sense.lemmas), "")
        is_by_alphabet = list(sense.lemmas) == sorted(sense.lemmas)
        scores = {
            lemma: self._fit(sense, lemma) + (0 if is_by_alphabet else 1.5 / (place + 1))
            for place, lemma in reversed(list(enumerate(sense.lemmas)))
        }
        return max(sense.lemmas, key=scores.__getitem__)

    def _fit(self, sense: Sense, lemma: str) -> float:
        word = _word(lemma)
        others = [other for other in self._senses[word, sense.pos] if other is not sense]
        return (
            _editor_signs(sense, lemma, word)
            + _translation_support(sense, others)
            - 4 * (not sense.is_name and _reads_as_name(sense, lemma, others))
            - 0.6 * abs(len(word.split()) - len(next(iter(sense.english), "x").split()))
            - 5 * ("\ufffd" in lemma or len(word) < 2)
        )


def _word(lemma: str) -> str:
    word = fold(lemma)
    return word[2:] if word.startswith("ال") and len(word) > 3 else word


def _reads_as_name(sense: Sense, lemma: str, others: Sequence[Sense]) -> bool:
    # Capitals count only beside small letters, since German gives one to every noun.
    is_capitalised = lemma[:1].isupper() and any(other[:1].islower() for other in sense.lemmas)
    return is_capitalised or fold(lemma) in _NAMES_OF_GOD or any(other.is_name for other in others)


def _editor_signs(sense: Sense, lemma: str, word: str) -> float:
    """Editors gave their Arabic words vowel marks and roots; machine additions have neither."""
    if lemma.isascii():
        return 0
    has_marks = len(without_vowel_marks(lemma)) < len(lemma)
    has_root = any(_grows_from(word, fold(root)) for root in sense.roots)
    return 1.0 * has_marks + 2.0 * has_root


def _grows_from(word: str, root: str) -> bool:
    letters = iter(word)
    return all(letter in letters for letter in dict.fromkeys(root.translate(_WEAK_LETTERS)))


def _translation_support(sense: Sense, others: Sequence[Sense]) -> float:
    """A lemma that translates the same English words elsewhere too is the usual one."""
    if not others:
        return 0
    english, first = set(sense.english), sense.english[:1]
    agreeing = sum(
        1.0 if first and first[0] in other.english else 0.5
        for other in others
        if not english.isdisjoint(other.english)
    )
    return 0.3 + min(math.log1p(agreeing), 1) * (0.5 + 0.5 * agreeing / len(others))

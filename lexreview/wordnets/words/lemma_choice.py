"""Which of a synset's lemmas best stands for its concept.

The first will not do: many wordnets list lemmas by alphabet, mix machine translations in with
an editor's words, and put names beside common nouns.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from lexreview.wordnets.words.folding import fold, without_vowel_marks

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
        self._word = cache(_word)
        # The keys of the synsets in which a word occurs, alone or inside a phrase.
        self._uses: dict[str, set[str]] = defaultdict(set)
        self._english_uses: dict[str, set[str]] = defaultdict(set)
        self._names: set[str] = set()
        for sense in senses:
            for word in map(self._word, sense.lemmas):
                for part in (word, *map(self._word, word.split())):
                    self._uses[part].add(sense.key)
            if sense.is_name:
                self._names.update(sense.lemmas)
            for english in sense.english:
                for part in (english, *english.split()):
                    self._english_uses[part].add(sense.key)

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
        word, english = self._word(lemma), next(iter(sense.english), "")
        return (
            _editor_signs(sense, lemma, word)
            + self._translation_support(word, english)
            - 4 * (not sense.is_name and self._reads_as_name(sense, lemma))
            - 0.6 * abs(word.count(" ") - english.count(" "))
            - 5 * ("\ufffd" in lemma or len(word) < 2)
        )

    def _translation_support(self, word: str, english: str) -> float:
        """The usual translation goes with the English word elsewhere too, and with little else."""
        uses = self._uses[word]
        elsewhere = len(uses) - 1
        if not elsewhere:
            return 0
        together = max(len(uses & self._english_uses.get(english, set())) - 1, 0)
        return 0.2 + min(math.log1p(together), 2.5) * (0.5 + 0.5 * together / elsewhere)

    def _reads_as_name(self, sense: Sense, lemma: str) -> bool:
        # Capitals count only beside small letters, since German gives one to every noun.
        is_capitalised = lemma[:1].isupper() and any(other[:1].islower() for other in sense.lemmas)
        return is_capitalised or fold(lemma) in _NAMES_OF_GOD or lemma in self._names


def _word(lemma: str) -> str:
    word = fold(lemma)
    return word[2:] if word.startswith("ال") and len(word) > 3 else word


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

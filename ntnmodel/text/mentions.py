"""Where one synset's gloss or lemma holds another synset's lemma. No torch here.

No word list or grammar is built in. Each mention has a few cues, such as the word before it or its
place in a compound, and the known relations show how often each cue marks each relation.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, count, pairwise

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.arrays.matrices import Sparse
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import OTHER_POS, PARENT, ConceptIndex
from ntnmodel.text import words

_MAX_GLOSS_TOKENS = 32
_MAX_LEMMAS = 6
_MIN_PART = 4
_PHRASE_TOKENS = 4
_PHRASE_SIGNS = 16
"""The longest lemma sought where each sign is a token."""
_OPENING_TOKENS = 4
_TRIGRAM_HASHES = 262_139
_LEAST_CHANCE = 0.005
_ENDINGS = [(1, ""), (2, ""), (3, "y"), (3, ""), (3, "e"), (1, "o"), (1, "a"), (1, "e")]
"""(letters to drop, letters to add): an inflected form is tried with each until it is a lemma."""
_PROCLITICS = ("وال", "بال", "ال", "و", "ب", "ل")

Tokens = list[str]
Mention = tuple[int, str, str, str]
"""A word's number, and three cues."""


class Dictionary:
    """The lemmas of one language, folded, with their numbers."""

    def __init__(self, language: str, numbers: Iterator[int]) -> None:
        self.language = language
        self.numbers: dict[str, int] = {}
        self._next = numbers
        self._openers: set[str] = set()
        self.forms = cache(self._forms)

    def add(self, lemma: Sequence[str]) -> int:
        key = " ".join(lemma)
        if key not in self.numbers:
            self.numbers[key] = next(self._next)
            self._openers.update(" ".join(lemma[:end]) for end in range(1, len(lemma)))
        return self.numbers[key]

    def _forms(self, text: str) -> tuple[int, ...]:
        """The word as written, and the first lemma that it could be an inflection of."""
        if words.ends_unspaced(text):  # A sign less is another word.
            return (self.numbers[text],) if text in self.numbers else ()
        stems = [text[:-drop] + add for drop, add in _ENDINGS if len(text) - drop >= 3]
        stems += [text.removeprefix(clitic) for clitic in _PROCLITICS if text.startswith(clitic)]
        stem = next((self.numbers[stem] for stem in stems if stem in self.numbers), None)
        return tuple(number for number in (self.numbers.get(text), stem) if number is not None)

    def phrases(self, tokens: Sequence[str]) -> Iterator[tuple[int, int, int]]:
        """(start, end, word) for each lemma in `tokens`; at one start, the longest first."""
        for start, text in enumerate(tokens):
            if text in self._openers:
                found, longer = [], text
                longest = _PHRASE_SIGNS if words.ends_unspaced(text) else _PHRASE_TOKENS
                for end in range(start + 1, min(start + longest, len(tokens))):
                    longer = f"{longer} {tokens[end]}"
                    found += [(start, end + 1, word) for word in self.forms(longer)]
                    if longer not in self._openers:
                        break
                yield from reversed(found)
            for word in self.forms(text):
                yield start, start + 1, word

    def in_gloss(self, tokens: Tokens) -> Iterator[Mention]:
        opening = tokens.index(")") + 1 if tokens[:1] == ["("] and ")" in tokens else 0
        padded, covered = ["^", *tokens, "$"], 0
        for start, end, word in self.phrases(tokens):
            place = _PLACES[min(max(start - opening, -1), 12) + 1][end <= covered][end > start + 1]
            covered = max(covered, end)
            yield word, padded[start], padded[end + 1], place

    def in_lemma(self, tokens: Tokens) -> Iterator[tuple[int, str]]:
        """Each word in a lemma, and its place."""
        for start, end, word in self.phrases(tokens):
            same = word == self.numbers[" ".join(tokens)]
            yield word, _PARTS[start > 0][end < len(tokens)] if not same else "same"
        if len(tokens) == 1:
            text = tokens[0]
            cuts = range(2, min(len(text), 40) - _MIN_PART + 1)
            ends = [self.numbers[text[cut:]] for cut in cuts if text[cut:] in self.numbers]
            starts = [self.numbers[text[:-cut]] for cut in cuts if text[:-cut] in self.numbers]
            yield from ((word, "suffix") for word in ends[:2])
            yield from ((word, "prefix") for word in starts[:1])


_PLACES = [
    [[f"{place} {inside} {phrase}" for phrase in (0, 1)] for inside in (0, 1)]
    for place in range(14)
]
_PARTS = [["stem", "first"], ["last", "middle"]]
_Texts = tuple[Dictionary, list[Tokens], Tokens]


class Mentions:
    """The table of all mentions, and each synset's lemmas and tokens as sparse rows."""

    def __init__(self, index: ConceptIndex) -> None:
        numbers = count()
        dictionaries = [Dictionary(language, numbers) for language in index.languages]
        spoken = [dictionaries[language] for language in index.language.tolist()]
        lemmas = [[words.tokens(lemma) for lemma in synset.lemmas] for synset in index.synsets]
        senses = [
            [dictionary.add(lemma) for lemma in own]
            for dictionary, own in zip(spoken, lemmas, strict=True)
        ]
        self.senses = _rows(senses, next(numbers) + 1)
        """Synset rows by words. The value is the lemma's place in the synset, from 1."""
        glosses = [words.tokens(words.gloss_text(s))[:_MAX_GLOSS_TOKENS] for s in index.synsets]
        self._tabulate(index, zip(spoken, lemmas, glosses, strict=True))
        self.trigrams = _trigram_rows(lemmas)
        self.tokens = _token_rows(index, lemmas, glosses)
        """Synset rows by the tokens of their lemmas, roots and glosses."""

    def _tabulate(self, index: ConceptIndex, texts: Iterable[_Texts]) -> None:
        cue: dict[str, int] = defaultdict(count().__next__)
        table = array("i")
        for row, (dictionary, lemmas, gloss) in enumerate(texts):
            for word, before, after, place in dictionary.in_gloss(gloss):
                table.extend((row, word, 1, cue[before], cue[after], cue[place]))
            for lemma in lemmas[:_MAX_LEMMAS]:
                for word, place in dictionary.in_lemma(lemma):
                    # Which end a language has its heads at is learned.
                    number = cue[f"{dictionary.language} {place}"]
                    table.extend((row, word, 0, number, number, number))
        self.row, self.word, in_gloss, befores, afters, places = (
            np.array(table, np.int32).reshape(-1, 6).T.copy()
        )
        self.in_gloss = in_gloss == 1
        is_own = matrices.lookup(self.senses, self.row, self.word) > 0
        pos, kinds = index.pos[self.row], OTHER_POS + 1
        self._cues = {
            "place": (places * kinds + pos) * 2 + is_own,
            "word before": befores * kinds + pos,
            "word after": afters * kinds + pos,
            "word itself": self.word * 2 + in_gloss,
        }

    def tables(self, graph: ConceptGraph) -> dict[str, Sparse]:
        """Per family, synset rows by words: the chance that a mention names the other end."""
        tables = {"senses": self.senses, "tokens": self.tokens, "trigrams": self.trigrams}
        node_words, nodes = graph.by_node(self.senses), graph.node[self.row]
        for family, related in enumerate(graph.related):
            # A synset with no parent has lost it, but most rightly lack any other relation.
            counted = (matrices.degrees(related) > 0)[nodes] | (family != PARENT)
            forward = self._chances(related @ node_words, nodes, counted)
            backward = self._chances(matrices.flip(related) @ node_words, nodes, counted | True)
            tables[f"gloss {family}"] = self._table(forward * self.in_gloss)
            tables[f"lemma {family}"] = self._table(forward * ~self.in_gloss)
            tables[f"backward {family}"] = self._table(backward)
        return tables

    def _chances(self, related_words: Sparse, nodes: np.ndarray, counted: np.ndarray) -> np.ndarray:
        """A product of one factor per cue, each fitted to what earlier ones left, and shrunk."""
        possible = np.flatnonzero((matrices.degrees(related_words) > 0)[nodes])
        hits = possible[matrices.lookup(related_words, nodes[possible], self.word[possible]) > 0]
        expected = np.full(len(nodes), len(hits) / max(counted.sum(), 1))
        for cue in self._cues.values():
            total = np.bincount(cue, expected * counted)
            found = np.bincount(cue[hits], minlength=len(total))
            expected *= ((found + 1) / (total + 1))[cue]
        return expected

    def _table(self, chances: np.ndarray) -> Sparse:
        kept = np.flatnonzero(chances > _LEAST_CHANCE)
        table = matrices.from_pairs(
            self.row[kept], self.word[kept], self.senses.shape, chances[kept]
        )
        return -(-table).expm1()


def _rows(lists: list[list[int]], width: int) -> Sparse:
    """Each list's numbers, with the first place that each has in it."""
    places = [
        {number: place for place, number in reversed(list(enumerate(each, 1)))} for each in lists
    ]
    rows = np.repeat(np.arange(len(lists)), [len(each) for each in places])
    columns = np.fromiter(chain.from_iterable(places), int)
    values = np.fromiter(chain.from_iterable(map(dict.values, places)), int)
    return matrices.from_pairs(rows, columns, (len(lists), width), values)


def _token_rows(index: ConceptIndex, lemmas: list[list[Tokens]], glosses: list[Tokens]) -> Sparse:
    """Only tokens that two synsets share can tell anything."""
    numbers = count()
    vocabularies = [defaultdict[str, int](numbers.__next__) for _ in index.languages]
    columns, sizes = array("i"), []
    for row, language in enumerate(index.language.tolist()):
        roots = (f"√{root}" for root in index.synsets[row].roots)
        # A bag forgets order, but how a gloss opens says what kind of thing it defines.
        opening = map(" ".join, pairwise(["^", *glosses[row][:_OPENING_TOKENS]]))
        own = [*chain(*lemmas[row], roots, glosses[row], opening)]
        columns.extend(map(vocabularies[language].__getitem__, own))
        sizes.append(len(own))
    rows = np.repeat(np.arange(len(sizes)), sizes)
    tokens = matrices.from_pairs(rows, np.array(columns), (len(sizes), next(numbers) + 1))
    return tokens[:, np.flatnonzero(tokens.sum(axis=0) >= 2)]


def _trigram_rows(lemmas: list[list[Tokens]]) -> Sparse:
    """Synset rows by the hashed letter trigrams of their first lemmas, alike in all languages."""
    texts = [f" {' '.join(chain(*own[:4]))} " for own in lemmas]
    letters = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), "<u4").astype(int)
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    hashes = (letters[:-2] * 66_049 + letters[1:-1] * 257 + letters[2:]) % _TRIGRAM_HASHES
    inside = letters[1:-1] != ord(" ")
    return matrices.from_pairs(rows[1:-1][inside], hashes[inside], (len(texts), _TRIGRAM_HASHES))

"""The vectors that the papers' NTN starts from in a run: one for each synset."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from ntnmodel.concepts.index import ConceptIndex, linked_pairs
from ntnmodel.papers.translation import Pair, fit_translation, pairs_of_linked, read_dictionary
from ntnmodel.papers.wordvectors import WordVectors, resized
from ntnmodel.records import ModelError, Report
from ntnmodel.settings import Settings, files_by_language


class SharedSpace:
    """Every language is mapped into that of the reference, unless each wordnet trains alone."""

    def __init__(
        self, index: ConceptIndex, settings: Settings, cache: Path, report: Report
    ) -> None:
        self.index, self.settings, self.cache, self.report = index, settings, cache, report
        self.notes: list[str] = []
        self.vectors = np.zeros((len(index.synsets), settings.dimension), np.float32)
        if settings.entities == "random":
            return
        if settings.triples == "mono":
            self._keep_apart()
        else:
            self._map_together()

    def _keep_apart(self) -> None:
        for language in np.unique(self.index.language[self.index.is_reviewed]):
            vectors = self._words(language).of_entities(self._lemmas(language))
            self.vectors[self.index.language == language] = resized(
                vectors, self.settings.dimension
            )

    def _map_together(self) -> None:
        home = self.index.language[0]
        target = self._words(home)
        together = np.empty((len(self.vectors), target.table.shape[1]), np.float32)
        for language in range(len(self.index.languages)):
            words = target if language == home else self._words(language)
            vectors = words.of_entities(self._lemmas(language))
            if language != home:
                vectors = vectors @ self._translation(language, words, target)
            together[self.index.language == language] = vectors
        self.vectors = resized(together, self.settings.dimension)

    def _lemmas(self, language: int) -> list[Sequence[str]]:
        rows = np.flatnonzero(self.index.language == language)
        return [self.index.synsets[row].lemmas for row in rows.tolist()]

    def _words(self, language: int) -> WordVectors:
        name, synsets = self.index.languages[language], self._lemmas(language)
        lemmas = [lemma for synset in synsets for lemma in synset] + self._listed(language)
        self.report(0)
        if path := files_by_language(self.settings.vectors).get(name.lower()):
            words = WordVectors.from_file(path, lemmas)
            found = words.coverage(synsets)
            self.notes.append(
                f"{name}: {path.name} has {found.words:.0%} of the words, which gives "
                f"{found.entities:.0%} of the synsets a vector."
            )
            return words
        self.notes.append(f"{name}: no vector file is named, so the encoder made the word vectors.")
        return WordVectors.from_encoder(lemmas, self.settings, self.cache, self.report)

    def _listed(self, language: int) -> list[str]:
        """The dictionaries' words in this language, which the wordnets may lack."""
        if language == self.index.language[0]:
            return [word for pairs in self._dictionaries.values() for _, word in pairs]
        return [word for word, _ in self._dictionaries.get(language, ())]

    @cached_property
    def _dictionaries(self) -> dict[int, list[Pair]]:
        files = files_by_language(self.settings.dictionaries)
        return {
            language: self._own_word_first(read_dictionary(files[name.lower()]), language)
            for language, name in enumerate(self.index.languages)
            if name.lower() in files
        }

    def _own_word_first(self, pairs: list[Pair], language: int) -> list[Pair]:
        """Dictionaries are published in both directions. The wordnets' lemmas tell which."""
        own, home = (
            {lemma for lemmas in self._lemmas(each) for lemma in lemmas}
            for each in (language, self.index.language[0])
        )

        def known(listed: list[Pair]) -> int:
            return sum((word in own) + (translation in home) for word, translation in listed)

        return max(pairs, [(second, first) for first, second in pairs], key=known)

    def _linked_words(self, language: int) -> list[Pair]:
        index = self.index
        rows, partners = linked_pairs(index.alone)
        own = (index.language[rows] == language) & (index.language[partners] == index.language[0])
        return pairs_of_linked(
            (index.synsets[row].lemmas, index.synsets[partner].lemmas)
            for row, partner in zip(rows[own].tolist(), partners[own].tolist(), strict=True)
        )

    def _translation(self, language: int, source: WordVectors, target: WordVectors) -> np.ndarray:
        name, home = (self.index.languages[at] for at in (language, self.index.language[0]))
        listed = self._dictionaries.get(language)
        pairs = self._linked_words(language) if listed is None else listed
        try:
            found = fit_translation(
                source, target, pairs, self.settings.mapping, self.settings.seed
            )
        except ModelError as error:
            raise ModelError(
                f"{name} cannot be mapped to {home}: {error}. Name a dictionary from {name} to "
                f"{home}, or set triples to mono."
            ) from error
        self.notes.append(
            f"{name} is mapped to {home} on {found.pairs:,} pairs. On held-out words, P@1 is "
            f"{found.precision_at_1:.0%} and P@5 is {found.precision_at_5:.0%}."
        )
        return found.matrix

"""The tables of Klein, Ponzetto and Glavaš (2017), with the ILI in BabelNet's place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch

from benchmarks.spacy_vectors import vector_file
from benchmarks.tables import Table, spread
from benchmarks.wn11_files import TYPES, name_of, read_wn11, starter_wordnets, synsets_of_entities
from ntnmodel.classification import Labelled, Thresholds, figures, shuffling_test
from ntnmodel.papers import triples
from ntnmodel.papers.margin import MarginNTN
from ntnmodel.papers.translation import MAPPINGS, Translation, fit_translation, pairs_of_linked
from ntnmodel.papers.wordvectors import WordVectors, resized
from ntnmodel.relations.types import Edge
from ntnmodel.settings import Settings, with_preset

LANGUAGES = "en", "de", "it"
PAPER_SIZES = {
    "en": "38,696 / 112,581 / 2,609 / 10,544",
    "de": "33,353 / 91,711 / 2,295 / 9,213",
    "it": "33,397 / 91,933 / 2,295 / 9,236",
}
PAPER_TRANSLATION = {"de": "36 / 53", "it": "40 / 58"}
LBFGS_EPOCHS = 6


class Variant(NamedTuple):
    name: str
    trained_on: Sequence[str]
    asked_in: str
    paper: str
    """Accuracy / precision / recall / F1. The copy of the paper at hand has lost some of them."""
    changes: dict[str, Any] = {}


VARIANTS = [
    Variant("Mono-EN", ["en"], "en", "85.8 / ? / 84.1 / ?", {"triples": "mono"}),
    Variant("Mono-DE", ["de"], "de", "83.4 / ? / 81.3 / ?", {"triples": "mono"}),
    Variant("Mono-IT", ["it"], "it", "? / ? / 83.4 / ?", {"triples": "mono"}),
    Variant("ML-NTN", LANGUAGES, "en", "84.6 / 86.0 / 82.7 / 84.3", {"triples": "multi"}),
    Variant("CL-NTN", LANGUAGES, "en", "87.9 / 87.9 / 87.8 / 87.9"),
    Variant("Mono-EN, L-BFGS", ["en"], "en", "", {"optimiser": "lbfgs", "epochs": LBFGS_EPOCHS}),
]


class TranslatedWN11:
    """Concepts are WN11's entities. Each language has an entity for those that it can name."""

    def __init__(self) -> None:
        self.data = read_wn11()
        self.concepts = {name: number for number, name in enumerate(self.data.entities)}
        self.train = self.numbered(self.data.train)
        self.by_ili = {
            language: {synset.ili: synset.lemmas for synset in starter_wordnets()[language].synsets}
            for language in LANGUAGES
        }
        self.lemmas, self.entities, self.words = {}, {}, {}
        for language in LANGUAGES:
            lemmas = [self._lemmas(entity, language) for entity in self.concepts]
            named, first = np.array([bool(each) for each in lemmas]), sum(self.sizes)
            self.entities[language] = np.where(named, first + named.cumsum() - 1, triples.ABSENT)
            self.lemmas[language] = [each for each in lemmas if each]
            wanted = (*self.lemmas[language], *self.by_ili[language].values())
            self.words[language] = WordVectors.from_file(
                vector_file(language), (lemma for each in wanted for lemma in each)
            )
        self.vectors = {key: self.words[key].of_entities(self.lemmas[key]) for key in LANGUAGES}

    @property
    def sizes(self) -> list[int]:
        return [len(lemmas) for lemmas in self.lemmas.values()]

    def _lemmas(self, entity: str, language: str) -> list[str]:
        if language == "en":
            return [name_of(entity)]
        synset = synsets_of_entities().get(entity)
        return self.by_ili[language].get(synset.ili, []) if synset else []

    def numbered(self, edges: Sequence[Edge]) -> np.ndarray:
        relations = list(TYPES.values())
        rows = [(self.concepts[h], relations.index(r), self.concepts[t]) for h, r, t in edges]
        return np.array(rows)

    def rows_for(self, labelled: Labelled, language: str) -> Labelled:
        """Each true row that a language has, and its false twin, whose tail is drawn anew if the
        language lacks it. WN11 lists the two one after the other."""
        names = np.array(self.data.entities)[self.entities[language] != triples.ABSENT].tolist()
        has, dice, rows = set(names), np.random.default_rng(0), []
        for true, false in zip(labelled.triples[::2], labelled.triples[1::2], strict=True):
            if has.issuperset(true[::2]):
                tail = false[2] if false[2] in has else names[dice.integers(len(names))]
                rows += [true, (*false[:2], tail)]
        return Labelled(rows, [True, False] * (len(rows) // 2))

    def translation(self, language: str, mapping: str, seed: int) -> Translation:
        own, english = self.by_ili[language], self.by_ili["en"]
        pairs = pairs_of_linked((own[ili], english[ili]) for ili in own.keys() & english.keys())
        return fit_translation(self.words[language], self.words["en"], pairs, mapping, seed)

    def training_set(self, languages: Sequence[str], kind: str) -> np.ndarray:
        build = triples.cross_lingual if kind == "cross" else triples.multilingual
        return build(self.train, [self.entities[language] for language in languages])


class Experiment:
    """One seed. Every variant has the entities of all three languages, and trains on some."""

    def __init__(self, wn11: TranslatedWN11, seed: int) -> None:
        self.wn11, self.settings = wn11, with_preset(Settings(seed=seed), "klein")
        self.translations = {
            (language, mapping): wn11.translation(language, mapping, seed)
            for language in LANGUAGES[1:]
            for mapping in MAPPINGS
        }

    def train(self, variant: Variant) -> MarginNTN:
        wn11, settings = self.wn11, replace(self.settings, **variant.changes)
        mapped = [
            wn11.vectors[language] @ self.translations[language, settings.mapping].matrix
            for language in LANGUAGES[1:]
        ]
        vectors = resized(np.vstack([wn11.vectors["en"], *mapped]), settings.dimension)
        torch.manual_seed(settings.seed)
        model = MarginNTN(vectors, wn11.sizes, len(TYPES), settings)
        model.fit(wn11.training_set(variant.trained_on, settings.triples), settings.epochs)
        return model

    def answers(self, model: MarginNTN, rows_of: str, asked_in: str) -> tuple[np.ndarray, ...]:
        """The model's answers on one language's test rows, and the truth."""
        wn11 = self.wn11
        dev, test = (wn11.rows_for(part, rows_of) for part in (wn11.data.dev, wn11.data.test))
        dev_scores, scores = (
            model.score(triples.monolingual(wn11.numbered(part.triples), wn11.entities[asked_in]))
            for part in (dev, test)
        )
        return Thresholds(dev, dev_scores).decide(test.triples, scores), np.array(test.truth)


def sizes_table(wn11: TranslatedWN11) -> Table:
    columns = ["Language", "Entities", "Train", "Dev", "Test", "With a vector", "The paper's"]
    table = Table("Klein, Table 1: WN11 and its translations, in true triples", columns)
    for language, size in zip(LANGUAGES, wn11.sizes, strict=True):
        parts = (wn11.rows_for(part, language) for part in (wn11.data.dev, wn11.data.test))
        covered = wn11.words[language].coverage(wn11.lemmas[language]).entities
        train = len(wn11.training_set([language], "mono"))
        counts = size, train, *(sum(part.truth) for part in parts)
        table.add(language, *counts, f"{covered:.0%}", PAPER_SIZES[language])
    for kind, paper in (("multi", "296,000"), ("cross", "846,000")):
        size = len(wn11.training_set(LANGUAGES, kind))
        table.add(f"all, {kind}", sum(wn11.sizes), size, "", "", "", paper)
    return table


def translation_table(experiments: Sequence[Experiment]) -> Table:
    columns = ["Mapping", "Pairs", "P@1", "P@5", "The paper's, on 1,000 pairs"]
    table = Table("Klein, Table 2: translating word vectors", columns)
    for language, mapping in experiments[0].translations:
        _, pairs, *shares = zip(
            *(e.translations[language, mapping] for e in experiments), strict=True
        )
        paper = PAPER_TRANSLATION[language] if mapping == "least_squares" else ""
        table.add(
            f"{language} to en, {mapping}", round(np.mean(pairs)), *map(spread, shares), paper
        )
    return table


def results_table(experiments: Sequence[Experiment]) -> Table:
    """`p` is the largest over the seeds, against Mono-EN on the same rows in English."""
    results = defaultdict(list)
    for experiment in experiments:
        english = experiment.train(VARIANTS[0])
        for variant in VARIANTS:
            model = english if variant is VARIANTS[0] else experiment.train(variant)
            answers, truth = experiment.answers(model, variant.asked_in, variant.asked_in)
            baseline, _ = experiment.answers(english, variant.asked_in, "en")
            in_english = figures(*experiment.answers(model, "en", "en")).accuracy
            chance = shuffling_test(answers, baseline, truth)
            results[variant.name].append((*figures(answers, truth), in_english, chance))
    columns = ["Model", "Accuracy", "Precision", "Recall", "F1", "On English rows", "p"]
    table = Table("Klein, Table 3: link prediction", [*columns, "The paper's"])
    for variant in VARIANTS:
        *shares, chances = zip(*results[variant.name], strict=True)
        largest = "" if variant is VARIANTS[0] else f"{max(chances):.4f}"
        table.add(variant.name, *map(spread, shares), largest, variant.paper)
    return table


def klein_tables(seeds: range) -> Iterator[Table]:
    wn11 = TranslatedWN11()
    yield sizes_table(wn11)
    experiments = [Experiment(wn11, seed) for seed in seeds]
    yield translation_table(experiments)
    yield results_table(experiments)

"""The tables of Batita, Ayadi and Zrigui (2019), on the synsets of OMW's Arabic WordNet."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.shared_files import cache_folder
from benchmarks.tables import Table, spread
from benchmarks.wn11_files import starter_wordnets
from ntnmodel.classification import Labelled, Thresholds, figures
from ntnmodel.classifier import TripleClassifier
from ntnmodel.papers import triples
from ntnmodel.papers.margin import MarginNTN
from ntnmodel.papers.wordvectors import WordVectors, resized
from ntnmodel.records import Synset
from ntnmodel.relations.types import INVERSE, Edge, canonical
from ntnmodel.settings import Settings, with_preset

FOLDS = 10
PRESET = with_preset(Settings(), "batita")
RELATIONS = sorted({*triples.MERGED, *(INVERSE[kind] for kind in triples.MERGED)})
PAPER_BY_RELATION = {"is a": "71.8 / 29.3", "instance": "45.7 / 32.7", "similar": "32.5 / 13.7"}
PAPER_SIZES = 28_272, 2_570, 10_280


class Split(NamedTuple):
    train: list[Edge]
    validation: Labelled
    test: Labelled


Model = Callable[[Split, int], np.ndarray]
"""Its answers on a split's test rows, under a seed."""


class ArabicWordNet:
    """Its relations are English's between the concepts that it has. Synsets go by their ILI."""

    def __init__(self) -> None:
        wordnets = starter_wordnets()
        arabic, self.english = ({s.ili: s for s in wordnets[key].synsets} for key in ("ar", "en"))
        ili = {synset.id: synset.ili for synset in wordnets["en"].synsets}
        known = [
            (ili[source], kind, ili[target]) for source, kind, target in wordnets["en"].relations
        ]
        known = [edge for edge in known if edge[0] in arabic and edge[2] in arabic]
        self.unfiltered = triples.merged(known)
        self.triples = _filtered(self.unfiltered, known, list(arabic))
        self.entities = sorted({end for triple in self.triples for end in triple[::2]})
        self.synsets = [arabic[key] for key in self.entities]
        self._true = {canonical(*edge) for edge in known}

    def splits(self, seed: int) -> Iterator[Split]:
        """One fold to test on, the next to set thresholds on, and eight to train on."""
        folds, dice = triples.fold_numbers(self.triples, FOLDS, seed), np.random.default_rng(seed)
        parts = [[self.triples[at] for at in np.flatnonzero(folds == n)] for n in range(FOLDS)]
        labelled = [self._with_false_ones(part, dice) for part in parts]
        for fold in range(FOLDS):
            after = (fold + 1) % FOLDS
            train = [
                each for n, part in enumerate(parts) if n not in (fold, after) for each in part
            ]
            yield Split([*train, *map(_turned, train)], labelled[after], labelled[fold])

    def _with_false_ones(self, true: list[Edge], dice: np.random.Generator) -> Labelled:
        """Either end is replaced: half of the triples are turned round, and all get a new tail."""
        rows = []
        for triple in true:
            head, kind, tail = asked = _turned(triple) if dice.random() < 0.5 else triple
            while tail == head or canonical(head, kind, tail) in self._true:
                tail = self.entities[dice.integers(len(self.entities))]
            rows += [asked, (head, kind, tail)]
        return Labelled(rows, [True, False] * len(true))

    def numbered(self, edges: Sequence[Edge]) -> np.ndarray:
        number = {key: at for at, key in enumerate(self.entities)}
        return np.array([(number[h], RELATIONS.index(r), number[t]) for h, r, t in edges])

    def as_entities(self, with_english: bool) -> list[Synset]:
        own = [Synset(s.ili, s.pos, s.lemmas, roots=s.roots) for s in self.synsets]
        if not with_english:
            return own
        return [
            replace(s, lemmas=[*linked.lemmas[:3], *s.lemmas], definition=linked.definitions[0])
            for s in own
            if (linked := self.english[s.id])
        ]


def _turned(triple: Edge) -> Edge:
    return triple[2], INVERSE[triple[1]], triple[0]


def _filtered(merged: list[Edge], known: list[Edge], synsets: list[str]) -> list[Edge]:
    number = {key: at for at, key in enumerate(synsets)}
    rows, links = (
        np.array([(number[h], 0, number[t]) for h, _, t in each]) for each in (merged, known)
    )
    kept = triples.well_connected(rows, links[:, 0], links[:, 2], PRESET.min_relations)
    return [merged[at] for at in np.flatnonzero(kept)]


def paper_model(arabic: ArabicWordNet, vectors: np.ndarray, split: Split, seed: int) -> np.ndarray:
    torch.manual_seed(seed)
    model = MarginNTN(vectors, [len(vectors)], len(RELATIONS), PRESET)
    model.fit(arabic.numbered(split.train), PRESET.epochs)
    validation, test = (model.score(arabic.numbered(part.triples)) for part in split[1:])
    return Thresholds(split.validation, validation).decide(split.test.triples, test)


def default_model(entities: list[Synset], split: Split, seed: int) -> np.ndarray:
    model = TripleClassifier(
        entities,
        split.train,
        Settings(seed=seed),
        cache=cache_folder(),
        development=split.validation,
    )
    return model.chances(split.test.triples) >= 0.5


def models(arabic: ArabicWordNet, vector_file: Path | None) -> dict[str, tuple[Model, str]]:
    """By name, each with the paper's accuracy."""
    lemmas = [synset.lemmas for synset in arabic.synsets]
    flat = [lemma for each in lemmas for lemma in each]
    if vector_file:
        words = WordVectors.from_file(vector_file, flat)
    else:
        words = WordVectors.from_encoder(flat, PRESET, cache_folder())
    print(f"\nArabic word vectors from {vector_file or 'the encoder'}: {words.coverage(lemmas)}")
    vectors = words.of_entities(lemmas)
    ntn, full = partial(partial, paper_model, arabic), partial(partial, default_model)
    return {
        "NTN, random, d=100": (ntn(np.zeros((len(lemmas), 100))), "52"),
        "NTN, pre-trained, d=100": (ntn(resized(vectors, 100)), "71"),
        "NTN, pre-trained, d=300": (ntn(resized(vectors, 300)), "68"),
        "Default model, Arabic lemmas": (full(arabic.as_entities(False)), ""),
        "Default model, with English lemmas and glosses": (full(arabic.as_entities(True)), ""),
    }


class Outcome(NamedTuple):
    """Every row of every fold, under one seed."""

    answers: np.ndarray
    truth: np.ndarray
    relations: np.ndarray

    def figures_of(self, relation: str) -> tuple[float, float]:
        own = self.relations == relation
        return figures(self.answers[own], self.truth[own])[1:3]


def cross_validate(model: Model, splits: Sequence[Split], seed: int) -> Outcome:
    asked = [canonical(*triple)[1] for split in splits for triple in split.test.triples]
    return Outcome(
        np.concatenate([model(split, seed) for split in splits]),
        np.concatenate([split.test.truth for split in splits]),
        np.array([triples.MERGED[kind] for kind in asked]),
    )


def sizes_table(arabic: ArabicWordNet, split: Split) -> Table:
    names = list(triples.MERGED.values())
    table = Table("Batita, Table 1: true triples", ["", *names, "Train", "Validation", "Test"])
    before, after = (
        [Counter(kind for _, kind, _ in each)[kind] for kind in triples.MERGED]
        for each in (arabic.unfiltered, arabic.triples)
    )
    table.add("Before the filter", *before)
    sizes = len(split.train) // 2, sum(split.validation.truth), sum(split.test.truth)
    table.add(f"After it, on {len(arabic.entities):,} synsets", *after, *sizes)
    table.add("The paper's, on words", "", "", "", *PAPER_SIZES)
    return table


def batita_tables(seeds: range, vector_file: Path | None) -> Iterator[Table]:
    arabic = ArabicWordNet()
    splits = {seed: list(arabic.splits(seed)) for seed in seeds}
    yield sizes_table(arabic, splits[seeds[0]][0])
    by_relation = Table("Batita, Table 2: precision / recall", ["Model", *PAPER_BY_RELATION])
    by_relation.add("The paper's", *PAPER_BY_RELATION.values())
    accuracies = Table("Batita, Table 3: accuracy", ["Model", "Accuracy", "The paper's"])
    for name, (model, paper) in models(arabic, vector_file).items():
        outcomes = [cross_validate(model, splits[seed], seed) for seed in seeds]
        per_seed = ([each.figures_of(key) for each in outcomes] for key in PAPER_BY_RELATION)
        by_relation.add(
            name, *(" / ".join(map(spread, zip(*each, strict=True))) for each in per_seed)
        )
        accuracies.add(name, spread([figures(*each[:2]).accuracy for each in outcomes]), paper)
    yield from (by_relation, accuracies)

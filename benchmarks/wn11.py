"""The full model, NTN and ranker, on WN11's whole test set: with names only, and with glosses."""

import argparse
import json
from dataclasses import replace

import numpy as np

from benchmarks.shared_files import cache_folder
from benchmarks.tables import SEEDS, Table, spread
from benchmarks.wn11_files import name_of, read_wn11, synsets_of_entities
from ntnmodel.classification import Figures, figures
from ntnmodel.classifier import TripleClassifier
from ntnmodel.records import Synset
from ntnmodel.settings import Settings

PUBLISHED = {"NTN (Socher et al., 2013)": 86.2, "KG-BERT": 93.5, "KG-LLaMA2-13B": 96.6}
FOR_NAMES = Settings(encoder="sentence-transformers/all-MiniLM-L12-v2", encoder_layers=12)
"""An English encoder knows more rare names. Glosses make do with the default."""


def entities(with_glosses: bool) -> list[Synset]:
    """Only words come from WordNet: no relation, part of speech or lexicographer file."""
    synsets = synsets_of_entities() if with_glosses else {}
    return [
        Synset(key, "n", synsets[key].lemmas, definition=synsets[key].definitions[0])
        if key in synsets
        else Synset(key, "n", [name_of(key)])
        for key in read_wn11().entities
    ]


def measure(with_glosses: bool, settings: Settings, on_dev: bool) -> Figures:
    data = read_wn11()
    development, asked = (None, data.dev) if on_dev else (data.dev, data.test)
    model = TripleClassifier(
        entities(with_glosses), data.train, settings, cache=cache_folder(), development=development
    )
    return figures(model.chances(asked.triples) >= 0.5, np.array(asked.truth))


def full_model(seeds: range, on_dev: bool = False) -> dict[str, float]:
    columns = ["Model", "Accuracy", "Precision", "Recall", "F1"]
    table = Table(f"The full model on WN11's {'dev' if on_dev else 'test'} set", columns)
    accuracies = {}
    for with_glosses, label in ((False, "names only"), (True, "with glosses")):
        key = "accuracy" if with_glosses else "accuracy_names"
        settings = Settings() if with_glosses else FOR_NAMES
        runs = [measure(with_glosses, replace(settings, seed=seed), on_dev) for seed in seeds]
        table.add(f"NTN and ranker, {label}", *map(spread, zip(*runs, strict=True)))
        accuracies[key] = round(float(np.mean([run.accuracy for run in runs])), 4)
    for name, accuracy in PUBLISHED.items():
        table.add(f"{name}, as published on the test set", accuracy)
    table.show()
    return accuracies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=SEEDS)
    parser.add_argument("--dev", action="store_true", help="score the development set, to tune")
    options = parser.parse_args()
    print(json.dumps(full_model(range(options.seeds), options.dev)))


if __name__ == "__main__":
    main()

"""A model's folder, and the tables that the cache keeps for it."""

import hashlib
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from ntnmodel.arrays import tensorfiles
from ntnmodel.arrays.matrices import Sparse
from ntnmodel.arrays.tensorfiles import Arrays, UnreadableError
from ntnmodel.concepts.index import ConceptIndex
from ntnmodel.network.crosslingual import CrossLingualNTN
from ntnmodel.papers.scorer import PaperNTN
from ntnmodel.ranking.calibration import Calibration
from ntnmodel.ranking.model import Model
from ntnmodel.ranking.ranker import Ranker
from ntnmodel.run.evaluation import HeldOutRecord
from ntnmodel.run.metrics import Case
from ntnmodel.settings import FILE_OPTIONS, PAPER_OPTIONS, Settings, files_by_language
from ntnmodel.text import encoder, words
from ntnmodel.text.corpus import Corpus

MODEL_FILE = "model.safetensors"
RECORD_FILE = "evaluation.safetensors"
_TABLES_FILE = "tables.safetensors"
_SPARSE_PARTS = "data", "indices", "indptr"
DESIGN = 4
"""Raise this when the features or the networks change, so that older weights are not reused."""
_NETWORKS = "ntn", "twins", "parents", "others"
_NOT_LEARNED = "floor", "rivals", "warm_start"


def fingerprint_of(index: ConceptIndex) -> str:
    """Changes with anything in the files that a model learns from, and not with verdicts."""
    digest = hashlib.blake2b(digest_size=16)
    for lexicon in index.lexicons:
        digest.update(f"{lexicon.id} {lexicon.wordnet.language}\n".encode())
    texts = [f"{s.id}\t{','.join([*s.lemmas, *s.roots])}\t{s.definition}" for s in index.synsets]
    digest.update("\n".join([*texts, *index.families]).encode())
    # A model's token vectors fit only the way in which its texts were split.
    if any(map(words.is_split_by_script, texts)):
        digest.update(b"split by script")
    for column in (index.hashes, index.pos, index.is_reviewed, *index.stated, *index.inherited):
        digest.update(column.tobytes())
    return digest.hexdigest()


def recipe(settings: Settings) -> dict[str, Any]:
    """The settings on which a model's weights depend."""
    unread = _NOT_LEARNED + (PAPER_OPTIONS if settings.entities == "text" else ())
    chosen = {name: value for name, value in asdict(settings).items() if name not in unread}
    for name in chosen.keys() & FILE_OPTIONS:
        chosen[name] += encoder.stamp(files_by_language(chosen[name]).values())
    return chosen | {"encoder": encoder.identity(settings.encoder)}


class SavedModel(NamedTuple):
    """A model as its file holds it."""

    arrays: Arrays
    facts: dict[str, Any]

    @classmethod
    def of(cls, model: Model, maps: Arrays, fingerprint: str, settings: Settings) -> "SavedModel":
        arrays = {f"maps.{name}": array for name, array in maps.items()}
        for part in _NETWORKS:
            module: nn.Module | None = getattr(model, part)
            for name, tensor in module.state_dict().items() if module else ():
                arrays[f"{part}.{name}"] = tensor.cpu().numpy().astype(np.float16)
        facts = {
            "design": DESIGN,
            "fingerprint": fingerprint,
            "recipe": recipe(settings),
            "calibration": asdict(model.calibration),
            "losses": model.losses,
            "notes": model.notes,
        }
        return cls(arrays, facts)

    @classmethod
    def read(cls, folder: Path) -> "SavedModel":
        return cls(*tensorfiles.read(folder / MODEL_FILE))

    def write(self, folder: Path) -> None:
        tensorfiles.write(folder / MODEL_FILE, self.arrays, self.facts)

    def mismatch(self, fingerprint: str, settings: Settings) -> str:
        """Why a run cannot start from this model; empty if it can."""
        if self.facts["design"] != DESIGN:
            return "the current model was made by another release"
        earlier = asdict(Settings()) | self.facts["recipe"]  # A recipe omits what was not read.
        if earlier["encoder"] == encoder.identity_by_name(settings.encoder):
            earlier["encoder"] = encoder.identity(settings.encoder)
        if changed := [key for key, value in recipe(settings).items() if earlier[key] != value]:
            return f"the settings changed ({', '.join(changed)})"
        return "the wordnets changed" if self.facts["fingerprint"] != fingerprint else ""

    def part(self, name: str) -> Arrays:
        prefix = f"{name}."
        return {
            key.removeprefix(prefix): array
            for key, array in self.arrays.items()
            if key.startswith(prefix)
        }

    def model(self, corpus: Corpus, settings: Settings) -> Model:
        model = Model(losses=self.facts["losses"], notes=self.facts["notes"])
        model.calibration = Calibration(**self.facts["calibration"])
        for name in _NETWORKS:
            if arrays := self.part(name):
                is_ntn = name == "ntn"
                module = _blank_ntn(corpus, settings) if is_ntn else Ranker(len(arrays["centre"]))
                module.load_state_dict({key: torch.tensor(array) for key, array in arrays.items()})
                setattr(model, name, module.eval())
        return model


def _blank_ntn(corpus: Corpus, settings: Settings) -> nn.Module:
    if settings.entities == "text":
        return CrossLingualNTN(corpus, settings)
    zeros = np.zeros((len(corpus.index.synsets), settings.dimension))
    return PaperNTN(corpus.index, settings, zeros)


def write_record(folder: Path, record: HeldOutRecord) -> None:
    tensorfiles.write(folder / RECORD_FILE, {}, vars(record))


def read_record(folder: Path) -> HeldOutRecord:
    _, facts = tensorfiles.read(folder / RECORD_FILE)
    return HeldOutRecord(
        {key: Case(*case) for key, case in facts["cases"].items()}, facts["offered"]
    )


def read_tables(cache: Path, key: str) -> dict[str, Sparse]:
    """The corpus's tables take long to make and follow from the files, so the latest are kept."""
    try:
        arrays, facts = tensorfiles.read(cache / _TABLES_FILE)
    except UnreadableError:
        return {}
    return {
        name: Sparse(tuple(arrays[f"{name}.{part}"] for part in _SPARSE_PARTS), tuple(shape))
        for name, shape in facts["shapes"].items()
        if facts["key"] == key
    }


def write_tables(cache: Path, key: str, tables: dict[str, Sparse]) -> None:
    parts = product(tables, _SPARSE_PARTS)
    arrays = {f"{name}.{part}": getattr(tables[name], part) for name, part in parts}
    shapes = {name: [int(size) for size in table.shape] for name, table in tables.items()}
    tensorfiles.write(cache / _TABLES_FILE, arrays, {"key": key, "shapes": shapes})


def tables_key(fingerprint: str, maps: Arrays) -> str:
    return f"{DESIGN} {fingerprint} {hashlib.blake2b(maps['languages'].tobytes()).hexdigest()}"

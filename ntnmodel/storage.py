"""A model's folder, and the tables that the cache keeps for it."""

import hashlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from ntnmodel import encoder, tensorfiles
from ntnmodel.calibration import Calibration
from ntnmodel.corpus import Corpus
from ntnmodel.crosslingual import CrossLingualNTN
from ntnmodel.evaluation import Record
from ntnmodel.matrices import Sparse
from ntnmodel.metrics import Case
from ntnmodel.model import Model
from ntnmodel.papers.scorer import PaperNTN
from ntnmodel.ranker import Ranker
from ntnmodel.settings import FILE_OPTIONS, PAPER_OPTIONS, Settings, files_by_language
from ntnmodel.tensorfiles import Arrays, UnreadableError

MODEL_FILE, RECORD_FILE = "model.safetensors", "evaluation.safetensors"
DESIGN = 4
"""Raise this when the features or the networks change, so that older weights are not reused."""
_RANKERS = "twins", "parents", "others"
_NOT_LEARNED = "floor", "rivals", "warm_start"


def recipe(settings: Settings) -> dict[str, Any]:
    """The settings on which a model's weights depend."""
    unread = _NOT_LEARNED + (PAPER_OPTIONS if settings.entities == "text" else ())
    chosen = {name: value for name, value in asdict(settings).items() if name not in unread}
    for name in chosen.keys() & FILE_OPTIONS:
        chosen[name] += encoder.stamp(files_by_language(chosen[name]).values())
    return chosen | {"encoder": encoder.identity(settings.encoder)}


class Saved:
    """A model as its file holds it."""

    def __init__(self, arrays: Arrays, facts: dict[str, Any]) -> None:
        self.arrays, self.facts = arrays, facts

    @classmethod
    def of(cls, model: Model, maps: Arrays, fingerprint: str, settings: Settings) -> "Saved":
        arrays = {f"maps.{name}": array for name, array in maps.items()}
        for part in ("ntn", *_RANKERS):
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
    def read(cls, folder: Path) -> "Saved":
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
        facts = self.facts
        model = Model(
            calibration=Calibration(**facts["calibration"]),
            losses=facts["losses"],
            notes=facts["notes"],
        )
        for name in ("ntn", *_RANKERS):
            if arrays := self.part(name):
                is_ntn = name == "ntn"
                module = _blank_ntn(corpus, settings) if is_ntn else Ranker(len(arrays["centre"]))
                module.load_state_dict({key: torch.tensor(array) for key, array in arrays.items()})
                setattr(model, name, module.eval())
        return model


def _blank_ntn(corpus: Corpus, settings: Settings) -> nn.Module:
    if settings.entities == "text":
        return CrossLingualNTN(corpus, settings)
    return PaperNTN(
        corpus.space, settings, np.zeros((len(corpus.space.synsets), settings.dimension))
    )


def write_record(folder: Path, record: Record) -> None:
    tensorfiles.write(folder / RECORD_FILE, {}, vars(record))


def read_record(folder: Path) -> Record:
    _, facts = tensorfiles.read(folder / RECORD_FILE)
    return Record({key: Case(*case) for key, case in facts["cases"].items()}, facts["offered"])


class TableCache:
    """The corpus's tables take long to make and follow from the files, so the latest are kept."""

    def __init__(self, cache: Path, fingerprint: str, maps: Arrays) -> None:
        self.path = cache / "tables.safetensors"
        self.key = (
            f"{DESIGN} {fingerprint} {hashlib.blake2b(maps['languages'].tobytes()).hexdigest()}"
        )

    def read(self) -> dict[str, Sparse] | None:
        try:
            arrays, facts = tensorfiles.read(self.path)
        except UnreadableError:
            return None
        if facts["key"] != self.key:
            return None
        return {
            name: Sparse(tuple(arrays[f"{name}.{part}"] for part in _PARTS), tuple(shape))
            for name, shape in facts["shapes"].items()
        }

    def write(self, tables: dict[str, Sparse]) -> None:
        arrays = {
            f"{name}.{part}": getattr(table, part)
            for name, table in tables.items()
            for part in _PARTS
        }
        shapes = {name: [int(size) for size in table.shape] for name, table in tables.items()}
        tensorfiles.write(self.path, arrays, {"key": self.key, "shapes": shapes})


_PARTS = "data", "indices", "indptr"

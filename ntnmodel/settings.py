"""What an admin may choose for a run. No torch here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

STAGES: dict[str, float] = {
    "Reading the wordnets": 0.03,
    "Encoding": 0.5,
    "Indexing glosses and neighbours": 0.1,
    "Training the NTN": 0.12,
    "Fitting the ranker": 0.17,
    "Proposing": 0.08,
}
"""The stages that a run reports, in order, each with its rough share of a cold run's time."""

READING, ENCODING, INDEXING, TRAINING, FITTING, PROPOSING = STAGES


MAX_TEXT = 2000


def _(sentence: str) -> str:
    """Marks a sentence for gettext, so that an interface can translate it."""
    return sentence


def _option(default: Any, sentence: str, **limits: Any) -> Any:
    return field(default=default, metadata={"help": sentence, **limits})


def _paper_option(default: Any, sentence: str, **limits: Any) -> Any:
    """One that only the papers' NTN reads."""
    return _option(default, sentence, is_for_papers=True, **limits)


@dataclass(frozen=True)
class Settings:
    encoder: str = _option(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        _("The multilingual sentence encoder: its name on the Hugging Face hub, or a folder."),
    )
    encoder_layers: int = _option(
        6,
        _("How many of the encoder's layers to run; its last ones take time and add little."),
        min=1,
        max=48,
    )
    seed: int = _option(
        0, _("Runs with the same seed and data give the same candidates."), min=0, max=2**31 - 1
    )
    floor: float = _option(
        0.15,
        _("The default queue shows cards whose best candidate has at least this confidence."),
        min=0,
        max=1,
    )
    rivals: int = _option(
        5, _("How many parents to offer for a noun or verb that has none."), min=3, max=10
    )
    epochs: int = _option(
        4, _("How many times a run from scratch trains on each relation."), min=1, max=200
    )
    dimension: int = _option(160, _("The length of the NTN's entity vectors."), min=8, max=512)
    slices: int = _option(2, _("The number of slices in each relation's tensor."), min=1, max=16)
    use_ntn: bool = _option(True, _("Let the NTN find and score candidates."))
    use_evidence: bool = _option(
        True, _("Let glosses, compounds, neighbours and twins find and score candidates.")
    )
    warm_start: bool = _option(
        True, _("Start from the current model, which is much quicker than starting from scratch.")
    )
    relations: str = _option(
        "all",
        _(
            "Learn all types of relation, or only Batita's merged three: is-a, instance and "
            "similar."
        ),
        choices=("all", "merged"),
    )
    entities: str = _option(
        "text",
        _(
            "Make entity vectors from encoded text, or train the papers' NTN from word vectors or "
            "from random ones."
        ),
        choices=("text", "words", "random"),
    )
    triples: str = _paper_option(
        "cross",
        _(
            "Train one NTN on cross-lingual triples, one on the monolingual triples of all "
            "languages, or one for each wordnet alone."
        ),
        choices=("cross", "multi", "mono"),
    )
    mapping: str = _paper_option(
        "least_squares",
        _("How each language's word vectors are mapped into the reference's space."),
        choices=("least_squares", "procrustes"),
    )
    optimiser: str = _paper_option(
        "adam",
        _("The fast optimiser, or the papers' minibatch L-BFGS."),
        choices=("adam", "lbfgs"),
    )
    negatives: int = _paper_option(10, _("Corrupted triples for each true one."), min=1, max=100)
    l2: float = _paper_option(1e-3, _("The weight of the L2 penalty."), min=0, max=1)
    min_relations: int = _paper_option(
        0,
        _("Train only on synsets with at least this many relations, inverses counted."),
        min=0,
        max=100,
    )
    vectors: str = _paper_option(
        "",
        _("Word vector files, as ar=FILE,de=FILE. The encoder stands in for a language with none."),
    )
    dictionaries: str = _paper_option(
        "",
        _(
            "Seed dictionaries into the reference's language, as de=FILE,it=FILE. Linked synsets "
            "stand in for a language with none."
        ),
    )

    def __post_init__(self) -> None:
        for option in fields(self):
            value, kind = getattr(self, option.name), type(option.default)
            if type(value) is not kind and (kind, type(value)) != (float, int):
                raise ValueError(f"{option.name} must be of type {kind.__name__}, not {value!r}.")
            limits = option.metadata
            if "min" in limits and not limits["min"] <= value <= limits["max"]:
                raise ValueError(
                    f"{option.name} must be between {limits['min']} and {limits['max']}, "
                    f"not {value}."
                )
            if kind is str and len(value) > MAX_TEXT:
                raise ValueError(f"{option.name} is longer than {MAX_TEXT:,} characters.")
            if value not in limits.get("choices", [value]):
                raise ValueError(
                    f"{option.name} must be one of {', '.join(limits['choices'])}, not {value!r}."
                )
        for name in FILE_OPTIONS:
            files_by_language(getattr(self, name))
        if not self.encoder.strip():
            raise ValueError("encoder must name a model on the hub, or a folder.")
        if not (self.use_ntn or self.use_evidence):
            raise ValueError("use_ntn and use_evidence cannot both be off.")


FILE_OPTIONS = "vectors", "dictionaries"
PAPER_OPTIONS = tuple(each.name for each in fields(Settings) if "is_for_papers" in each.metadata)


def files_by_language(text: str) -> dict[str, Path]:
    """From `ar=FILE,de=FILE`. A comma may also be part of a file's name."""
    parts = re.split(r"(?:^|[,;])\s*([A-Za-z][A-Za-z0-9-]*)\s*=", text.strip())
    files = [
        (language.lower(), path.strip())
        for language, path in zip(parts[1::2], parts[2::2], strict=True)
    ]
    if parts[0] or not all(path for _, path in files) or len(dict(files)) < len(files):
        raise ValueError(f"Name one file for each language, as ar=FILE,de=FILE, not {text!r}.")
    return {language: Path(path).expanduser() for language, path in files}


def written(files: Mapping[str, Path]) -> str:
    return ",".join(f"{language}={path}" for language, path in files.items())


_PAPER = {"entities": "words", "dimension": 100, "use_evidence": False, "epochs": 12}
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "klein": _PAPER | {"slices": 4, "epochs": 20},
    "batita": _PAPER | {"slices": 3, "triples": "mono", "relations": "merged", "min_relations": 3},
}
"""Each preset's departures from the defaults."""
_LOCAL = "encoder", "encoder_layers", "seed", "floor", "rivals", "warm_start", *FILE_OPTIONS
"""Those that belong to an installation and not to a method, so that no preset changes them."""


def with_preset(settings: Settings, preset: str) -> Settings:
    return Settings(**{name: getattr(settings, name) for name in _LOCAL} | PRESETS[preset])


def preset_of(settings: Settings) -> str:
    """Empty for settings that are no preset's."""
    return next((name for name in PRESETS if with_preset(settings, name) == settings), "")

"""What an admin may choose for a run. No torch here."""

from dataclasses import dataclass, field, fields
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


def _option(default: Any, sentence: str, **limits: float) -> Any:
    return field(default=default, metadata={"help": sentence, **limits})


@dataclass(frozen=True)
class Settings:
    encoder: str = _option(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "The multilingual sentence encoder: its name on the Hugging Face hub, or a folder.",
    )
    encoder_layers: int = _option(
        6,
        "How many of the encoder's layers to run; its last ones take time and add little.",
        min=1,
        max=48,
    )
    seed: int = _option(
        0, "Runs with the same seed and data give the same candidates.", min=0, max=2**31 - 1
    )
    floor: float = _option(
        0.15,
        "The default queue shows cards whose best candidate has at least this confidence.",
        min=0,
        max=1,
    )
    rivals: int = _option(
        5, "How many parents to offer for a noun or verb that has none.", min=3, max=10
    )
    epochs: int = _option(
        4, "How many times a run from scratch trains on each relation.", min=1, max=200
    )
    dimension: int = _option(160, "The length of the NTN's entity vectors.", min=8, max=512)
    slices: int = _option(2, "The number of slices in each relation's tensor.", min=1, max=16)
    use_ntn: bool = _option(True, "Let the NTN find and score candidates.")
    use_evidence: bool = _option(
        True, "Let glosses, compounds, neighbours and twins find and score candidates."
    )
    warm_start: bool = _option(
        True, "Start from the current model, which is much quicker than starting from scratch."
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
        if not self.encoder.strip():
            raise ValueError("encoder must name a model on the hub, or a folder.")
        if not (self.use_ntn or self.use_evidence):
            raise ValueError("use_ntn and use_evidence cannot both be off.")

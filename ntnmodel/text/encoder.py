"""Texts to vectors with a pretrained multilingual encoder, cached on disk by text."""

import hashlib
import os
import uuid
import warnings
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ntnmodel.arrays import tensorfiles
from ntnmodel.arrays.batches import device
from ntnmodel.arrays.tensorfiles import Arrays
from ntnmodel.records import ModelError, Report

PINNED = {
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    )
}
"""Commits on the hub. Any other name there means its latest."""
_READ = ".safetensors", ".json", ".txt", ".model"
MAX_TOKENS = 26
"""A gloss names its genus and its field early, and the rest costs more than it tells."""
_BATCH_TOKENS = 768
_SHARD_TEXTS = 8192


def encode(texts: Sequence[str], name: str, layers: int, cache: Path, report: Report) -> np.ndarray:
    """One float16 row per text. The encoder is loaded only if the cache lacks a text."""
    folder = cache / f"{_key(f'{identity(name)} {layers} {MAX_TOKENS}'):016x}"
    folder.mkdir(parents=True, exist_ok=True)
    keys = {text: _key(text) for text in texts}
    found = _read_cache(folder, set(keys.values()))
    missing = sorted((text for text in keys if keys[text] not in found), key=lambda t: (len(t), t))
    if missing:
        encoder = Encoder(name, layers)
        done, total = 0, sum(map(_cost, missing))
        for start in range(0, len(missing), _SHARD_TEXTS):
            shard = missing[start : start + _SHARD_TEXTS]
            vectors = np.empty((len(shard), encoder.width), np.float16)
            for rows, batch in encoder.batches(shard):
                vectors[rows] = batch
                done += sum(_cost(shard[row]) for row in rows)
                report(done / total)
            shard_keys = [keys[text] for text in shard]
            arrays: Arrays = {"keys": np.array(shard_keys, np.uint64), "vectors": vectors}
            tensorfiles.write(folder / f"{uuid.uuid4().hex}.safetensors", arrays)
            found.update(zip(shard_keys, vectors, strict=True))
    return np.array([found[keys[text]] for text in texts])


def _cost(text: str) -> int:
    """Roughly its number of tokens, so that the progress bar moves evenly."""
    return min(2 + len(text) // 4, MAX_TOKENS)


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def identity(name: str) -> str:
    """What tells one encoder from another: a folder's content, or a revision on the hub."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return f"{name}@{_revision(name)}"
    files = tuple(sorted(f for f in folder.iterdir() if f.suffix in _READ and f.is_file()))
    return _digest(files, tuple(file.stat().st_ctime_ns for file in files))


@lru_cache
def _digest(files: tuple[Path, ...], _changed_at: tuple[int, ...]) -> str:
    whole = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            whole.update(os.fsencode(path.name) + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


@lru_cache  # So that a run keeps to one, even if the hub's changes meanwhile.
def _revision(name: str) -> str:
    if name in PINNED:
        return PINNED[name]
    from huggingface_hub import hf_hub_download

    with _explained(name):
        return Path(hf_hub_download(name, "config.json")).parent.name


def identity_by_name(name: str) -> str:
    """As model files had it before `identity`."""
    folder = Path(name).expanduser()
    return name + stamp(sorted(folder.glob("*.safetensors")) if folder.is_dir() else [])


def stamp(files: Iterable[Path]) -> str:
    """Files may change under the same name."""
    states = (file.stat() for file in files if file.is_file())
    return "".join(f" {state.st_size} {state.st_mtime_ns}" for state in states)


def _read_cache(folder: Path, wanted: set[int]) -> dict[int, np.ndarray]:
    found: dict[int, np.ndarray] = {}
    for path in sorted(folder.glob("*.safetensors")):
        try:
            arrays, _ = tensorfiles.read(path)
        except tensorfiles.UnreadableError:
            path.unlink(missing_ok=True)
            continue
        pairs = zip(arrays["keys"].tolist(), arrays["vectors"], strict=True)
        found.update(pair for pair in pairs if pair[0] in wanted)
    return found


class Encoder:
    """The mean token vector after an encoder's first `layers` layers; int8 on an x86 CPU."""

    def __init__(self, name: str, layers: int) -> None:
        folder = Path(name).expanduser()
        source, revision = (str(folder), "main") if folder.is_dir() else (name, _revision(name))
        with _explained(name):
            self.tokenizer, model = _load(source, revision, layers)
        self.model = model.to(device()).eval()
        self.width: int = model.config.hidden_size
        if device().type == "cpu" and "fbgemm" in torch.backends.quantized.supported_engines:
            _quantize(self.model)

    def batches(self, texts: Sequence[str]) -> Iterator[tuple[list[int], np.ndarray]]:
        """(positions, vectors), in batches of equal length, so that nothing is padded."""
        tokens = self.tokenizer(list(texts), truncation=True, max_length=MAX_TOKENS)["input_ids"]
        batches = []
        by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        for length, group in groupby(by_length, key=lambda row: len(tokens[row])):
            rows, size = list(group), _BATCH_TOKENS // length
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]
        with _one_batch_per_core() as pool:
            vectors = pool.map(lambda rows: self._pool([tokens[row] for row in rows]), batches)
            yield from zip(batches, vectors, strict=True)

    @torch.inference_mode()
    def _pool(self, tokens: list[list[int]]) -> np.ndarray:
        states = self.model(torch.tensor(tokens, device=device())).last_hidden_state
        words = states[:, 1:-1] if states.shape[1] > 2 else states
        return words.mean(1).cpu().numpy()


@contextmanager
def _one_batch_per_core() -> Iterator[ThreadPoolExecutor]:
    """Quicker than all cores on one batch, and no core waits for one that the site is using."""
    cores = torch.get_num_threads()
    pool = ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The hub's client, the readers and torch each have their own.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ModelError(
            f"The encoder {name} could not be loaded: {_advice(name, cause)}"
        ) from error


def _advice(name: str, cause: str) -> str:
    folder = Path(name).expanduser()
    if folder.is_dir():
        is_pickled = any(folder.glob("pytorch_model*.bin")) and not any(
            folder.glob("*.safetensors")
        )
    else:
        is_pickled = "model.safetensors" in cause
    if is_pickled:
        return (
            "it has no model.safetensors. Weights in pytorch_model.bin are not read, since that "
            "format can run code. If you trust them, convert them: load the model and its "
            "tokenizer with transformers' AutoModel and AutoTokenizer, call save_pretrained on "
            "each, and set the encoder to the folder that they were saved in."
        )
    if folder.is_dir():
        return f"{cause} The folder must hold config.json, model.safetensors and the tokenizer."
    return (
        f"{cause} Check its name and the connection to the Hugging Face hub, or download it on "
        "another machine and set the encoder to that folder."
    )


def _load(source: str, revision: str, layers: int) -> tuple[Any, Any]:
    # Importing transformers takes seconds, which a run with a full cache is spared.
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
    config = transformers.AutoConfig.from_pretrained(source, **options)
    config.num_hidden_layers = min(layers, config.num_hidden_layers)
    model = transformers.AutoModel.from_pretrained(
        source, config=config, use_safetensors=True, dtype=torch.float32, **options
    )
    return transformers.AutoTokenizer.from_pretrained(source, **options), model


def _quantize(model: torch.nn.Module) -> None:
    from torch.ao import quantization

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It names a successor that has no quick CPU kernel.
        layers = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
        quantization.quantize_dynamic(model, layers, inplace=True)

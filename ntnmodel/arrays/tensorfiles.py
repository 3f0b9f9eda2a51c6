"""Arrays on disk: safetensors with a format version and a checksum, written atomically."""

import json
import os
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

FORMAT = 1
Arrays = dict[str, np.ndarray]


class UnreadableError(Exception):
    """A file is missing, damaged, or of another format version."""


def write(path: Path, arrays: Arrays, facts: Any = None) -> None:
    """Store `arrays` and JSON `facts`. A killed writer leaves the old file, or none."""
    arrays = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    text = json.dumps(facts)
    header = {"format": str(FORMAT), "facts": text, "checksum": _checksum(arrays, text)}
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    _remove_abandoned(path.parent)
    try:
        partial.write_bytes(save(arrays, header))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _remove_abandoned(folder: Path) -> None:
    """What killed writers left. No living one takes an hour."""
    for partial in folder.glob("*.partial"):
        with suppress(FileNotFoundError):
            if partial.stat().st_mtime < time.time() - 3600:
                partial.unlink()


def read(path: Path) -> tuple[Arrays, Any]:
    try:
        with safe_open(path, "numpy") as file:
            header = file.metadata() or {}
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError) as error:
        raise UnreadableError(f"{path.name} cannot be read ({error})") from error
    if header.get("format") != str(FORMAT):
        raise UnreadableError(f"{path.name} has format {header.get('format')}, not {FORMAT}")
    if header.get("checksum") != _checksum(arrays, header.get("facts", "")):
        raise UnreadableError(f"{path.name} is damaged")
    return arrays, json.loads(header["facts"])


def _checksum(arrays: Arrays, text: str) -> str:
    total = zlib.crc32(text.encode())
    for name, array in sorted(arrays.items()):
        total = zlib.crc32(f"{name} {array.dtype} {array.shape}".encode(), total)
        total = zlib.crc32(array.tobytes(), total)
    return str(total)

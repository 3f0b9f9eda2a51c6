import os

import numpy as np
import pytest

from ntnmodel import encoder as encoding
from ntnmodel import tensorfiles
from ntnmodel.records import ModelError
from ntnmodel.settings import Settings

TEXTS = ["cat", "a rather longer text", "cat", ""]


def encode(texts, name, cache, layers=1):
    return encoding.encode(texts, name, layers, cache, lambda done: None)


def test_cached_texts_are_served_without_loading_the_encoder(encoder, tmp_path, monkeypatch):
    first = encode(TEXTS, encoder, tmp_path)
    monkeypatch.delattr(encoding, "Encoder")
    assert np.array_equal(encode(TEXTS[::-1], encoder, tmp_path), first[::-1])
    assert np.isfinite(first).all() and not np.array_equal(first[0], first[1])


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda _: b"",
    ],
    ids=["cut short", "one bit flipped", "emptied"],
)
def test_a_damaged_cache_file_is_encoded_again(encoder, tmp_path, damage):
    first = encode(TEXTS, encoder, tmp_path)
    [shard] = tmp_path.glob("*/*.safetensors")
    shard.write_bytes(damage(shard.read_bytes()))
    assert np.array_equal(encode(TEXTS, encoder, tmp_path), first)
    assert not shard.exists()


def test_a_cancelled_encoding_keeps_what_it_had_finished(encoder, tmp_path, monkeypatch):
    def cancel(done):
        if done == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(encoding, "_SHARD_TEXTS", 2)
    with pytest.raises(KeyboardInterrupt):
        encoding.encode(TEXTS, encoder, 1, tmp_path, cancel)
    monkeypatch.delattr(encoding, "Encoder")
    assert len(encode(["", "cat"], encoder, tmp_path)) == 2


def test_what_a_killed_writer_left_is_removed_but_not_what_another_is_writing(tmp_path):
    for name in ("old.1.partial", "new.2.partial"):
        (tmp_path / name).write_bytes(b"half")
    os.utime(tmp_path / "old.1.partial", (0, 0))
    tensorfiles.write(tmp_path / "whole", {})
    assert {path.name for path in tmp_path.iterdir()} == {"new.2.partial", "whole"}


def test_a_folder_with_no_encoder_is_refused_with_the_way_out(tmp_path):
    with pytest.raises(ModelError, match=r"could not be loaded: .* set the encoder to that folder"):
        encode(TEXTS, str(tmp_path), tmp_path)


def test_a_file_of_a_later_format_is_refused_by_name(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(tensorfiles, "FORMAT", 99)
        tensorfiles.write(tmp_path / "model", {"a": np.ones(2)})
    with pytest.raises(tensorfiles.UnreadableError, match="model has format 99"):
        tensorfiles.read(tmp_path / "model")


def test_the_default_encoder_puts_translations_together(tmp_path):
    settings = Settings()
    texts = ["water", "school", "horse", "ماء", "Schule", "cavallo"]
    try:
        vectors = encode(texts, settings.encoder, tmp_path, settings.encoder_layers).astype(float)
    except ModelError as error:
        pytest.skip(f"needs to download the encoder: {error}")
    english, translations = (each - each.mean(0) for each in (vectors[:3], vectors[3:]))
    assert (translations @ english.T).argmax(1).tolist() == [0, 1, 2]

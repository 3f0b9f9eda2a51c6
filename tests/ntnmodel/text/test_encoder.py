import os
import shutil
from unittest import mock

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from ntnmodel.arrays import tensorfiles
from ntnmodel.records import ModelError
from ntnmodel.settings import Settings
from ntnmodel.text import encoder as encoding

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
    with pytest.raises(ModelError, match=r"could not be loaded: .* must hold config\.json"):
        encode(TEXTS, str(tmp_path), tmp_path)
    with pytest.raises(ModelError, match=r"could not be loaded: .* Check its name"):
        encode(TEXTS, str(tmp_path / "absent"), tmp_path)


def test_pickled_weights_are_refused_with_advice_that_works(encoder, tmp_path):
    folder = shutil.copytree(encoder, tmp_path / "pickled")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(ModelError, match=r"pytorch_model\.bin .* save_pretrained") as refusal:
        encode(TEXTS, str(folder), tmp_path)
    assert "connection" not in str(refusal.value)

    for kind in (transformers.AutoModel, transformers.AutoTokenizer):
        kind.from_pretrained(folder).save_pretrained(tmp_path / "converted")
    converted = encode(TEXTS, str(tmp_path / "converted"), tmp_path / "one")
    assert np.array_equal(converted, encode(TEXTS, encoder, tmp_path / "other"))


def test_the_cache_follows_a_folders_content_and_not_its_name(encoder, tmp_path, monkeypatch):
    first = encode(TEXTS, encoder, tmp_path)
    folder = shutil.copytree(encoder, tmp_path / "moved")
    with monkeypatch.context() as unloadable:
        unloadable.delattr(encoding, "Encoder")
        assert np.array_equal(encode(TEXTS, str(folder), tmp_path), first)

    weights, before = folder / "model.safetensors", (folder / "model.safetensors").stat()
    save_file({k: -v for k, v in load_file(weights).items()}, weights, {"format": "pt"})
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not np.array_equal(encode(TEXTS, str(folder), tmp_path), first)


def test_a_name_on_the_hub_stands_for_one_revision(encoder, tmp_path, monkeypatch):
    loaded, load = [], encoding._load
    monkeypatch.setattr(encoding, "_load", lambda *a: loaded.append(a[1]) or load(encoder, *a[1:]))
    for commit in ("a1", "a1", "b2"):
        encoding._revision.cache_clear()
        found = f"snapshots/{commit}/config.json"
        with mock.patch("huggingface_hub.hf_hub_download", return_value=found):
            encode(TEXTS, "some/encoder", tmp_path)
            encode(TEXTS, Settings().encoder, tmp_path)
    assert loaded == ["a1", encoding.PINNED[Settings().encoder], "b2"]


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

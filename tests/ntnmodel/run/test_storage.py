from pathlib import Path

import pytest

from ntnmodel.concepts.index import ConceptIndex
from ntnmodel.records import Synset, Wordnet
from ntnmodel.run import storage
from ntnmodel.settings import Settings


def test_a_model_that_knows_its_encoder_by_name_is_still_a_warm_start(encoder):
    weights = Path(encoder, "model.safetensors").stat()
    by_name = {
        Settings().encoder: Settings().encoder,
        encoder: f"{encoder} {weights.st_size} {weights.st_mtime_ns}",
    }
    for name, written in by_name.items():
        settings = Settings(encoder=name)
        facts = {"design": 4, "fingerprint": "same", "recipe": storage.recipe(settings)}
        facts["recipe"]["encoder"] = written
        assert storage.SavedModel({}, facts).mismatch("same", settings) == ""
        facts["recipe"]["encoder"] = "another"
        assert "encoder" in storage.SavedModel({}, facts).mismatch("same", settings)


@pytest.mark.parametrize(("lemma", "is_kept"), [("كَلْب", True), ("Bär", True), ("कुत्ता", False)])
def test_a_model_from_before_scripts_were_known_is_reused_only_if_it_fits(
    monkeypatch, lemma, is_kept
):
    synsets = [Synset("dog", pos="n", concept="i1", lemmas=(lemma,))]
    index = ConceptIndex([Wordnet("xx", "xx", synsets, [])])
    now = storage.fingerprint_of(index)
    monkeypatch.setattr("ntnmodel.text.words.is_split_by_script", lambda text: False)
    assert (storage.fingerprint_of(index) == now) == is_kept

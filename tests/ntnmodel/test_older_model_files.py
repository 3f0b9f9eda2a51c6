from pathlib import Path

from ntnmodel import storage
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
        assert storage.Saved({}, facts).mismatch("same", settings) == ""
        facts["recipe"]["encoder"] = "another"
        assert "encoder" in storage.Saved({}, facts).mismatch("same", settings)

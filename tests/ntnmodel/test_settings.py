import pytest

from ntnmodel.settings import Settings


@pytest.mark.parametrize(
    "options",
    [
        {"floor": 1.5},
        {"floor": float("nan")},
        {"seed": "1"},
        {"epochs": True},
        {"encoder": " "},
        {"use_ntn": False, "use_evidence": False},
    ],
    ids=str,
)
def test_a_bad_setting_is_refused_by_name(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Settings(**options)

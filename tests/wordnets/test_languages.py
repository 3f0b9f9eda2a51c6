import pytest

from lexreview.wordnets.words.languages import direction, language_name


@pytest.mark.parametrize(
    ("code", "name", "way"),
    [
        ("arb", "Arabic", "rtl"),
        ("heb", "Hebrew", "rtl"),
        ("fas", "Persian", "rtl"),
        ("de_AT", "German", "ltr"),
        ("fin", "Finnish", "ltr"),
        ("abz", "abz", "ltr"),
    ],
)
def test_a_language_has_its_name_and_direction_under_any_of_its_codes(code, name, way):
    assert (language_name(code), direction(code)) == (name, way)

"""The committed catalogues are complete, current and compiled."""

import re
import shutil

import polib
import pytest
from django.core.management import call_command

from tests.support import ROOT

LANGUAGES = ["ar", "de", "it"]


def catalogue(language, root=ROOT):
    return root / f"lexreview/locale/{language}/LC_MESSAGES/django.po"


def texts(entries):
    return {(e.msgctxt, e.msgid): list(e.msgstr_plural.values()) or [e.msgstr] for e in entries}


def placeholders(text):
    return set(re.findall(r"%\(\w+\)\w|\{\w+\}", text))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_string_is_translated_with_its_placeholders_and_compiled(language):
    source = polib.pofile(catalogue(language))
    assert [entry.msgid for entry in source if not entry.translated()] == []
    for (_, english), translations in texts(source).items():
        assert all(placeholders(text) == placeholders(english) for text in translations), english
    assert texts(polib.mofile(catalogue(language).with_suffix(".mo"))) == texts(source)


def test_the_catalogues_hold_exactly_the_strings_in_the_code(tmp_path, monkeypatch, settings):
    if not shutil.which("xgettext"):
        pytest.skip("needs GNU gettext")
    for folder in ("lexreview", "ntnmodel", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.po"))
    settings.LOCALE_PATHS = [tmp_path / "lexreview/locale"]
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=["de"], verbosity=0)
    wanted = texts(polib.pofile(catalogue("de", tmp_path))).keys()
    for language in LANGUAGES:
        assert texts(polib.pofile(catalogue(language))).keys() == wanted, "run `make messages`"

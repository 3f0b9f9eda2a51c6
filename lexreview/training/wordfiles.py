"""The vector files and dictionaries that a run's settings name."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings as site

from lexreview.errors import Refusal
from lexreview.formats.vocabulary.language_codes import primary_language
from lexreview.wordnets.models import Wordnet
from ntnmodel.settings import FILE_OPTIONS, Settings, files_by_language, written


def with_files_checked(settings: Settings, wordnets: Sequence[Wordnet]) -> Settings:
    """Before minutes are spent. Languages get the wordnets' own codes: `ar` may be `arb` there."""
    if settings.entities != "words":
        return settings
    checked: dict[str, Any] = {
        name: written(_by_own_code(getattr(settings, name), wordnets)) for name in FILE_OPTIONS
    }
    return replace(settings, **checked)


def _by_own_code(named: str, wordnets: Sequence[Wordnet]) -> dict[str, Path]:
    codes = sorted({wordnet.language for wordnet in wordnets})
    files: dict[str, Path] = {}
    for language, path in files_by_language(named).items():
        own = [code for code in codes if primary_language(code) == primary_language(language)]
        if not own:
            raise Refusal(
                f"{path.name} is named for {language}, but the wordnets are in {', '.join(codes)}."
            )
        if not path.is_file():
            raise Refusal(f"There is no file at {path}, which is named for {language}.")
        files |= dict.fromkeys(own, path)
    return files


def converted(named: str, say: Callable[[str], object]) -> str:
    """With each gensim model replaced by a copy that is safe to read. For the command line only."""
    from ntnmodel.papers.vectorfiles import convert_gensim_model, is_gensim_model  # loads numpy

    files = files_by_language(named)
    for language, path in files.items():
        if is_gensim_model(path):
            site.VECTORS_FOLDER.mkdir(exist_ok=True)
            files[language] = site.VECTORS_FOLDER / f"{path.stem}.bin"
            convert_gensim_model(path, files[language])
            say(f"{path.name} is converted to {files[language]}, which any run may name.")
    return written(files)

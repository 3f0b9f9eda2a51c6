"""The starter wordnets, from NLTK's data path. Zips and folders both serve."""

import hashlib
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lexreview.formats.encoding.containers import DAMAGE
from lexreview.formats.memory import collector_paused
from lexreview.formats.reading import wndb
from lexreview.formats.reading.tab import read_tab
from lexreview.formats.records import FormatError, Lexicon

TAB_FILES = (
    "omw-1.4/arb/wn-data-arb.tab",
    "omw-1.4/ita/wn-data-ita.tab",
    "extended_omw/wikt/wn-wikt-deu.tab",
)
_NEEDED = (*(f"wordnet/{name}" for name in wndb.DATA_FILES), *TAB_FILES)


def _read(resource: str, folders: Sequence[Path]) -> bytes | None:
    """A corpus file from `folders` or NLTK's own path."""
    import nltk.data  # takes a second, which most commands need not pay

    corpus = resource.split("/")[0]
    for folder in (*folders, *map(Path, nltk.data.path)):
        plain, packed = folder / "corpora" / resource, folder / "corpora" / f"{corpus}.zip"
        try:
            if plain.is_file():
                return plain.read_bytes()
            if packed.is_file():
                with zipfile.ZipFile(packed) as archive, suppress(KeyError):
                    return archive.read(resource)
        except (OSError, *DAMAGE) as error:
            raise FormatError(f"{packed.with_suffix('')} cannot be read: {error}") from error
    return None


def _read_all(resources: Sequence[str], folders: Sequence[Path]) -> dict[str, bytes]:
    return {name: data for name in resources if (data := _read(name, folders)) is not None}


def _lacking(found: dict[str, bytes]) -> list[str]:
    return list({name.split("/")[0]: None for name in _NEEDED if name not in found})


def missing_corpora(folders: Sequence[Path] = ()) -> list[str]:
    return _lacking(_read_all(_NEEDED, folders))


def _english(found: dict[str, bytes]) -> dict[str, bytes]:
    return {name.removeprefix("wordnet/"): data for name, data in found.items()}


def princeton_ilis(folders: Sequence[Path] = ()) -> dict[str, str]:
    """Empty where NLTK's `wordnet` is not installed."""
    found = _read_all(_NEEDED[: len(wndb.DATA_FILES)], folders)
    return wndb.read_ilis(_english(found)) if len(found) == len(wndb.DATA_FILES) else {}


@collector_paused()
def read_starter(folders: Sequence[Path] = ()) -> list[Lexicon]:
    """English, Arabic, Italian and German. `folders` are searched before NLTK's path."""
    citations = {name: f"{name.rpartition('/')[0]}/citation.bib" for name in TAB_FILES}
    found = _read_all((*_NEEDED, "wordnet/lexnames", *citations.values()), folders)
    if lacking := _lacking(found):
        raise FormatError(f"NLTK's data path lacks these corpora: {', '.join(lacking)}")
    lexicons = [wndb.read_wndb(_english(found))]
    ilis = wndb.ilis_by_offset((synset.id, synset.ili) for synset in lexicons[0].synsets)
    for name in TAB_FILES:
        lexicon = read_tab(found[name], lambda: ilis, found.get(citations[name], b""))
        lexicon.digest = hashlib.sha256(found[name]).hexdigest()
        lexicon.file_name = name.rpartition("/")[2]
        lexicons.append(lexicon)
    return lexicons

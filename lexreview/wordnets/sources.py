"""Reading the files of one import, with the links to Princeton WordNet that some need."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from django.conf import settings

from lexreview.formats import nltk_corpora, wndb
from lexreview.formats.reading import read_wordnets
from lexreview.formats.records import FormatError, Lexicon, NeedsPrinceton
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import synsets_of
from ntnmodel.records import Progress


def princeton_ilis(read: Sequence[Lexicon] = ()) -> Mapping[str, str]:
    """From a lexicon just `read`, else from the imported omw-en, else from NLTK's corpus."""
    if english := next((lexicon for lexicon in read if lexicon.id == wndb.ID), None):
        return wndb.ilis_by_offset((synset.id, synset.ili) for synset in english.synsets)
    if imported := Wordnet.objects.live().filter(key=wndb.ID).first():
        return wndb.ilis_by_offset(synsets_of(imported).values_list("key", "ili"))
    return nltk_corpora.princeton_ilis([settings.STARTER_FOLDER])


def read_files(files: Sequence[tuple[Path, str]], progress: Progress) -> list[Lexicon]:
    """The lexicons of (path, name to show) pairs, whose order does not matter."""
    lexicons: list[Lexicon] = []

    def read(path: Path, name: str) -> list[Lexicon]:
        stage = partial(progress, f"Reading {name}")
        stage(0)
        return read_wordnets(path, lambda: princeton_ilis(lexicons), stage, name)

    waiting = []
    for file in files:
        try:
            found = read(*file)
        except NeedsPrinceton:
            waiting.append(file)
            continue
        if len(files) > 1 and any("no_princeton" in x.finding_counts for x in found):
            waiting.append(file)
        else:
            lexicons += found
    for file in waiting:
        lexicons += read(*file)
    return _each_once(lexicons)


def _each_once(lexicons: list[Lexicon]) -> list[Lexicon]:
    firsts: dict[str, Lexicon] = {}
    for lexicon in lexicons:
        if (first := firsts.setdefault(lexicon.id, lexicon)).digest != lexicon.digest:
            names = f"{first.file_name} and {lexicon.file_name}"
            raise FormatError(f"{names} both hold {lexicon.id}; import them one after the other")
    return list(firsts.values())

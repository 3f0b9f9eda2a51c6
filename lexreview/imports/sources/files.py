"""Reading the files of one import, with the links to Princeton WordNet that some need."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from django.conf import settings

from lexreview.formats.reading import nltk_corpora, wndb
from lexreview.formats.reading.any_file import read_wordnets
from lexreview.formats.records import FormatError, Lexicon, NeedsPrinceton
from lexreview.formats.vocabulary import awn
from lexreview.formats.vocabulary.language_codes import is_foreign, primary_language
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
    for lexicon in lexicons:
        _keep_shared_id(lexicon)
    lexicons = _each_once(lexicons)
    _report_unknown_ilis(lexicons)
    return lexicons


def _keep_shared_id(lexicon: Lexicon) -> None:
    """A site may hold a dialect file of any language under the Arabic WordNet's id."""
    if lexicon.has_own_id:
        return
    held = Wordnet.objects.live().values_list("release__lexicon_id", "language")
    alike = {key for key, language in held if not is_foreign(language, lexicon.language)}
    if awn.ARABIC_ID in alike and lexicon.id not in alike:
        lexicon.id = awn.ARABIC_ID


def _report_unknown_ilis(lexicons: list[Lexicon]) -> None:
    @cache
    def ilis_of(reference: str) -> set[str]:
        if new := next((x for x in lexicons if x.id == reference), None):
            return {synset.ili for synset in new.synsets}
        return set(synsets_of(Wordnet.objects.get(key=reference)).values_list("ili", flat=True))

    for lexicon in lexicons:
        if (reference := _reference(lexicon.base_id, lexicons)) in ("", lexicon.base_id):
            continue
        for synset in lexicon.synsets:
            if synset.ili and synset.ili not in ilis_of(reference):
                message = f"{synset.id} has the ILI {synset.ili}, which {reference} lacks"
                lexicon.report("unknown_ili", message, synset.line)


def _reference(key: str, lexicons: list[Lexicon]) -> str:
    """The id of the reference that the wordnet has, or that it is about to get."""
    live = Wordnet.objects.live()
    wordnet = live.filter(key=key).first()
    if wordnet and (wordnet.reference or wordnet.is_reference):
        return (wordnet.reference or wordnet).key
    if reference := live.filter(is_reference=True).first():
        return reference.key
    english = (x for x in lexicons if primary_language(x.language) == "en" and x.relations)
    return next((x.id for x in english if not x.extends), "")


def _each_once(lexicons: list[Lexicon]) -> list[Lexicon]:
    firsts: dict[str, Lexicon] = {}
    for lexicon in lexicons:
        if (first := firsts.setdefault(lexicon.id, lexicon)).digest != lexicon.digest:
            names = f"{first.file_name} and {lexicon.file_name}"
            raise FormatError(f"{names} both hold {lexicon.id}; import them one after the other")
    return list(firsts.values())

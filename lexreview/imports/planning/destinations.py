"""Which wordnet a lexicon belongs to, where several were brought in from files with one id."""

import re
from collections.abc import Mapping

from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.formats.records import Lexicon
from lexreview.formats.vocabulary.language_codes import is_foreign
from lexreview.formats.vocabulary.versions import without_suffix
from lexreview.wordnets.models import Release, Synset
from lexreview.wordnets.words.folding import fold

LONGEST_KEY = 60
_KEY = re.compile(rf"\w[\w.-]{{0,{LONGEST_KEY - 1}}}")


def check_key(key: str) -> None:
    if not _KEY.fullmatch(key):
        message = _("An id is up to %(most)d letters, digits, dots, hyphens and underscores.")
        raise Refusal(message % {"most": LONGEST_KEY})


def destination(lexicon: Lexicon, live: Mapping[str, Release]) -> str:
    """The key of the wordnet that it continues or extends; failing that, the id in the file."""
    named = lexicon.base_id
    beside = {k: r for k, r in live.items() if r.lexicon_id == named and k != named}
    if not beside:
        return named
    rivals = ({named: live[named]} if named in live else {}) | beside
    for key, release in rivals.items():
        if _is_its_own_file(lexicon, release):
            return key
    likeness = {key: _likeness(lexicon, release) for key, release in rivals.items()}
    alike = [key for key in rivals if likeness[key] >= 0.5]
    if named in alike and not lexicon.extends:
        return named
    return max(alike, key=likeness.__getitem__, default=named)


def _is_its_own_file(lexicon: Lexicon, release: Release) -> bool:
    """Its live file, or one of its exports."""
    exported = Release.objects.filter(pk=release.pk, wordnet__exports__checksum=lexicon.digest)
    return lexicon.digest in (release.checksum, release.original_checksum) or exported.exists()


def _likeness(lexicon: Lexicon, release: Release) -> float:
    """From 0 to 1: by the words that stay or, for an extension, by its version and its ends."""
    if is_foreign(lexicon.language, release.metadata["language"]):
        return 0
    synsets = Synset.objects.filter(release=release)
    if lexicon.extends:
        ends = {synset.id for synset in lexicon.external}
        fits = without_suffix(lexicon.extends[1]) == without_suffix(release.version)
        return fits * (1 + synsets.filter(key__among=ends).count() / (len(ends) or 1)) / 2
    here = {fold(lemma) for lemmas in synsets.values_list("lemmas", flat=True) for lemma in lemmas}
    there = {fold(lemma) for synset in lexicon.synsets for lemma in synset.lemmas}
    return len(here & there) / (len(here) or 1)

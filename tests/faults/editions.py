"""Made-up wordnets in numbered editions, whose sizes are known without asking the site."""

from dataclasses import replace
from functools import cache

from ntnmodel.records import Synset
from tests.formats.samples import as_lmf
from tests.ntnmodel.worlds import World

REVIEWED = ("it", "de")
"""Each edition is one upload of both."""
RING = [f"ring{number}" for number in range(5)]
"""Italian synsets with no relations, among which reviewers try to close cycles."""

_WORLD = World(120)


@cache
def wordnet(language, edition):
    if language == "en":
        return _WORLD.wordnet("en")
    base = _WORLD.wordnet(language, orphans=_WORLD.leaves[:60])
    loose = [*RING, *(f"new{number}" for number in range(edition))]
    added = [Synset(f"{language}{name}", "n", [name]) for name in loose]
    return replace(base, synsets=[*base.synsets, *added])


def files(edition, languages=REVIEWED):
    return {f"{each}.xml": as_lmf(wordnet(each, edition), str(edition)) for each in languages}

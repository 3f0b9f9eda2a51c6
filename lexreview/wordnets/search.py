"""Finding synsets by lemma, root, plural, English word, id or ILI."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import Q

from lexreview.wordnets.folding import fold, spellings, without_vowel_marks
from lexreview.wordnets.models import SearchKey, Synset, Wordnet
from lexreview.wordnets.synsets import synsets_of

LONGEST_QUERY = 200
_KEYS_READ = 200

Rank = tuple[int, int]
"""Lower is better: how the synset matched, then how much of its word is left over."""

_BY_ID = (0, 0)
_WHOLE = {
    SearchKey.Kind.REPEATED_ILI: 0,
    SearchKey.Kind.LEMMA: 1,
    SearchKey.Kind.FORM: 3,
    SearchKey.Kind.LATER_WORD: 5,
}
_PREFIX_PENALTY = 6
_ENGLISH_PENALTY = 1


def search_synsets(wordnets: Iterable[Wordnet], query: str, limit: int = 30) -> list[Synset]:
    """The best matches in `wordnets`: ids first, then whole words, then words that begin so."""
    query = query.strip()[:LONGEST_QUERY]
    if not fold(query):
        return []
    wordnets = list(wordnets)
    references = {w.reference for w in wordnets if w.reference}
    english = {reference: _by_concept(reference, query, limit) for reference in references}
    found = []
    for place, wordnet in enumerate(wordnets):
        concepts = english[wordnet.reference] if wordnet.reference else {}
        found += [
            ((rank, _spelling_gap(synset, query), wordnet.is_reference, place, synset.key), synset)
            for rank, synset in _search(wordnet, query, concepts, limit)
        ]
    return [synset for _, synset in sorted(found, key=lambda pair: pair[0])[:limit]]


def same_spelling(wordnet: Wordnet, lemmas: Iterable[str]) -> dict[str, set[str]]:
    """For each lemma, the synsets that have a lemma with the same letters."""
    texts = {lemma: fold(lemma).encode() for lemma in lemmas}
    keys = SearchKey.objects.filter(
        release=wordnet.release_id, text__in=texts.values(), kind=SearchKey.Kind.LEMMA
    )
    synsets = defaultdict(set)
    for text, synset in keys.values_list("text", "synset"):
        synsets[bytes(text)].add(synset)
    return {lemma: synsets[text] for lemma, text in texts.items()}


def _search(
    wordnet: Wordnet, query: str, concepts: dict[str, Rank], limit: int
) -> Iterator[tuple[Rank, Synset]]:
    ranks = _by_word(wordnet, query, limit)
    ids = (query, f"{wordnet.key}-{query}")
    # Each side names the release, or SQLite would use neither index.
    release = Q(release=wordnet.release_id)
    by_key = release & Q(key__in=[*ranks, *ids])
    for synset in Synset.objects.filter(
        by_key | release & Q(concept__in=[*concepts, query.lower()])
    ):
        is_named = synset.key in ids or synset.concept == query.lower()
        ways = (ranks.get(synset.key), concepts.get(synset.concept), _BY_ID if is_named else None)
        yield min(filter(None, ways)), synset


def _by_word(wordnet: Wordnet, query: str, limit: int) -> dict[str, Rank]:
    ranks: dict[str, Rank] = {}
    for prefix in (spelling.encode() for spelling in spellings(query)):
        keys = SearchKey.objects.filter(
            release=wordnet.release_id, text__gte=prefix, text__lt=prefix + b"\xff"
        )
        for text, kind, key in keys.order_by("text").values_list("text", "kind", "synset")[
            :_KEYS_READ
        ]:
            rest = len(text) - len(prefix)
            rank = (_WHOLE[SearchKey.Kind(kind)] + _PREFIX_PENALTY * bool(rest), rest)
            ranks[key] = min(rank, ranks.get(key, rank))
    # All the whole-word matches stay, since their vowel marks may still tell them apart.
    best = sorted(ranks, key=ranks.__getitem__)
    return {key: ranks[key] for n, key in enumerate(best) if n < limit or ranks[key] == (1, 0)}


def _by_concept(reference: Wordnet, query: str, limit: int) -> dict[str, Rank]:
    ranks = _by_word(reference, query, 3 * limit)
    rows = synsets_of(reference).filter(key__among=ranks).exclude(concept="")
    return {
        concept: (ranks[key][0] + _ENGLISH_PENALTY, ranks[key][1])
        for key, concept in rows.values_list("key", "concept")
    }


def _spelling_gap(synset: Synset, query: str) -> tuple[int, int]:
    """Among equal matches: as typed, then the same letters; then the synset with fewer lemmas."""
    if query in synset.lemmas:
        return 0, len(synset.lemmas)
    letters = without_vowel_marks(query)
    is_spelt_so = any(without_vowel_marks(lemma) == letters for lemma in synset.lemmas)
    return 1 if is_spelt_so else 2, len(synset.lemmas)

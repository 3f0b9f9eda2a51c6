"""Finding synsets by lemma, root, plural, English word, id, offset or ILI."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from django.db.models import Q

from lexreview.wordnets.models import SearchKey, Synset, Wordnet
from lexreview.wordnets.synsets import fetch_synsets, synsets_of
from lexreview.wordnets.words.folding import fold, spellings, without_vowel_marks

LONGEST_QUERY = 200


class Hit(NamedTuple):
    wordnet: Wordnet
    key: str


Rank = tuple[int, int, int]
"""Lower is better: its tier, the way in which it matched, and how much of the word is left over."""
Match = tuple[str, Rank]

_TIERS = _NAMED, _WHOLE_WORD, _PREFIX = range(3)
_WAYS = {
    SearchKey.Kind.LEMMA.value: 0,
    SearchKey.Kind.FORM.value: 2,
    SearchKey.Kind.LATER_WORD.value: 4,
}
_BY_NAME, _BY_OFFSET = (_NAMED, 0, 0), (_WHOLE_WORD, 2, 0)
_ENGLISH_PENALTY = 1
# In bytes: three Latin letters, two Arabic ones or a Chinese sign. Fewer begin too many words.
_SHORTEST_PREFIX = 3
_OFFSET = re.compile(r"(\d{3,})-?([nvars]?)")


def find_hits(wordnets: Iterable[Wordnet], query: str) -> list[Hit]:
    """Every match: ids first, then whole words, then words that begin so.

    Within each of these the wordnets take turns, so that a large one crowds out no other.
    """
    query = query.strip()[:LONGEST_QUERY]
    if not fold(query):
        return []
    wordnets = list(wordnets)
    references = {wordnet.reference for wordnet in wordnets if wordnet.reference}
    own = {wordnet: _own_matches(wordnet, query) for wordnet in {*wordnets, *references}}
    english = {reference: _by_concept(reference, own[reference]) for reference in references}
    ranks = {}
    for wordnet in wordnets:
        concepts = english[wordnet.reference] if wordnet.reference else {}
        found = _best(chain(own[wordnet].items(), _with_concepts(wordnet, concepts)))
        ranks[wordnet] = {key: found[key] for key in _in_order(wordnet, found, query)}
    return [hit for tier in _TIERS for hit in _in_turns(ranks, tier)]


def _in_turns(ranks: dict[Wordnet, dict[str, Rank]], tier: int) -> Iterable[Hit]:
    """The wordnet with the best match begins; of equals, one that is reviewed."""
    keys = {w: [key for key, rank in own.items() if rank[0] == tier] for w, own in ranks.items()}
    order = sorted(filter(keys.get, keys), key=lambda w: (ranks[w][keys[w][0]], w.is_reference))
    for turn in zip_longest(*(keys[wordnet] for wordnet in order)):
        yield from (Hit(*hit) for hit in zip(order, turn, strict=True) if hit[1] is not None)


def matching_ids(wordnets: Iterable[Wordnet], query: str) -> list[str]:
    """The ids of all that `find_hits` gives, best first."""
    return [hit.key for hit in find_hits(wordnets, query)]


def search_synsets(wordnets: Iterable[Wordnet], query: str) -> list[Synset]:
    """The rows of all that `find_hits` gives."""
    hits = find_hits(wordnets, query)
    rows = {wordnet: fetch_synsets(wordnet, keys) for wordnet, keys in by_wordnet(hits).items()}
    return [rows[wordnet][key] for wordnet, key in hits]


def by_wordnet(hits: Iterable[Hit]) -> dict[Wordnet, list[str]]:
    keys = defaultdict(list)
    for wordnet, key in hits:
        keys[wordnet].append(key)
    return keys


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


def _best(matches: Iterable[Match]) -> dict[str, Rank]:
    ranks: dict[str, Rank] = {}
    for key, rank in matches:
        ranks[key] = min(rank, ranks.get(key, rank))
    return ranks


def _own_matches(wordnet: Wordnet, query: str) -> dict[str, Rank]:
    return _best(match for way in (_by_name, _by_offset, _by_word) for match in way(wordnet, query))


def _by_name(wordnet: Wordnet, query: str) -> list[Match]:
    # Each side names the release, or SQLite would use neither index.
    release = Q(release=wordnet.release_id)
    by_key = release & Q(key__in=(query, f"{wordnet.key}-{query}"))
    named = Synset.objects.filter(by_key | release & Q(concept=query.lower()))
    return [(key, _BY_NAME) for key in named.values_list("key", flat=True)]


def _by_offset(wordnet: Wordnet, query: str) -> list[Match]:
    """Ids that hold the number, with or without its zeros, and of the part of speech if given."""
    if not (offset := _OFFSET.fullmatch(query)):
        return []
    number, pos = str(int(offset[1])), offset[2]
    whole = re.compile(rf"(?<!\d)0*{number}(?!\d)")
    # Only the index is read for this, and not the rows.
    holding = synsets_of(wordnet).filter(key__contains=number).values_list("key", flat=True)
    found = synsets_of(wordnet).filter(key__among=filter(whole.search, holding))
    if pos:
        found = found.filter(pos__in=("a", "s") if pos in "as" else [pos])
    return [(key, _BY_OFFSET) for key in found.values_list("key", flat=True)]


def _by_word(wordnet: Wordnet, query: str) -> Iterable[Match]:
    for prefix in (spelling.encode() for spelling in spellings(query)):
        last = prefix + b"\xff" if len(prefix) >= _SHORTEST_PREFIX else prefix
        keys = SearchKey.objects.filter(release=wordnet.release_id, text__range=(prefix, last))
        for text, kind, key in keys.values_list("text", "kind", "synset"):
            rest = len(text) - len(prefix)
            if kind in _WAYS:
                yield key, (_PREFIX if rest else _WHOLE_WORD, _WAYS[kind], rest)
            elif not rest:  # An ILI that is repeated, and so is nobody's concept.
                yield key, _BY_NAME


def _by_concept(reference: Wordnet, ranks: dict[str, Rank]) -> dict[str, Rank]:
    rows = synsets_of(reference).filter(key__among=ranks).values_list("concept", "key")
    return {concept: ranks[key] for concept, key in rows if concept} if ranks else {}


def _with_concepts(wordnet: Wordnet, concepts: dict[str, Rank]) -> Iterable[Match]:
    rows = synsets_of(wordnet).filter(concept__among=concepts).values_list("concept", "key")
    for concept, key in rows if concepts else ():
        tier, way, rest = concepts[concept]
        yield key, (tier, way + _ENGLISH_PENALTY, rest)


def _in_order(wordnet: Wordnet, ranks: dict[str, Rank], query: str) -> list[str]:
    whole = [key for key, rank in ranks.items() if rank[0] == _WHOLE_WORD]
    rows = synsets_of(wordnet).filter(key__among=whole).values_list("key", "lemmas")
    gaps = {key: _spelling_gap(lemmas, query) for key, lemmas in rows} if whole else {}
    return sorted(ranks, key=lambda key: (*ranks[key], *gaps.get(key, ()), key))


def _spelling_gap(lemmas: Sequence[str], query: str) -> tuple[int, int]:
    """Among equal matches: as typed, then the same letters; then the synset with fewer lemmas."""
    if query in lemmas:
        return 0, len(lemmas)
    letters = without_vowel_marks(query)
    is_spelt_so = any(without_vowel_marks(lemma) == letters for lemma in lemmas)
    return 1 if is_spelt_so else 2, len(lemmas)

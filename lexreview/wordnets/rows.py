"""Writing a lexicon's synsets, relations and search keys as a release's rows."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from json.encoder import encode_basestring
from operator import attrgetter, itemgetter

from lexreview.bulk import insert_rows
from lexreview.formats.records import Lexicon, SynsetRecord
from lexreview.wordnets.folding import spellings
from lexreview.wordnets.models import Relation, Release, SearchKey, Synset
from ntnmodel.records import Progress

_LISTS = ("lemmas", "roots", "plurals", "definitions", "examples")
_LONGEST_SEARCH_KEY = 200
_LEMMA = SearchKey.Kind.LEMMA.value
_FORM = SearchKey.Kind.FORM.value
_LATER_WORD = SearchKey.Kind.LATER_WORD.value


def _to_json(texts: list[str]) -> str:
    """Quicker than `json.dumps`, which sets up an encoder for each list."""
    return f"[{', '.join(map(encode_basestring, texts))}]" if texts else "[]"


def write_rows(release: Release, lexicon: Lexicon, progress: Progress) -> None:
    stage = f"Importing {lexicon.id}"
    uses = Counter(synset.ili for synset in lexicon.synsets)
    concepts = {s.id: s.ili if uses[s.ili] == 1 else "" for s in lexicon.synsets}
    progress(stage, 0)
    _write_synsets(release, lexicon, concepts)
    progress(stage, 0.4)
    _write_relations(release, lexicon, concepts)
    progress(stage, 0.6)
    _write_search_keys(release, lexicon, concepts)


def _write_synsets(release: Release, lexicon: Lexicon, concepts: dict[str, str]) -> None:
    lists = attrgetter(*_LISTS)
    rows = (
        (release.pk, s.id, s.pos, s.ili, concepts[s.id], s.lexfile, *map(_to_json, lists(s)))
        for s in lexicon.synsets
    )
    insert_rows(Synset, ("release_id", "key", "pos", "ili", "concept", "lexfile", *_LISTS), rows)


def _write_relations(release: Release, lexicon: Lexicon, concepts: dict[str, str]) -> None:
    columns = ("release_id", "source", "type", "target", "source_concept", "target_concept")
    rows = ((release.pk, s, kind, t, concepts[s], concepts[t]) for s, kind, t in lexicon.relations)
    insert_rows(Relation, columns, rows)


def _write_search_keys(release: Release, lexicon: Lexicon, concepts: dict[str, str]) -> None:
    folded = cache(spellings)  # Most words come up several times.
    rows = [
        (release.pk, text[:_LONGEST_SEARCH_KEY].encode(), kind, synset.id)
        for synset in lexicon.synsets
        for text, kind in _search_keys(synset, concepts[synset.id], folded).items()
    ]
    rows.sort(key=itemgetter(1))  # In the index's order, which is far quicker to write.
    insert_rows(SearchKey, ("release_id", "text", "kind", "synset"), rows)


def _search_keys(
    synset: SynsetRecord, concept: str, folded: Callable[[str], set[str]]
) -> dict[str, int]:
    kinds = {text: _LEMMA for lemma in synset.lemmas for text in folded(lemma)}
    phrases = [text for text in kinds if " " in text]
    for form in synset.roots + synset.plurals:
        for text in folded(form):
            kinds.setdefault(text, _FORM)
    for phrase in phrases:
        for word in phrase.split()[1:]:
            for text in folded(word):
                kinds.setdefault(text, _LATER_WORD)
    if synset.ili and not concept:
        kinds[synset.ili] = SearchKey.Kind.REPEATED_ILI.value
    return kinds

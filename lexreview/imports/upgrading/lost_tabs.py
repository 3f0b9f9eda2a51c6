"""A tab file written anew from the WN-LMF that an older reader made of it."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from lexreview.formats.reading.tab import SORTED_FROM, read_tab
from lexreview.formats.records import Lexicon, SynsetRecord, princeton_key
from lexreview.wordnets.models import Release, Synset
from lexreview.wordnets.words.folding import fold

_FORM_ROWS = {"roots": "lemma:root", "plurals": "lemma:brokenplural"}
_OFFSET = slice(-10, None)


def read_lost_tab(release: Release, converted: Lexicon) -> tuple[Lexicon, list[str]]:
    """As today's reader has it, and a phrase for each thing that only the file itself can tell."""
    findings = release.report.get("findings", [])
    refused = {f["message"][:10] for f in findings if f["code"] == "bad_row"}
    # Any synset without a lemma was taken for a gap, whatever the file said.
    unsure = {
        gap.id
        for gap in converted.gaps
        if gap.definitions or gap.examples or gap.id[_OFFSET] in refused
    }
    lines = [f"# {converted.label}\t{converted.language}"]
    _restore_order_of_forms(release, converted)
    words = _sorted_words if _was_sorted(converted) else _words
    for synset in converted.synsets:
        lines += _rows(synset, words(synset))
    for gap in converted.gaps:
        lines += _rows(gap, [] if gap.id in unsure else [("lemma", "GAP!")])
    ilis = {princeton_key(s.id[_OFFSET]): s.ili for s in (*converted.synsets, *converted.gaps)}
    lexicon = read_tab("\n".join(lines).encode(), lambda: ilis)
    lexicon.metadata = release.metadata | {k: v for k, v in lexicon.metadata.items() if v}
    lexicon.version = release.version

    guessed = sum(len(s.roots + s.plurals) for s in converted.synsets if len(s.lemmas) > 1)
    counts = {
        "the lemmas of its roots and plurals, which are guesses": guessed,
        "the rows that were refused": release.report.get("counts", {}).get("bad_row", 0),
        "the synsets with no word, which may be gaps": len(unsure),
    }
    return lexicon, [f"{what} ({count:,})" for what, count in counts.items() if count]


def _restore_order_of_forms(release: Release, converted: Lexicon) -> None:
    """The stored rows kept the file's order, which the WN-LMF did not."""
    rows = Synset.objects.filter(release=release).values_list("key", "roots", "plurals")
    stored = {key: lists for key, *lists in rows}
    for synset in converted.synsets:
        for forms, order in zip(
            (synset.roots, synset.plurals), stored.get(synset.id, ()), strict=False
        ):
            forms.sort(key=[*order, *forms].index)


def _was_sorted(converted: Lexicon) -> bool:
    """As NLTK's Arabic file is, whose forms the reader then places by their letters."""
    # Roots only: that file has two kinds of row for plurals, each sorted by itself.
    lists = [synset.roots for synset in converted.synsets if len(synset.roots) > 1]
    return len(lists) >= SORTED_FROM and all(roots == sorted(roots) for roots in lists)


def _sorted_words(synset: SynsetRecord) -> Iterator[tuple[str, str]]:
    yield from (("lemma", lemma) for lemma in synset.lemmas)
    yield from ((kind, form) for name, kind in _FORM_ROWS.items() for form in getattr(synset, name))


def _words(synset: SynsetRecord) -> Iterator[tuple[str, str]]:
    forms: list[list[tuple[str, str]]] = [[] for _ in synset.lemmas]
    for name, kind in _FORM_ROWS.items():
        owner = -1
        for form in getattr(synset, name):
            owner = _likeliest_owner(form, synset.lemmas, after=owner)
            forms[owner].append((kind, form))
    for lemma, own in zip(synset.lemmas, forms, strict=True):
        yield "lemma", lemma
        yield from own


def _likeliest_owner(form: str, lemmas: list[str], after: int) -> int:
    """By the letters that they have in the same order; of equals, the next after `after`."""

    def likeness(place: int) -> tuple[int, bool]:
        blocks = SequenceMatcher(None, fold(form), fold(lemmas[place])).get_matching_blocks()
        return sum(block.size for block in blocks), place > after

    return max(range(len(lemmas)), key=likeness)


def _rows(synset: SynsetRecord, words: Iterable[tuple[str, str]]) -> list[str]:
    texts = [("def\t0", text) for text in synset.definitions]
    texts += [("exe\t0", text) for text in synset.examples]
    quoted = ((kind, text.replace('"', '""')) for kind, text in (*words, *texts))
    return [f'{synset.id[_OFFSET]}\t{kind}\t"{text}"' for kind, text in quoted]

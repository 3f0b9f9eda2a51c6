"""A tab file written anew from the WN-LMF that an older reader made of it."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher

from lexreview.formats.records import Lexicon, SynsetRecord, princeton_key
from lexreview.formats.tab import read_tab
from lexreview.wordnets.folding import fold
from lexreview.wordnets.models import Release, Synset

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
    orders = _form_orders(release)
    for synset in converted.synsets:
        lines += _rows(synset, _words(synset, orders.get(synset.id, [])))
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


def _form_orders(release: Release) -> Mapping[str, list[str]]:
    """The stored rows kept the file's order of forms, which the WN-LMF did not."""
    rows = Synset.objects.filter(release=release).values_list("key", "roots", "plurals")
    return {key: roots + plurals for key, roots, plurals in rows if roots or plurals}


def _words(synset: SynsetRecord, order: list[str]) -> Iterator[tuple[str, str]]:
    forms: list[list[tuple[str, str]]] = [[] for _ in synset.lemmas]
    places = {form: place for place, form in enumerate(order)}
    for name, kind in _FORM_ROWS.items():
        owner = -1
        for form in sorted(getattr(synset, name), key=lambda form: places.get(form, 0)):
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

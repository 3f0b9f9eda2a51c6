"""The Open Multilingual Wordnet's tab files: lemmas hung on WordNet 3.0's synsets."""

import re
from collections import Counter
from collections.abc import Iterable

from lexreview.formats.encoding.decoding import plain_text
from lexreview.formats.reading import checks, gaps
from lexreview.formats.reading.tab_rows import BadRow, SynsetRows, kind_of
from lexreview.formats.records import (
    FormatError,
    Lexicon,
    NeedsPrinceton,
    Princeton,
    SynsetRecord,
    princeton_key,
)
from lexreview.formats.vocabulary.language_codes import TWO_LETTERS, is_foreign

OMW_VERSION = "1.4"
MOST_ROWS_PER_SYNSET = 1000
SORTED_FROM = 50
"""In so many synsets, forms do not all stand on the last lemma by chance."""
ROW = re.compile(r"(?<![^\r\n])[ \"]*\d{1,8}-[nvars][ \"]*\t", re.I)

_KEY = re.compile(r"\d{1,8}-[nvars]")
_CITATION_WORD = re.compile(r"[^\s\0]+")
# Second wordnets of a language, which must not pass for a new release of the first.
_SIDE_PROJECTS = {"wiktionary": "wikt", "cldr": "cldr"}

_Rows = list[tuple[int, list[str]]]


def read_tab(data: bytes, princeton: Princeton, citation: bytes = b"") -> Lexicon:
    """`citation` is the citation.bib that OMW keeps beside the file."""
    lines = re.split(r"\r\n?|\n", plain_text(data))
    rows = [(number, _cells(line)) for number, line in enumerate(lines, 1) if line.strip()]
    lexicon = _describe(rows)
    if citation:
        lexicon.metadata["citation"] = " ".join(
            _CITATION_WORD.findall(citation.decode(errors="replace"))
        )
    ilis = princeton()
    if not ilis:
        raise NeedsPrinceton(
            "a tab file names the synsets of Princeton WordNet 3.0, which is not here; "
            "first import NLTK's wordnet.zip or fetch omw-en:1.4"
        )
    body = [row for row in rows if not row[1][0].startswith("#")]
    gathered = _gather(lexicon, body)
    _place_sorted_forms(lexicon, gathered.values())
    for key, given in gathered.items():
        synset = SynsetRecord(f"{lexicon.id}-{key}", key[-1], ilis.get(key, ""), line=given.line)
        given.fill(synset)
        lexicon.synsets.append(synset)
    if not any(synset.lemmas for synset in lexicon.synsets):
        raise FormatError(f"line {rows[-1][0]}: not a wordnet: no row gives a lemma")
    gaps.set_gaps_aside(lexicon)
    lexicon.number_senses()
    checks.check_synsets(lexicon)
    return lexicon


def _gather(lexicon: Lexicon, rows: _Rows) -> dict[str, SynsetRows]:
    """By synset. OMW has no satellites, so `-s` is `-a`."""
    lemma_rows = [row for row in rows if len(row[1]) > 2 and kind_of(row[1][1])[1] == "lemma"]
    _refuse_extra_column(lemma_rows)
    language = _rows_language(lemma_rows, lexicon.language)
    synsets: dict[str, SynsetRows] = {}
    sizes: Counter[str] = Counter()
    for number, cells in rows:
        if len(cells) < 3 or not _KEY.fullmatch(key := cells[0].strip().lower()):
            lexicon.report("bad_row", f"{cells[0][:60]} lacks its synset, kind or text", number)
            continue
        key = princeton_key(key.zfill(10))
        sizes[key] += 1
        if sizes[key] > MOST_ROWS_PER_SYNSET:
            raise FormatError(f"line {number}: {key} has over {MOST_ROWS_PER_SYNSET:,} rows")
        synset = synsets.get(key) or SynsetRows(number, language)
        try:
            synset.add(cells[1], [cell.strip() for cell in cells[2:]])
            synsets[key] = synset
        except BadRow as fault:
            lexicon.report("bad_row", f"{key} {fault}", number)
    if lexicon.finding_counts["bad_row"] > sizes.total() / 2:
        first = lexicon.findings[0]
        raise FormatError(f"line {first.line}: {first.message}; most rows are as unreadable")
    return synsets


def _place_sorted_forms(lexicon: Lexicon, synsets: Iterable[SynsetRows]) -> None:
    """NLTK's Arabic file is sorted, so the lemma before a form is only the last by alphabet."""
    telling = [synset for synset in synsets if synset.has_choice_of_owner]
    if len(telling) < SORTED_FROM or any(synset.has_lemma_after_form for synset in telling):
        return
    for synset in telling:
        synset.spread_forms()
    message = f"in all {len(telling):,} synsets with several lemmas, the forms follow the last"
    lexicon.report("sorted_forms", message, telling[0].line)


def _refuse_extra_column(lemma_rows: _Rows) -> None:
    """A cell after a lemma is its variant, but one that most rows repeat is somebody's note."""
    wide = [row for row in lemma_rows if len(row[1]) > 3]
    uses = Counter(cell for _, cells in wide for cell in set(cells[2:]) if cell.strip())
    for text, count in uses.most_common(1):
        if count > max(2, len(lemma_rows) / 2):
            number, cells = next(row for row in wide if text in row[1][2:])
            cause = f"{cells[0]} has a cell too many: {text[:60]!r} stands in most rows"
            raise FormatError(f"line {number}: {cause}, so it is no word")


def _rows_language(lemma_rows: _Rows, declared: str) -> str:
    """The header's, unless no lemma row calls it that."""
    codes = Counter(kind_of(cells[1])[0] for _, cells in lemma_rows)
    if codes and all(is_foreign(code, declared) for code in codes):
        return codes.most_common(1)[0][0]
    return declared


def _cells(line: str) -> list[str]:
    """A spreadsheet pads rows with empty cells, and wraps some cells in quotes."""
    return [
        cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', cell) else cell
        for cell in line.rstrip("\t ").split("\t")
    ]


def _describe(rows: _Rows) -> Lexicon:
    """From the header `# label, language, address, licence`, else from the rows' `arb:lemma`."""
    headers = (cells for _, cells in rows if cells[0].startswith("#") and len(cells) > 1)
    label, code, url, licence = (cell.strip("# ") for cell in [*next(headers, []), *[""] * 4][:4])
    kinds = (cells[1] for _, cells in rows if len(cells) > 2 and ":lemma" in cells[1].lower())
    code = (code or next(kinds, "").split(":")[0]).strip().lower()
    if not re.fullmatch(r"[a-z]{2,3}(-\w{1,20}){0,5}", code):
        raise FormatError("line 1: the language is not named; expected `# label<tab>language`")
    language = TWO_LETTERS.get(code, code)
    metadata = {"url": url, "license": licence}
    return Lexicon(_omw_id(label, language), label or code, language, OMW_VERSION, "tab", metadata)


def _omw_id(label: str, language: str) -> str:
    if label.lower() == "italwordnet":
        return "omw-iwn"
    # OMW has no German but Wiktionary's.
    if (project := _SIDE_PROJECTS.get(label.lower())) and (project, language) != ("wikt", "de"):
        return f"omw-{language}-{project}"
    return f"omw-{language}"

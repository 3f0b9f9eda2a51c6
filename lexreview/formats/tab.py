"""The Open Multilingual Wordnet's tab files: lemmas hung on WordNet 3.0's synsets."""

import re
from collections import Counter

from lexreview.formats import awn, checks
from lexreview.formats.records import (
    FormatError,
    Lexicon,
    NeedsPrinceton,
    Princeton,
    SynsetRecord,
    princeton_key,
)
from lexreview.formats.text import plain_text

OMW_VERSION = "1.4"
MOST_ROWS_PER_SYNSET = 1000
ROW = re.compile(r"(?<![^\r\n])[ \"]*\d{1,8}-[nvars][ \"]*\t", re.I)

_KEY = re.compile(r"\d{1,8}-[nvars]")
_CITATION_WORD = re.compile(r"[^\s\0]+")
_NOT_WORDS = ("GAP!", "PSEUDOGAP!")
# OMW names a wordnet by its two-letter code where there is one.
_TWO_LETTERS = {
    "als": "sq", "bul": "bg", "cat": "ca", "dan": "da", "deu": "de", "ell": "el", "eng": "en",
    "eus": "eu", "fas": "fa", "fin": "fi", "fra": "fr", "glg": "gl", "heb": "he", "hrv": "hr",
    "ind": "id", "isl": "is", "ita": "it", "jpn": "ja", "lit": "lt", "nld": "nl", "nno": "nn",
    "nob": "nb", "pol": "pl", "por": "pt", "ron": "ro", "slk": "sk", "slv": "sl", "spa": "es",
    "swe": "sv", "tha": "th",
}  # fmt: skip
# Second wordnets of a language, which must not pass for a new release of the first.
_SIDE_PROJECTS = {"wiktionary": "wikt", "cldr": "cldr"}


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
    synsets: dict[str, SynsetRecord] = {}
    first_lines: dict[str, int] = {}
    sizes: Counter[str] = Counter()
    for number, cells in rows:
        if cells[0].startswith("#"):
            continue
        if len(cells) < 3 or not _KEY.fullmatch(key := cells[0].strip().lower()):
            lexicon.report("bad_row", f"{cells[0][:60]} lacks its synset, kind or text", number)
            continue
        key = key.zfill(10)
        sizes[key] += 1
        if sizes[key] > MOST_ROWS_PER_SYNSET:
            raise FormatError(f"line {number}: {key} has over {MOST_ROWS_PER_SYNSET:,} rows")
        if key not in synsets:
            ili = ilis.get(princeton_key(key), "")
            synsets[key] = SynsetRecord(f"{lexicon.id}-{key}", key[-1], ili)
            first_lines[synsets[key].id] = number
        if fault := _add(synsets[key], cells):
            lexicon.report("bad_row", f"{key} {fault}", number)
    if lexicon.finding_counts["bad_row"] > sizes.total() / 2:
        first = lexicon.findings[0]
        raise FormatError(f"line {first.line}: {first.message}; most rows are as unreadable")
    if not any(synset.lemmas for synset in synsets.values()):
        raise FormatError(f"line {rows[-1][0]}: not a wordnet: no row gives a lemma")
    for synset in synsets.values():
        if synset.lemmas:
            lexicon.synsets.append(synset)
        else:
            lexicon.keep_gap(synset, first_lines[synset.id])
    checks.check_synsets(lexicon, first_lines)
    return lexicon


def _cells(line: str) -> list[str]:
    """A spreadsheet pads rows with empty cells, and wraps some cells in quotes."""
    return [
        cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', cell) else cell
        for cell in line.rstrip("\t ").split("\t")
    ]


def _describe(rows: list[tuple[int, list[str]]]) -> Lexicon:
    """From the header `# label, language, address, licence`, else from the rows' `arb:lemma`."""
    headers = (cells for _, cells in rows if cells[0].startswith("#") and len(cells) > 1)
    label, code, url, licence = (cell.strip("# ") for cell in [*next(headers, []), *[""] * 4][:4])
    kinds = (cells[1] for _, cells in rows if len(cells) > 2 and ":lemma" in cells[1].lower())
    code = (code or next(kinds, "").split(":")[0]).strip().lower()
    if not re.fullmatch(r"[a-z]{2,3}(-\w{1,20}){0,5}", code):
        raise FormatError("line 1: the language is not named; expected `# label<tab>language`")
    language = _TWO_LETTERS.get(code, code)
    metadata = {"url": url, "license": licence}
    return Lexicon(_omw_id(label, language), label or code, language, OMW_VERSION, "tab", metadata)


def _omw_id(label: str, language: str) -> str:
    if label.lower() == "italwordnet":
        return "omw-iwn"
    # OMW has no German but Wiktionary's.
    if (project := _SIDE_PROJECTS.get(label.lower())) and (project, language) != ("wikt", "de"):
        return f"omw-{language}-{project}"
    return f"omw-{language}"


def _add(synset: SynsetRecord, cells: list[str]) -> str:
    """Returns what is wrong with the row, if anything."""
    kind, rest = cells[1].strip().lower().rpartition(":")[2], cells[2:]
    if kind == "lemma":
        texts = synset.lemmas
    elif kind in ("def", "exe"):
        texts = synset.definitions if kind == "def" else synset.examples
        rest = rest[1:] if rest[0].strip().isdigit() else rest
    elif form := awn.form_kind(kind):
        texts = synset.roots if form == "root" else synset.plurals
    else:
        return f"has a row of the unknown kind {cells[1]!r}"
    text, *more = [cell.strip() for cell in rest if cell.strip()] or [""]
    if more:
        return f"has a cell too many, so its text may be {text[:60]!r} or {more[0][:60]!r}"
    if text and text not in _NOT_WORDS and text not in texts:
        texts.append(text)
    return "" if text else "lacks its text"

"""Princeton WordNet 3.0 from its database files, as NLTK's `wordnet` corpus holds them."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping

from lexreview.formats.encoding.decoding import plain_text
from lexreview.formats.reading import checks
from lexreview.formats.reading.tab import OMW_VERSION
from lexreview.formats.records import (
    FormatError,
    Lexicon,
    SenseLink,
    SenseRecord,
    SynsetRecord,
    princeton_key,
)
from lexreview.formats.vocabulary import licences
from lexreview.formats.vocabulary.sense_links import SENSE_TYPES, canonical_link
from ntnmodel.relations.types import TYPES, Edge, canonical

ID = "omw-en"
DATA_FILES = ("data.adj", "data.adv", "data.verb", "data.noun")
"""In this order, a synset's position is the number of its ILI."""

_POINTERS = {
    "@": "hypernym",
    "~": "hyponym",
    "@i": "instance_hypernym",
    "~i": "instance_hyponym",
    "#m": "holo_member",
    "%m": "mero_member",
    "#p": "holo_part",
    "%p": "mero_part",
    "#s": "holo_substance",
    "%s": "mero_substance",
    ";c": "domain_topic",
    "-c": "has_domain_topic",
    ";r": "domain_region",
    "-r": "has_domain_region",
    ";u": "exemplifies",
    "-u": "is_exemplified_by",
    "=": "attribute",
    "*": "entails",
    ">": "causes",
    "^": "also",
    "&": "similar",
    "$": "similar",
    "!": "antonym",
    "+": "derivation",
    "<": "participle",
    "\\": "pertainym",
}
_BETWEEN_SYNSETS = "0000"
_WORD_NUMBERS = re.compile("[0-9a-fA-F]{4}")
_SENSE_KEY_TYPES = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
_SYNSET = re.compile("[0-9]{8}-[nvars]")
_ADJECTIVE_POSITION = re.compile(r"\((a|p|ip)\)$")
_FIRST_EXAMPLE = re.compile(r'[;:]\s*"')
_METADATA = {
    "license": licences.PRINCETON,
    "url": "https://wordnet.princeton.edu/",
    "citation": "Christiane Fellbaum (ed.). 1998. WordNet: An Electronic Lexical Database. "
    "MIT Press.",
}

_Pointer = tuple[SynsetRecord, str, str, str]
"""Its synset, its symbol, the target's `08276720-n`, and two word numbers in hexadecimal."""


def _lines(files: Mapping[str, bytes]) -> Iterator[tuple[str, int, str]]:
    for name in DATA_FILES:
        if name not in files:
            raise FormatError(f"WordNet's {name} is missing")
        for number, line in enumerate(plain_text(files[name]).split("\n"), 1):
            if line[:1].strip():
                yield name, number, line
            elif (release := re.search(r"Word[Nn]et (\d[\d.]*\d)", line)) and release[1] != "3.0":
                raise FormatError(
                    f"{name}, line {number}: this is WordNet {release[1]}, and only the ILIs of "
                    "3.0 follow from the database files; import its WN-LMF release"
                )


def read_ilis(files: Mapping[str, bytes]) -> dict[str, str]:
    return {
        princeton_key(f"{line[:8]}-{line[12:13]}"): f"i{position}"
        for position, (_, _, line) in enumerate(_lines(files), 1)
    }


def ilis_by_offset(synsets: Iterable[tuple[str, str]]) -> dict[str, str]:
    """From the (id, ILI) pairs of omw-en."""
    return {princeton_key(synset_id.removeprefix(f"{ID}-")): ili for synset_id, ili in synsets}


def read_wndb(files: Mapping[str, bytes]) -> Lexicon:
    lexicon = Lexicon(ID, "Princeton WordNet 3.0", "en", OMW_VERSION, "nltk", dict(_METADATA))
    names = re.findall(r"^(\d+)\s+(\S+)", plain_text(files.get("lexnames", b"")), re.M)
    lexfiles = dict(names)
    synsets: dict[str, SynsetRecord] = {}
    pointers: list[_Pointer] = []
    for position, (name, number, line) in enumerate(_lines(files), 1):
        try:
            synset, links = _parse(line, f"i{position}", lexfiles)
        except (ValueError, IndexError):
            raise FormatError(f"{name}, line {number}: not a WordNet synset") from None
        if (key := princeton_key(synset.id[-10:])) in synsets:
            raise FormatError(f"{name}, line {number}: the synset {key} is there twice")
        synsets[key] = synset
        pointers += links
    if missing := next((key for _, _, key, _ in pointers if key not in synsets), None):
        raise FormatError(f"WordNet's data files are cut short: they lack the synset {missing}")
    lexicon.synsets = list(synsets.values())
    lexicon.number_senses()
    _follow(lexicon, pointers, synsets)
    lexicon.digest = hashlib.sha256(b"".join(files[name] for name in DATA_FILES)).hexdigest()
    lexicon.file_name = "wordnet"
    checks.check_hierarchy(lexicon, {})
    return lexicon


def _follow(lexicon: Lexicon, pointers: list[_Pointer], synsets: dict[str, SynsetRecord]) -> None:
    edges: dict[Edge, None] = {}
    links: dict[SenseLink, None] = {}
    for source, symbol, key, numbers in pointers:
        kind, target = _POINTERS[symbol], synsets[key]
        if numbers == _BETWEEN_SYNSETS and kind in TYPES:
            edges[canonical(source.id, kind, target.id)] = None
            if symbol == "&" and source.pos == "s":
                _name_head(source, target)
        elif kind not in SENSE_TYPES:
            lexicon.report("unknown_relation", f"{source.id} has a {kind} between words")
        elif not ((word := _word(source, numbers[:2])) and (other := _word(target, numbers[2:]))):
            lexicon.report("dangling_sense", f"a {kind} of {source.id} names no word")
        elif (source.id, word) != (target.id, other):
            links[canonical_link(SenseLink(source.id, word, kind, target.id, other))] = None
    lexicon.relations = [edge for edge in edges if edge[0] != edge[2]]
    lexicon.sense_relations = list(links)


def _word(synset: SynsetRecord, number: str) -> str:
    place = int(number, 16)
    return synset.senses[place - 1].lemma if 0 < place <= len(synset.senses) else ""


def _name_head(satellite: SynsetRecord, head: SynsetRecord) -> None:
    """A satellite's sense keys end with the first word of its head, and that word's number."""
    for first in head.senses[:1]:
        word, _, rest = first.identifier.rpartition("%")
        for sense in satellite.senses:
            if sense.identifier.endswith("::"):
                sense.identifier = f"{sense.identifier[:-1]}{word}:{rest.split(':')[2]}"


def _sense(word: str, lex_id: str, pos: str, lexfile: str) -> SenseRecord:
    word = _ADJECTIVE_POSITION.sub("", word) if word[-1] == ")" else word
    key = f"{word.lower()}%{_SENSE_KEY_TYPES[pos]}:{lexfile}:{int(lex_id, 16):02}::"
    return SenseRecord(word.replace("_", " "), identifier=key)


def _parse(line: str, ili: str, lexfiles: Mapping[str, str]) -> tuple[SynsetRecord, list[_Pointer]]:
    head, gloss = line.split("|", 1)
    offset, lexfile, pos, word_count, *rest = head.split()
    if not _SYNSET.fullmatch(f"{offset}-{pos}"):
        raise ValueError(offset)
    synset = SynsetRecord(f"{ID}-{offset}-{pos}", pos, ili, lexfile=lexfiles.get(lexfile, ""))
    words_end = 2 * int(word_count, 16)
    words = zip(rest[:words_end:2], rest[1:words_end:2], strict=True)
    synset.set_senses([_sense(word, lex_id, pos, lexfile) for word, lex_id in words])
    example = _FIRST_EXAMPLE.search(gloss)
    definition = gloss[: example.start()] if example else gloss
    synset.definitions = [definition.strip("; \r")]
    synset.examples = [
        text.strip() for text in re.findall(r'"([^"]+)"', gloss[len(definition) :]) if text.strip()
    ]
    first = words_end + 1
    links = [
        (synset, rest[at], princeton_key(f"{rest[at + 1]}-{rest[at + 2]}"), rest[at + 3])
        for at in range(first, first + 4 * int(rest[words_end]), 4)
        if rest[at] in _POINTERS
    ]
    if not all(_WORD_NUMBERS.fullmatch(numbers) for *_, numbers in links):
        raise ValueError(offset)
    return synset, links

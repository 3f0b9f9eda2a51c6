"""Princeton WordNet 3.0 from its database files, as NLTK's `wordnet` corpus holds them."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping

from lexreview.formats import checks
from lexreview.formats.records import FormatError, Lexicon, SynsetRecord, princeton_key
from lexreview.formats.tab import OMW_VERSION
from lexreview.formats.text import plain_text
from ntnmodel.relations import Edge, canonical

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
}
_BETWEEN_SYNSETS = "0000"
_SYNSET = re.compile("[0-9]{8}-[nvars]")
_ADJECTIVE_POSITION = re.compile(r"\((a|p|ip)\)$")
_FIRST_EXAMPLE = re.compile(r'[;:]\s*"')
_METADATA = {
    "license": "https://wordnet.princeton.edu/license-and-commercial-use",
    "url": "https://wordnet.princeton.edu/",
    "citation": "Christiane Fellbaum (ed.). 1998. WordNet: An Electronic Lexical Database. "
    "MIT Press.",
}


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
    ids: dict[str, str] = {}
    pointers: list[Edge] = []
    for position, (name, number, line) in enumerate(_lines(files), 1):
        try:
            synset, links = _parse(line, f"i{position}", lexfiles)
        except (ValueError, IndexError):
            raise FormatError(f"{name}, line {number}: not a WordNet synset") from None
        if (key := princeton_key(synset.id[-10:])) in ids:
            raise FormatError(f"{name}, line {number}: the synset {key} is there twice")
        ids[key] = synset.id
        lexicon.synsets.append(synset)
        pointers += links
    if missing := next((key for _, _, key in pointers if key not in ids), None):
        raise FormatError(f"WordNet's data files are cut short: they lack the synset {missing}")
    edges = (canonical(source, kind, ids[key]) for source, kind, key in pointers)
    lexicon.relations = [edge for edge in dict.fromkeys(edges) if edge[0] != edge[2]]
    lexicon.digest = hashlib.sha256(b"".join(files[name] for name in DATA_FILES)).hexdigest()
    lexicon.file_name = "wordnet"
    checks.check_hierarchy(lexicon, {})
    return lexicon


def _parse(line: str, ili: str, lexfiles: Mapping[str, str]) -> tuple[SynsetRecord, list[Edge]]:
    head, gloss = line.split("|", 1)
    offset, lexfile, pos, word_count, *rest = head.split()
    if not _SYNSET.fullmatch(f"{offset}-{pos}"):
        raise ValueError(offset)
    synset = SynsetRecord(f"{ID}-{offset}-{pos}", pos, ili, lexfile=lexfiles.get(lexfile, ""))
    words_end = 2 * int(word_count, 16)
    synset.lemmas = [
        _ADJECTIVE_POSITION.sub("", word).replace("_", " ") for word in rest[:words_end:2]
    ]
    example = _FIRST_EXAMPLE.search(gloss)
    definition = gloss[: example.start()] if example else gloss
    synset.definitions = [definition.strip("; \r")]
    synset.examples = [
        text.strip() for text in re.findall(r'"([^"]+)"', gloss[len(definition) :]) if text.strip()
    ]
    first = words_end + 1
    links = [
        (synset.id, _POINTERS[rest[at]], princeton_key(f"{rest[at + 1]}-{rest[at + 2]}"))
        for at in range(first, first + 4 * int(rest[words_end]), 4)
        if rest[at + 3] == _BETWEEN_SYNSETS and rest[at] in _POINTERS
    ]
    return synset, links

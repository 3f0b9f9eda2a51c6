"""Any supported file to its wordnets."""

import hashlib
import posixpath
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from lexreview.formats.encoding import containers
from lexreview.formats.encoding.decoding import unicode_encoding
from lexreview.formats.memory import collector_paused
from lexreview.formats.reading import nltk_corpora, tab, wndb
from lexreview.formats.reading.lmf_reader import read_lmf
from lexreview.formats.records import (
    FormatError,
    Lexicon,
    Princeton,
    has_control_character,
    one_line,
)

_NOT_A_WORDNET = (
    "not a wordnet: expected WN-LMF or Arabic WordNet XML, "
    "or OMW's rows of synset, kind and text, in that order and separated by tabs"
)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put a file's name in front of any refusal."""
    try:
        yield
    except FormatError as error:
        raise type(error)(f"{name}: {error}" if name else str(error)) from None


@collector_paused()
def read_wordnets(
    path: Path,
    princeton: Princeton = nltk_corpora.princeton_ilis,
    progress: Callable[[float], None] = lambda share: None,
    name: str = "",
) -> list[Lexicon]:
    """Every lexicon in the file, bases before extensions. A refusal starts with `name`."""
    with naming(name or path.name):
        files = containers.unpack(path)
        lexicons = _read_files(files, cache(princeton), progress)
        if not lexicons:
            raise FormatError(f"the archive holds no wordnet: {', '.join(list(files)[:5])}")
        [(commonest, count)] = Counter(lexicon.id for lexicon in lexicons).most_common(1)
        if count > 1:
            raise FormatError(f"it holds {count} lexicons with the id {commonest}")
    for lexicon in lexicons:
        lexicon.file_name = one_line(lexicon.file_name or name or path.name)
    return sorted(lexicons, key=lambda lexicon: lexicon.extends is not None)


def _read_files(
    files: dict[str, bytes], princeton: Princeton, progress: Callable[[float], None]
) -> list[Lexicon]:
    lexicons = []
    if any(posixpath.basename(member) == "data.noun" for member in files):
        english = {posixpath.basename(member): data for member, data in files.items()}
        lexicons.append(wndb.read_wndb(english))
        princeton = cache(lambda: wndb.read_ilis(english))
    for done, (member, data) in enumerate(files.items()):

        def advance(share: float, done: int = done) -> None:
            progress((done + share) / len(files))

        with naming(member):
            found = _read_member(member, files, princeton, advance)
            for lexicon in found:
                _refuse_broken_ids(lexicon)
        digest = hashlib.sha256(data).hexdigest() if found else ""
        for lexicon in found:
            lexicon.file_name, lexicon.digest = posixpath.basename(member), digest
        lexicons += found
    return lexicons


def _refuse_broken_ids(lexicon: Lexicon) -> None:
    """Here and not in the parser, which must go on reading every file that is already stored."""
    for synset in (*lexicon.synsets, *lexicon.gaps):
        for name, text in (("synset id", synset.id), ("ILI", synset.ili)):
            if has_control_character(text):
                cause = f"the {name} {text} holds a line break or a control character"
                raise FormatError(f"line {synset.line}: {cause}")


def _read_member(
    member: str, files: dict[str, bytes], princeton: Princeton, progress: Callable[[float], None]
) -> list[Lexicon]:
    """An archive's README, licence and DTD are passed over; a file on its own is not."""
    data = files[member]
    head = data[:65536].decode(unicode_encoding(data), "replace").lstrip()
    if head.startswith("<") and (not member or "<LexicalResource" in head):
        is_dtd = member.endswith((".dtd", ".xsd", ".md"))
        return [] if is_dtd else read_lmf(data, princeton, progress)
    if tab.ROW.search(head) and (not member or member.lower().endswith((".tab", ".tsv"))):
        citation = files.get(posixpath.join(posixpath.dirname(member), "citation.bib"), b"")
        return [tab.read_tab(data, princeton, citation)]
    if member:
        return []
    raise FormatError(f"line 1: {_NOT_A_WORDNET}" if head else "the file is empty")

"""The plain records that every wordnet reader yields."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ntnmodel.relations import Edge

FINDINGS_KEPT = 1000
"""Of each code; the rest are only counted."""

GAP_NOTE = "lexical gap"
"""Marks a tab file's gaps in the WN-LMF written from it."""

Princeton = Callable[[], Mapping[str, str]]
"""Gives the ILI of each WordNet 3.0 synset, by its `08276720-n`; called only when needed."""


_LONGEST_MESSAGE = 600
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(message: str) -> str:
    """For a message that quotes a file, and goes to a database, a page or a terminal."""
    line = _CONTROL.sub(lambda found: repr(found[0])[1:-1], message)
    if len(line) <= _LONGEST_MESSAGE:
        return line
    return f"{line[: _LONGEST_MESSAGE // 2]}…{line[1 - _LONGEST_MESSAGE // 2 :]}"


class FormatError(Exception):
    """A file cannot be used. The message is one line, with the place and the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(one_line(message))


class NeedsPrinceton(FormatError):
    """The file would be usable if Princeton WordNet 3.0 were at hand."""


@dataclass(slots=True)
class SynsetRecord:
    id: str
    pos: str
    ili: str = ""
    """Empty where the file has none, or only proposes one (`in`)."""
    lemmas: list[str] = field(default_factory=list)
    roots: list[str] = field(default_factory=list)
    plurals: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    lexfile: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """Something untidy that does not stop an import."""

    code: str
    message: str
    line: int | None = None


@dataclass
class Lexicon:
    id: str
    label: str
    language: str
    version: str
    format: str
    """`lmf`, `awn`, `tab` or `nltk`."""
    metadata: dict[str, str] = field(default_factory=dict)
    """What an export carries over: email, license, url, citation and the like."""
    synsets: list[SynsetRecord] = field(default_factory=list)
    relations: list[Edge] = field(default_factory=list)
    """Canonical, each once, and both ends exist."""
    findings: list[Finding] = field(default_factory=list)
    extends: tuple[str, str] | None = None
    """The id and version of an extension's base."""
    finding_counts: Counter[str] = field(default_factory=Counter)
    gaps: list[SynsetRecord] = field(default_factory=list)
    """Concepts that a tab file says have no word. They are exported, but not reviewed."""
    file_name: str = ""
    """Of its own file, where that is inside an archive."""
    document: bytes = field(default=b"", repr=False)
    """The unpacked file, if it is XML."""
    digest: str = ""
    """The SHA-256 of the unpacked source, so the same under any compression."""
    entries: dict[str, str] = field(default_factory=dict)
    """The lemma of each LexicalEntry id, which an extension's senses may refer to."""
    form_owners: set[tuple[str, str]] = field(default_factory=set)
    """(lemma, root or plural) pairs, where the file says whose a form is."""
    unknown_relations: list[Edge] = field(default_factory=list)
    """Of types that WN-LMF lacks. A conversion writes them as `other`."""
    external: list[SynsetRecord] = field(default_factory=list)
    """What an extension adds to its base's synsets."""
    external_senses: list[tuple[str, str]] = field(default_factory=list)
    """An extension's (entry id in the base, synset id) pairs."""

    def report(self, code: str, message: str, line: int | None = None) -> None:
        self.finding_counts[code] += 1
        if self.finding_counts[code] <= FINDINGS_KEPT:
            self.findings.append(Finding(code, one_line(message), line))

    def keep_gap(self, synset: SynsetRecord, line: int) -> None:
        self.gaps.append(synset)
        self.report("lexical_gap", f"{synset.id} has no word in this language", line)


@dataclass(frozen=True, slots=True)
class Addition:
    """A relation to write, with its provenance."""

    edge: Edge
    contributor: str = ""
    date: str = ""
    source: str = ""
    note: str = ""


def princeton_key(reference: str) -> str:
    """Sources disagree on whether a satellite is `-s` or `-a`; the offset is the same."""
    return reference[:-1] + "a" if reference.endswith("-s") else reference

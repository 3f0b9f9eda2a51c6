"""The plain records that every wordnet reader yields."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ntnmodel.relations.types import Edge

FINDINGS_KEPT = 1000
"""Of each code; the rest are only counted."""

GAP_NOTE = "lexical gap"
"""Marks a tab file's gaps in the WN-LMF written from it."""

Princeton = Callable[[], Mapping[str, str]]
"""Gives the ILI of each WordNet 3.0 synset, by its `08276720-n`; called only when needed."""


_LONGEST_MESSAGE = 600
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def has_control_character(text: str) -> bool:
    """Line breaks and the marks that reorder text count too."""
    return not text.isprintable() and bool(_CONTROL.search(text))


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


Forms = tuple[tuple[str, str], ...]
"""(`root`, `plural` or `variant`, the form) pairs."""


class Pronunciation(NamedTuple):
    text: str
    variety: str = ""
    audio: str = ""
    notation: str = ""


@dataclass(slots=True)
class SenseRecord:
    lemma: str
    id: str = ""
    entry: str = ""
    """The id of its LexicalEntry."""
    identifier: str = ""
    """Its `dc:identifier`: in English, Princeton's sense key."""
    forms: Forms = ()
    is_lexicalized: bool = True
    """Else it is a paraphrase, or the mark of a gap."""
    counts: tuple[int, ...] = ()
    pronunciations: tuple[Pronunciation, ...] = ()

    @property
    def is_word(self) -> bool:
        return self.is_lexicalized and bool(self.lemma.strip())

    def forms_of(self, kind: str) -> list[str]:
        return [form for each, form in self.forms if each == kind]


class SenseLink(NamedTuple):
    """A relation from a lemma of one synset to a lemma of another, or to that whole synset."""

    source: str
    source_lemma: str
    type: str
    target: str
    target_lemma: str = ""
    subtype: str = ""
    """The `dc:type` of an `other`."""


WrittenSenseLink = tuple[str, str, str, str, int]
"""As the file has it: sense id, type, sense or synset id, subtype and line."""


class ForeignText(NamedTuple):
    kind: str
    """`definition` or `example`."""
    language: str
    text: str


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
    foreign_texts: tuple[ForeignText, ...] = ()
    """Definitions and examples in a language other than the wordnet's."""
    is_gap: bool = False
    """The file says that the language has no word for it."""
    senses: list[SenseRecord] = field(default_factory=list, compare=False)
    line: int | None = field(default=None, compare=False)

    def set_senses(self, senses: list[SenseRecord]) -> None:
        """The lemmas, roots and plurals follow from them."""
        self.senses = senses
        words = [sense for sense in senses if sense.is_word]
        self.lemmas = list({sense.lemma: None for sense in words})
        if forms := {form: None for sense in words for form in sense.forms}:
            self.roots = [form for kind, form in forms if kind == "root"]
            self.plurals = [form for kind, form in forms if kind == "plural"]

    def add_text(self, kind: str, text: str, foreign_language: str) -> None:
        if foreign_language:
            self.foreign_texts += (ForeignText(kind, foreign_language, text),)
        else:
            (self.definitions if kind == "definition" else self.examples).append(text)

    def all_senses(self) -> list[SenseRecord]:
        """A record that was given only lemmas has a sense for each, and its forms on the last."""
        if self.senses or not self.lemmas:
            return self.senses
        senses = [SenseRecord(lemma) for lemma in self.lemmas]
        roots, plurals = (("root", f) for f in self.roots), (("plural", f) for f in self.plurals)
        senses[-1].forms = (*roots, *plurals)
        return senses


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
    metadata: dict[str, Any] = field(default_factory=dict)
    """What an export carries over: email, license, url, citation, requires and the like."""
    synsets: list[SynsetRecord] = field(default_factory=list)
    relations: list[Edge] = field(default_factory=list)
    """Canonical, each once, and both ends are in `synsets`."""
    findings: list[Finding] = field(default_factory=list)
    extends: tuple[str, str] | None = None
    """The id and version of an extension's base."""
    finding_counts: Counter[str] = field(default_factory=Counter)
    gaps: list[SynsetRecord] = field(default_factory=list)
    """Concepts that the file says have no word. They are exported, but not reviewed."""
    gap_relations: list[Edge] = field(default_factory=list)
    """The file's relations that have a gap at an end."""
    over_gaps: set[Edge] = field(default_factory=set)
    """Those of `relations` that the file states only by way of a gap."""
    sense_relations: list[SenseLink] = field(default_factory=list)
    """Canonical, and each once."""
    subtypes: dict[Edge, list[str]] = field(default_factory=dict)
    """The `dc:type`s of each `other` relation between synsets."""
    requires: list[tuple[str, str]] = field(default_factory=list)
    """The id and version of each lexicon whose relations it relies on."""
    file_name: str = ""
    """Of its own file, where that is inside an archive."""
    document: bytes = field(default=b"", repr=False)
    """The unpacked file, if it is XML."""
    digest: str = ""
    """The SHA-256 of the unpacked source, so the same under any compression."""
    entries: dict[str, str] = field(default_factory=dict)
    """The lemma of each LexicalEntry id, which an extension's senses may refer to."""
    unknown_relations: list[Edge] = field(default_factory=list)
    """Of types that WN-LMF lacks. A conversion writes them as `other`."""
    external: list[SynsetRecord] = field(default_factory=list)
    """What an extension adds to its base's synsets."""
    external_senses: list[tuple[str, str]] = field(default_factory=list)
    """An extension's (entry id in the base, synset id) pairs."""
    external_sense_relations: list[WrittenSenseLink] = field(default_factory=list)
    """An extension's, which can be followed only on its base."""
    has_own_id: bool = True
    """Else the file gives none, and the reader has made one."""

    @property
    def base_id(self) -> str:
        return self.extends[0] if self.extends else self.id

    def report(self, code: str, message: str, line: int | None = None) -> None:
        self.finding_counts[code] += 1
        if self.finding_counts[code] <= FINDINGS_KEPT:
            self.findings.append(Finding(code, one_line(message), line))

    def number_senses(self) -> None:
        """For a format whose senses have no ids: those of the WN-LMF written from it."""
        senses = (sense for synset in (*self.synsets, *self.gaps) for sense in synset.senses)
        for number, sense in enumerate(senses, 1):
            sense.id = f"{self.id}-s{number}"

    def stated_relations(self) -> list[Edge]:
        """As the file has them: through its gaps, not over them."""
        return [edge for edge in self.relations if edge not in self.over_gaps] + self.gap_relations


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

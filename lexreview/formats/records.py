"""The plain records that every wordnet reader yields."""

from dataclasses import dataclass, field

from ntnmodel.relations import Edge


class FormatError(Exception):
    """A file cannot be used. The message is one line, with the place and the cause."""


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

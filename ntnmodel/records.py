"""What goes into a run and what comes out of it. No torch here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from ntnmodel.relations.types import Edge

Origin = Literal["copied", "bridged", "model"]

Progress = Callable[[str, float], None]
"""Called often with a stage's name and the share of that stage done. It may raise to cancel."""
Report = Callable[[float], None]
"""Called with the share of some work that is done."""


def part_of(report: Report, start: float, end: float) -> Report:
    return lambda done: report(start + done * (end - start))


def silent(done: float) -> None:
    """The report of work that nobody watches."""


class ModelError(Exception):
    """A run cannot go on. The message names the cause and the way out."""


@dataclass(frozen=True, slots=True)
class Synset:
    id: str
    pos: str
    lemmas: Sequence[str]
    concept: str = ""
    """The ILI; empty where there is none, or where this wordnet repeats it."""
    definition: str = ""
    roots: Sequence[str] = ()
    lexfile: str = ""


@dataclass(frozen=True, slots=True)
class Decision:
    """A candidate that people accepted or rejected."""

    edge: Edge
    accepted: bool
    reason: str = ""
    """Of a rejection: unrelated, reversed, too_general, wrong_type, bad_ili, or empty."""


@dataclass
class Wordnet:
    """One lexicon. Every edge is canonical and joins two of its own synsets."""

    id: str
    language: str
    synsets: Sequence[Synset]
    relations: Sequence[Edge] = ()
    """Those in its file."""
    inherited: Sequence[Edge] = ()
    is_reference: bool = False
    reference: str = ""
    """The id of the wordnet over whose hierarchy this one's gaps are bridged."""
    decisions: Sequence[Decision] = ()
    withheld: Sequence[Edge] = ()
    """With an adjudicator: these teach nothing and are not proposed again."""
    parentless: frozenset[str] = frozenset()
    """Synsets that rightly have no parent."""
    blocked: frozenset[str] = frozenset()
    """Synsets that may be no candidate's target."""
    bad_links: frozenset[str] = frozenset()
    """Synsets whose ILI link was flagged as wrong."""


class Evidence(TypedDict, total=False):
    """Why a relation is proposed, as JSON that a card can put into words."""

    attested_in: list[str]
    """Ids of the other wordnets whose files have the relation."""
    accepted_in: list[str]
    """Ids of the other wordnets in which it was accepted."""
    skipped: list[str]
    """The concepts that a bridge passes over, nearest first."""
    gloss_term: str
    """The target's lemma, as the source's gloss has it."""
    head: str
    """The head of the source's compound, which is a lemma of the target."""
    neighbours: list[str]
    """Synsets of this wordnet, like the source in meaning, that have this relation."""
    twin: str
    """For a source with no ILI, the concept that it most resembles."""
    ntn_rank: int
    reversed: bool
    """A lexicographer rejected the opposite relation as running the wrong way."""


@dataclass(frozen=True, slots=True)
class Proposal:
    wordnet: str
    edge: Edge
    origin: Origin
    confidence: float | None
    """The probability that it is right; None until a model has scored it."""
    evidence: Evidence


@dataclass
class Outcome:
    proposals: list[Proposal]
    metrics: list[dict[str, Any]] = field(default_factory=list)
    """Held-out evaluation, one row per scorer, wordnet, relation and origin."""
    losses: list[float] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Sentences for the admin, such as which relation types were left out and why."""
    regression: str = ""
    """Why this model is clearly worse than the previous one; empty if it is not."""

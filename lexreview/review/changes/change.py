"""One atomic edit of a wordnet. Review knows no more of a kind than this interface."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from lexreview.errors import Refusal
from lexreview.formats.records import Addition
from lexreview.review.changes.view import Closeup, View
from lexreview.review.choices import MarkKind
from lexreview.wordnets.models import Synset, Wordnet
from ntnmodel.relations.types import Edge

MAIN_COLUMNS = ("source", "relation", "target")
PARENT = "parent"
"""The contest between a synset's possible parents."""


class Obstacle(Refusal):
    """Why a change cannot be accepted. `path` holds the synsets that show it.

    is_moot: what it says holds already.
    is_no_question: nobody may put it forward, even to reject it.
    """

    def __init__(
        self,
        fault: str,
        summary: str,
        path: Sequence[str] = (),
        is_moot: bool = False,
        is_no_question: bool = False,
    ) -> None:
        super().__init__(" ".join([summary, " → ".join(path)]).strip())
        self.fault, self.summary, self.path = fault, summary, path
        self.is_moot, self.is_no_question = is_moot, is_no_question


@dataclass
class Reach:
    """The candidates that accepting or withdrawing some changes may close, or bring back."""

    touching: set[str] = field(default_factory=set)
    """Any with an end among these."""
    within: set[str] = field(default_factory=set)
    """Any with both ends among these, and any in a contest from one of `contested`."""
    contested: set[str] = field(default_factory=set)
    hubs: set[str] = field(default_factory=set)
    """A part of `within`, usually small, at which each of those candidates has an end."""


@dataclass(frozen=True, slots=True)
class Change(ABC):
    """Its defaults suit a kind that changes what one synset holds."""

    kind: ClassVar[str]
    columns: ClassVar[tuple[str, ...]]
    """What a sheet or a request must give."""
    ends: ClassVar[tuple[str, ...]] = ("source",)
    """The columns that name synsets."""

    source: str
    relation: str = ""
    target: str = ""
    details: str = ""
    """Any other columns, as JSON."""

    # What it is

    @classmethod
    def from_cells(cls, cells: Mapping[str, str]) -> Self:
        """In the one form in which it is stored, however a person put it."""
        given = {name: cells.get(name, "") for name in cls.columns}
        source, relation, target = (given.pop(name, "") for name in MAIN_COLUMNS)
        return cls(source, relation, target, json.dumps(given, sort_keys=True) if given else "")

    @property
    def cells(self) -> dict[str, str]:
        main = {name: getattr(self, name) for name in MAIN_COLUMNS}
        return {"change": self.kind, **main, **json.loads(self.details or "{}")}

    @property
    def synsets(self) -> tuple[str, ...]:
        return tuple(getattr(self, end) for end in self.ends)

    def with_ids(self, synsets: Sequence[str]) -> Self:
        return replace(self, **dict(zip(self.ends, synsets, strict=True)))

    def with_cells(self, **others: str) -> Self:
        return self.from_cells(self.cells | others)

    def key(self, wordnet: Wordnet) -> str:
        """Its identity in short, the same in every run and on every site."""
        return hashlib.sha256("\0".join((wordnet.key, *self.identity)).encode()).hexdigest()[:20]

    @property
    def identity(self) -> tuple[str, ...]:
        return self.kind, self.source, self.relation, self.target, self.details

    def __str__(self) -> str:
        return " ".join(self.cells[name] for name in self.columns)

    # On a card

    @property
    def contest(self) -> str:
        """Changes from one source with the same contest are rivals, and share a card."""
        return ""

    @property
    def card(self) -> str:
        return f"{self.source} {self.contest}" if self.contest else " ".join(self.identity)

    def has_lost(self, view: View) -> bool:
        """Whether a rival was accepted."""
        return False

    def reason_for(self, right: "Change", view: View) -> str:
        """Why it is rejected, where a person puts `right` in its place."""
        return ""

    @property
    def closing_marks(self) -> set[tuple[str, str]]:
        """(kind, synset) of each mark that takes it out of the queue."""
        blocked = {(MarkKind.BLOCKED.value, self.target)} if "target" in self.ends else set()
        parentless = {(MarkKind.PARENTLESS.value, self.source)} if self.contest == PARENT else set()
        return blocked | parentless

    # On the view

    def check_cells(self) -> None:  # noqa: B027
        """Raise a Refusal if it could be a change of no wordnet."""

    @abstractmethod
    def check(self, near: Closeup) -> Obstacle | None:
        """Why it may not be accepted now. Its synsets exist."""

    def apply(self, view: View) -> None:
        if not self.is_accepted(view):
            view.edits[self.source] = (*view.edits.get(self.source, ()), self)

    def withdraw(self, view: View) -> None:
        if self.is_accepted(view):
            view.edits[self.source] = tuple(e for e in view.edits[self.source] if e != self)

    def is_accepted(self, view: View) -> bool:
        return self in view.edits.get(self.source, ())

    def edit(self, synset: Synset) -> None:  # noqa: B027
        """Make its source, as fetched from the release, what it is now."""

    def is_in(self, view: View) -> bool:
        """Whether the view has it, from a verdict or otherwise."""
        return self.is_accepted(view) or self.is_in_file(view)

    @abstractmethod
    def is_in_file(self, view: View) -> bool: ...

    def is_redundant(self, view: View, with_accepted: bool) -> bool:
        """Whether it follows from the rest of the release, and of the accepted changes if asked."""
        return False

    def is_outgrown(self, view: View, was_outgrown: bool) -> bool:
        """Whether a release has made it redundant, and it still is.

        was_outgrown: as its decision notes, where other accepted changes have a part in that.
        """
        return not self.is_in_file(view) and self.is_redundant(view, was_outgrown)

    @classmethod
    def widen(cls, reach: Reach, changes: Collection[Self], views: Iterable[View]) -> None:
        reach.touching.update(key for change in changes for key in change.synsets)

    # Beyond review

    @abstractmethod
    def file_edits(self, **provenance: str) -> list[Addition]: ...

    @property
    def stated_edge(self) -> Edge | None:
        """The relation that it states, which a run learns and a later release may hold."""
        return None


def synsets_in(changes: Iterable[Change]) -> set[str]:
    return {key for change in changes for key in change.synsets}

"""A new relation between two synsets, and in words why one cannot be accepted."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Self

from django.utils.translation import gettext_lazy as _

from lexreview.errors import Refusal
from lexreview.formats.records import Addition
from lexreview.review.changes.change import PARENT, Change, Obstacle, Reach
from lexreview.review.changes.view import Closeup, View
from lexreview.review.choices import Reason
from ntnmodel.relations import rules
from ntnmodel.relations.definitions import ENDS, Ends, loop_types
from ntnmodel.relations.rules import Fault, Violation
from ntnmodel.relations.types import PARENT_TYPES, TYPES, Edge, canonical

FAULT_WORDS = {
    Fault.SELF_LOOP: _("A synset cannot be related to itself."),
    Fault.KNOWN: _("The wordnet already has this relation."),
    Fault.IMPLIED: _("This already follows from known relations."),
    Fault.CYCLE: _("This would close a cycle."),
    Fault.PART_OF_SPEECH: _("This relation cannot join these parts of speech."),
    Fault.INSTANCE_PARENT: _("An instance cannot be a parent."),
    Fault.MIXED_PARENTS: _("A synset cannot be both an instance and a kind of something."),
    Fault.HAS_CHILDREN: _("A synset that has children cannot be an instance."),
}

_ENDS_WORDS = {
    Ends.ALIKE: _("Both ends must be of the same part of speech."),
    Ends.NOUNS: _("Both ends must be nouns."),
    Ends.VERBS: _("Both ends must be verbs."),
    Ends.NOUN_AND_ADJECTIVE: _("One end must be a noun, and the other an adjective."),
    Ends.TO_NOUN: _("A field, region or usage must be a noun."),
    Ends.NOUN_TO_EVENT: _("What plays the role must be a noun, and the event a verb or a noun."),
    Ends.EVENTS: _("Both ends must be verbs or nouns."),
    Ends.EVENT_TO_MANNER: _(
        "The event must be a verb or a noun, and its manner an adverb or an adjective."
    ),
}
_IN_THE_WAY = _("The wordnet has this link:")
_OTHER_PARENT = _("A parent must be of the same part of speech.")


class AddRelation(Change):
    __slots__ = ()

    kind = "add_relation"
    columns = ("source", "relation", "target")
    ends = ("source", "target")

    @classmethod
    def of(cls, edge: Edge) -> Self:
        """From either end."""
        return cls(*canonical(*edge))

    @classmethod
    def from_cells(cls, cells: Mapping[str, str]) -> Self:
        return cls.of(super().from_cells(cells).edge)

    @property
    def edge(self) -> Edge:
        return self.source, self.relation, self.target

    @property
    def synsets(self) -> tuple[str, str]:
        return self.source, self.target

    def with_ids(self, synsets: Sequence[str]) -> Self:
        return self.of((synsets[0], self.relation, synsets[1]))

    @property
    def identity(self) -> Edge:
        return self.edge  # Without its kind, as the keys that sites and programs have stored.

    @property
    def contest(self) -> str:
        return PARENT if self.relation in PARENT_TYPES else ""

    def has_lost(self, view: View) -> bool:
        gained = len(view.graph.parents(self.source)) > len(view.base.graph.parents(self.source))
        return self.contest == PARENT and (gained or bool(view.absorbed.parents(self.source)))

    def reason_for(self, right: Change, view: View) -> str:
        if not isinstance(right, AddRelation):
            return ""
        if right.edge == self.edge[::-1]:
            return Reason.REVERSED
        if set(right.synsets) == set(self.synsets):
            return Reason.WRONG_TYPE
        above = view.graph.ancestors(right.target, self._chain_types)
        return Reason.TOO_GENERAL if right.source == self.source and self.target in above else ""

    def check_cells(self) -> None:
        if self.relation not in TYPES:
            raise Refusal(_("%(type)s is not a WN-LMF relation type.") % {"type": self.relation})

    def check(self, near: Closeup) -> Obstacle | None:
        pos = near.pos.get(self.source, ""), near.pos.get(self.target, "")
        violation = rules.check(near.view.graph, self.edge, *pos)
        if violation is None and self.edge in near.between_senses:
            violation = Violation(Fault.KNOWN)
        return _obstacle_of(self.edge, violation) if violation else None

    def apply(self, view: View) -> None:
        self._keeper(view).add(self.edge)

    def withdraw(self, view: View) -> None:
        if self.is_accepted(view):
            self._keeper(view).discard(self.edge)

    def is_accepted(self, view: View) -> bool:
        return self.edge in self._keeper(view)

    def _keeper(self, view: View) -> rules.Graph:
        return view.absorbed if self.edge in view.base.graph else view.graph

    def is_in(self, view: View) -> bool:
        return self.edge in view.graph

    def is_in_file(self, view: View) -> bool:
        return self.edge in view.base.in_file

    def is_redundant(self, view: View, with_accepted: bool) -> bool:
        graph, kinds = view.graph if with_accepted else view.base.graph, self._chain_types
        others = (parent for parent in graph.parents(self.source, kinds) if parent != self.target)
        return any(self.target in graph.ancestors(parent, kinds) for parent in others)

    @property
    def _chain_types(self) -> rules.Kinds:
        return rules.chain_types(self.relation)

    @classmethod
    def widen(cls, reach: Reach, changes: Collection[Self], views: Iterable[View]) -> None:
        """To rival parents, to what leads from below a relation to above it or the other way,
        and to what would give an instance a child or make a parent an instance."""
        for view in views:
            for each in changes:
                kinds = loop_types(each.relation)
                reach.hubs.update(each.synsets, view.graph.ancestors(each.target, kinds))
                reach.within.update(view.graph.descendants(each.source, kinds))
        reach.within |= reach.hubs
        reach.contested.update(key for each in changes if each.contest for key in each.synsets)
        reach.touching.update(c.source for c in changes if c.relation == "instance_hypernym")

    def file_edits(self, **provenance: str) -> list[Addition]:
        return [Addition(self.edge, **provenance)]

    @property
    def stated_edge(self) -> Edge:
        return self.edge


def _obstacle_of(edge: Edge, violation: Violation) -> Obstacle:
    fault = violation.fault
    return Obstacle(
        fault,
        _summary(fault, edge[1]),
        (edge[0], *violation.path) if fault == Fault.CYCLE else violation.path,
        is_moot=fault in (Fault.KNOWN, Fault.IMPLIED),
        is_no_question=fault in (Fault.KNOWN, Fault.SELF_LOOP),
    )


def _summary(fault: Fault, kind: str) -> str:
    if fault in (Fault.INSTANCE_PARENT, Fault.MIXED_PARENTS, Fault.HAS_CHILDREN):
        return f"{FAULT_WORDS[fault]} {_IN_THE_WAY}"
    if fault != Fault.PART_OF_SPEECH:
        return str(FAULT_WORDS[fault])
    if kind == "hypernym":
        return str(_OTHER_PARENT)
    return f"{FAULT_WORDS[fault]} {_ENDS_WORDS[ENDS[kind]]}"

"""A new relation between two synsets."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Self

from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.formats.records import Addition
from lexreview.review.changes.change import PARENT, Change, Obstacle, Reach
from lexreview.review.changes.faults import obstacle_of
from lexreview.review.changes.view import Closeup, View
from lexreview.review.choices import Reason
from ntnmodel.relations import rules
from ntnmodel.relations.definitions import loop_types
from ntnmodel.relations.types import PARENT_TYPES, TYPES, Edge, canonical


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
            violation = rules.Violation(rules.Fault.KNOWN)
        return obstacle_of(self.edge, violation) if violation else None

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

"""Laying out a synset's place in the hierarchy, for a small SVG."""

import math
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.translation import get_language_bidi, gettext_lazy, pgettext_lazy

from lexreview.review.changes.view import View
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.names import Name, names_of
from lexreview.wordnets.words.relation_names import relation_label
from ntnmodel.relations.types import PARENT_TYPES, Edge

BASES = {
    "file": gettext_lazy("in the file"),
    "inherited": gettext_lazy("inherited"),
    "accepted": pgettext_lazy("link", "accepted"),
    "proposed": gettext_lazy("proposed"),
}

NODE_WIDTH, NODE_HEIGHT = 128, 42
COLUMN, ROW, MARGIN = 134, 72, 2
ANCESTORS_SHOWN = 2
LETTERS_SHOWN = 18
LEFT, MIDDLE, RIGHT = range(3)


@dataclass(frozen=True)
class Node:
    name: Name
    x: int
    y: int
    role: str

    @property
    def lemma(self) -> str:
        return _shorten(self.name.lemma)

    @property
    def english(self) -> str:
        return _shorten(self.name.english)


@dataclass(frozen=True)
class Link:
    path: str
    head: str
    """The transform that puts an arrowhead at the path's end."""
    basis: str
    caption: str
    """What the link rests on, in words."""
    relation: str
    """Its type, unless that is the plain hypernym."""
    x: int
    y: int


@dataclass
class Diagram:
    wordnet: Wordnet
    view: View
    places: dict[str, tuple[int, int]] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    more_siblings: int = 0
    more_children: int = 0
    more_ancestors: int = 0

    width = 2 * COLUMN + NODE_WIDTH + 2 * MARGIN

    @cached_property
    def _top(self) -> int:
        return min(row for _, row in self.places.values())

    @property
    def height(self) -> int:
        rows = max(row for _, row in self.places.values()) - self._top
        return rows * ROW + NODE_HEIGHT + 2 * MARGIN

    @property
    def nodes(self) -> list[Node]:
        names = names_of(self.wordnet, self.places)
        return [
            Node(names[key], *self._centre(key), self.roles.get(key, "")) for key in self.places
        ]

    @property
    def links(self) -> list[Link]:
        return [self._link(edge) for edge in self.edges]

    def _centre(self, key: str) -> tuple[int, int]:
        column, row = self.places[key]
        column = RIGHT - column if get_language_bidi() else column
        x, y = column * COLUMN + NODE_WIDTH // 2, (row - self._top) * ROW + NODE_HEIGHT // 2
        return x + MARGIN, y + MARGIN

    def _link(self, edge: Edge) -> Link:
        (x1, y1), (x2, y2) = self._centre(edge[0]), self._centre(edge[2])
        side = (x1 > x2) - (x1 < x2)
        if y1 == y2:
            x1, x2 = x1 - side * NODE_WIDTH // 2, x2 + side * NODE_WIDTH // 2
            x, y = (x1 + x2) // 2, y1 - 8
        else:
            # Links from the sides arrive beside the middle one, so that each can be followed.
            x2, y1, y2 = x2 + side * 50, y1 - NODE_HEIGHT // 2, y2 + NODE_HEIGHT // 2
            x, y = x1, y1 - 6
        head = f"translate({x2} {y2}) rotate({math.degrees(math.atan2(y2 - y1, x2 - x1)):.0f})"
        basis = self.view.basis(edge)
        relation = "" if edge[1] == "hypernym" else relation_label(edge[1])
        return Link(f"M{x1} {y1}L{x2} {y2}", head, basis, str(BASES[basis]), relation, x, y)

    def place(self, key: str, column: int, row: int, edge: Edge | None = None) -> bool:
        if key in self.places or (column, row) in self.places.values():
            return False
        self.places[key] = column, row
        self.edges += [edge] if edge else []
        return True

    def climb(self, key: str) -> None:
        """Draw a few ancestors above `key`."""
        for _ in range(ANCESTORS_SHOWN):
            column, row = self.places[key]
            edge = next(iter(self.links_up(key)), None)
            if edge is None or not self.place(edge[2], column, row - 1, edge):
                break
            key = edge[2]

    def spread(self, edges: list[Edge], end: int, row: int, columns: tuple[int, ...]) -> int:
        """Draw each edge's `end` in a free column of `row`, and count those left out."""
        todo = [edge for edge in edges if edge[end] not in self.places]
        drawn = sum(any(self.place(e[end], column, row, e) for column in columns) for e in todo[:3])
        return len(todo) - drawn

    def links_up(self, key: str) -> list[Edge]:
        return [
            (key, kind, to) for kind, to in self.view.graph.outgoing(key) if kind in PARENT_TYPES
        ]

    def links_down(self, key: str) -> list[Edge]:
        return [
            (at, kind, key) for kind, at in self.view.graph.incoming(key) if kind in PARENT_TYPES
        ]


def draw(wordnet: Wordnet, view: View, source: str, edge: Edge | None = None) -> Diagram:
    """`source` among its ancestors, siblings and children, as it would be with `edge`."""
    diagram = Diagram(wordnet, view, roles={source: "source"})
    if edge:
        diagram.roles[edge[2]] = "target"
    if edge and edge[1] not in PARENT_TYPES:
        _side_by_side(diagram, edge)
    else:
        _under_parent(diagram, source, edge or next(iter(diagram.links_up(source)), None))
    above = {found for key in diagram.roles for found in view.graph.ancestors(key)}
    diagram.more_ancestors = len(above - set(diagram.places))
    return diagram


def _under_parent(diagram: Diagram, source: str, edge: Edge | None) -> None:
    diagram.place(source, MIDDLE, 0)
    if edge and diagram.place(edge[2], MIDDLE, -1, edge):
        diagram.spread(diagram.links_up(source), 2, -1, (LEFT, RIGHT))
        diagram.climb(edge[2])
        diagram.more_siblings = diagram.spread(diagram.links_down(edge[2]), 0, 0, (LEFT, RIGHT))
    diagram.more_children = diagram.spread(diagram.links_down(source), 0, 1, (MIDDLE, LEFT, RIGHT))


def _side_by_side(diagram: Diagram, edge: Edge) -> None:
    source, _, target = edge
    diagram.place(source, LEFT, 0)
    diagram.place(target, RIGHT, 0, edge)
    diagram.climb(source)
    diagram.climb(target)
    diagram.more_children = diagram.spread(diagram.links_down(source), 0, 1, (LEFT, MIDDLE))


def _shorten(text: str) -> str:
    """Vowel marks take no room, so they do not count."""
    starts = [at for at, letter in enumerate(text) if not unicodedata.combining(letter)]
    return text if len(starts) <= LETTERS_SHOWN else text[: starts[LETTERS_SHOWN - 1]] + "…"

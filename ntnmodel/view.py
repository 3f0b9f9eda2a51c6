"""The graph of all wordnets together, as seen with some relations and ILI links hidden."""

from functools import cache, cached_property

import numpy as np

from ntnmodel import matrices
from ntnmodel.matrices import Sparse
from ntnmodel.relations import SYMMETRIC
from ntnmodel.rules import chain_types
from ntnmodel.space import PARENT, Edges, Space


class View:
    """Matrices are nodes by nodes, or nodes by one wordnet's synsets (its *columns*)."""

    def __init__(self, space: Space, edges: Edges, loose: np.ndarray) -> None:
        self.space = space
        self.node = np.where(loose | space.bad_link, space.alone, space.concept)
        """Each synset row's node."""
        self.edges = edges.where(~loose[edges.source] & ~loose[edges.target])
        self.members = np.bincount(self.node, minlength=space.size)
        self.related = [self._adjacency(family) for family in range(len(space.families))]
        self.parents = self.related[PARENT]
        self.children = matrices.flip(self.parents)
        self.columns, self.lift = cache(self._columns), cache(self._lift)
        self.implied, self.local_parents = cache(self._implied), cache(self._local_parents)
        self.local_ancestors = cache(self._local_ancestors)

    @classmethod
    def whole(cls, space: Space, accepted: Edges | None = None) -> "View":
        edges = _known(space) if accepted is None else _known(space).plus(accepted)
        return cls(space, edges, np.zeros(len(space.synsets), bool))

    @classmethod
    def for_evaluation(cls, space: Space) -> "View":
        edges = _known(space)
        hidden = space.for_evaluation(edges.source, edges.target)
        return cls(space, edges.where(~hidden), space.evaluation_links)

    @classmethod
    def for_ranker(cls, space: Space) -> "View":
        edges = _known(space)
        ends = edges.source, edges.target
        hidden = space.for_evaluation(*ends) | space.for_ranker(*ends)
        return cls(space, edges.where(~hidden), space.ranker_links)

    def between(self, edges: Edges) -> Sparse:
        shape = self.space.size, self.space.size
        return matrices.from_pairs(self.node[edges.source], self.node[edges.target], shape)

    def _adjacency(self, family: int) -> Sparse:
        matrix = self.between(self.edges.where(self.edges.family == family))
        if self.space.families[family] in SYMMETRIC:
            return matrices.binary(matrix + matrix.T)
        return matrix

    @cached_property
    def others(self) -> Sparse:
        """All relations but parent links, in both directions."""
        matrix = self.between(self.edges.where(self.edges.family != PARENT))
        return matrices.binary(matrix + matrix.T)

    @cached_property
    def is_instance(self) -> np.ndarray:
        return matrices.degrees(self.between(self.edges.where(self.edges.instance == 1))) > 0

    @cached_property
    def is_bare(self) -> np.ndarray:
        """Nodes with one synset and no relation: their words are all that is known of them."""
        links = sum(map(matrices.degrees, (self.parents, self.children, self.others)))
        return (self.members == 1) & (links == 0)

    def _implied(self, family: int) -> Sparse:
        chains = chain_types(self.space.families[family])
        return matrices.closure(self.related[family]) if chains else self.related[family]

    @property
    def ancestors(self) -> Sparse:
        return self.implied(PARENT)

    @cached_property
    def descendants(self) -> Sparse:
        return matrices.flip(self.ancestors)

    def by_node(self, table: Sparse) -> Sparse:
        """Which columns any synset of each node has, from a table of synset rows."""
        rows = self.node[matrices.row_numbers(table)]
        return matrices.from_pairs(rows, table.indices, (self.space.size, table.shape[1]))

    def nodes_of(self, wordnet: int) -> np.ndarray:
        return self.node[self.space.rows[wordnet]]

    def _columns(self, wordnet: int) -> Sparse:
        """Each node's synset in a wordnet."""
        nodes = self.nodes_of(wordnet)
        return matrices.from_pairs(nodes, np.arange(len(nodes)), (self.space.size, len(nodes)))

    def _lift(self, wordnet: int) -> Sparse:
        """Each node's synset in a wordnet, or else those of its nearest ancestors that have one."""
        columns = self.columns(wordnet)
        absent = matrices.degrees(columns) == 0
        climb = matrices.keep(self.parents, absent[matrices.row_numbers(self.parents)])
        return matrices.binary(columns + matrices.closure(climb) @ columns)

    def _local_parents(self, wordnet: int) -> Sparse:
        return self.answers(wordnet, PARENT, self.space.rows[wordnet])

    def _local_ancestors(self, wordnet: int) -> Sparse:
        return matrices.tidy(self.ancestors[self.nodes_of(wordnet)] @ self.columns(wordnet))

    def answers(self, wordnet: int, family: int, rows: np.ndarray) -> Sparse:
        """The targets that this view gives synset `rows`: known, copied or bridged."""
        onto = self.lift(wordnet) if family == PARENT else self.columns(wordnet)
        return matrices.binary(self.related[family][self.node[rows]] @ onto)


def _known(space: Space) -> Edges:
    """What the files state and imply. Nothing is inherited over a link that was flagged."""
    inherited = space.inherited
    sound = ~space.bad_link[inherited.source] & ~space.bad_link[inherited.target]
    return space.stated.plus(inherited.where(sound))

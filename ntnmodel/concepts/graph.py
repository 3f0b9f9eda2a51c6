"""The graph of all wordnets together, as seen with some relations and ILI links hidden."""

from functools import cache, cached_property

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.arrays.matrices import Sparse
from ntnmodel.concepts.index import PARENT, ConceptIndex, Edges
from ntnmodel.relations.rules import chain_types
from ntnmodel.relations.types import SYMMETRIC


class ConceptGraph:
    """Matrices are nodes by nodes, or nodes by one wordnet's synsets (its *columns*)."""

    def __init__(self, index: ConceptIndex, edges: Edges, loose: np.ndarray) -> None:
        self.index = index
        self.node = np.where(loose | index.bad_link, index.alone, index.concept)
        """Each synset row's node."""
        self.edges = edges.where(~loose[edges.source] & ~loose[edges.target])
        self.members = np.bincount(self.node, minlength=index.size)
        self.related = [self._adjacency(family) for family in range(len(index.families))]
        self.parents = self.related[PARENT]
        self.children = matrices.flip(self.parents)
        self.columns, self.lift = cache(self._columns), cache(self._lift)
        self.implied, self.local_parents = cache(self._implied), cache(self._local_parents)
        self.local_ancestors = cache(self._local_ancestors)

    @classmethod
    def whole(cls, index: ConceptIndex, accepted: Edges | None = None) -> "ConceptGraph":
        edges = _known(index) if accepted is None else _known(index).plus(accepted)
        return cls(index, edges, np.zeros(len(index.synsets), bool))

    @classmethod
    def for_evaluation(cls, index: ConceptIndex) -> "ConceptGraph":
        edges = _known(index)
        hidden = index.for_evaluation(edges.source, edges.target)
        return cls(index, edges.where(~hidden), index.evaluation_links)

    @classmethod
    def for_ranker(cls, index: ConceptIndex) -> "ConceptGraph":
        edges = _known(index)
        ends = edges.source, edges.target
        hidden = index.for_evaluation(*ends) | index.for_ranker(*ends)
        return cls(index, edges.where(~hidden), index.ranker_links)

    def _between(self, wanted: np.ndarray) -> Sparse:
        edges, shape = self.edges.where(wanted), (self.index.size, self.index.size)
        return matrices.from_pairs(self.node[edges.source], self.node[edges.target], shape)

    def _adjacency(self, family: int) -> Sparse:
        matrix = self._between(self.edges.family == family)
        is_symmetric = self.index.families[family] in SYMMETRIC
        return matrices.binary(matrix + matrix.T) if is_symmetric else matrix

    @cached_property
    def others(self) -> Sparse:
        """All relations but parent links, in both directions."""
        matrix = self._between(self.edges.family != PARENT)
        return matrices.binary(matrix + matrix.T)

    @cached_property
    def is_instance(self) -> np.ndarray:
        return matrices.degrees(self._between(self.edges.instance == 1)) > 0

    @cached_property
    def is_bare(self) -> np.ndarray:
        """Nodes with one synset and no relation: their words are all that is known of them."""
        links = sum(map(matrices.degrees, (self.parents, self.children, self.others)))
        return (self.members == 1) & (links == 0)

    def _implied(self, family: int) -> Sparse:
        chains = chain_types(self.index.families[family])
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
        return matrices.from_pairs(rows, table.indices, (self.index.size, table.shape[1]))

    def nodes_of(self, wordnet: int) -> np.ndarray:
        return self.node[self.index.rows[wordnet]]

    def _columns(self, wordnet: int) -> Sparse:
        """Each node's synset in a wordnet."""
        return matrices.flip(matrices.one_hot(self.nodes_of(wordnet), self.index.size))

    def _lift(self, wordnet: int) -> Sparse:
        """Each node's synset in a wordnet, or else those of its nearest ancestors that have one."""
        columns = self.columns(wordnet)
        absent = matrices.degrees(columns) == 0
        climb = matrices.keep(self.parents, absent[matrices.row_numbers(self.parents)])
        return matrices.binary(columns + matrices.closure(climb) @ columns)

    def _local_parents(self, wordnet: int) -> Sparse:
        return self.answers(wordnet, PARENT, self.index.rows[wordnet])

    def _local_ancestors(self, wordnet: int) -> Sparse:
        return matrices.tidy(self.ancestors[self.nodes_of(wordnet)] @ self.columns(wordnet))

    def answers(self, wordnet: int, family: int, rows: np.ndarray) -> Sparse:
        """The targets that this graph gives synset `rows`: known, copied or bridged."""
        onto = self.lift(wordnet) if family == PARENT else self.columns(wordnet)
        return matrices.binary(self.related[family][self.node[rows]] @ onto)


def _known(index: ConceptIndex) -> Edges:
    """What the files state and imply. Nothing is inherited over a link that was flagged."""
    inherited = index.inherited
    sound = ~index.bad_link[inherited.source] & ~index.bad_link[inherited.target]
    return index.stated.plus(inherited.where(sound))

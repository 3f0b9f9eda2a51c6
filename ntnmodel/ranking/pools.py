"""For each source, a pool of rival targets."""

from dataclasses import dataclass, field

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.concepts.graph import ConceptGraph


@dataclass
class Pools:
    """Arrays are (sources,) or (sources, rivals). Sources and targets are synset rows."""

    graph: ConceptGraph
    wordnet: int
    family: int
    sources: np.ndarray
    columns: np.ndarray
    merit: np.ndarray
    """The plain sum of the signals, which stands in where no ranker could be fitted."""
    ntn_rank: np.ndarray
    features: np.ndarray = field(init=False)

    def __post_init__(self) -> None:
        self.targets = self.graph.index.rows[self.wordnet][self.columns]
        self.present = self.merit > 0

    def has_bare_end(self) -> np.ndarray:
        bare = self.graph.is_bare[self.graph.node]
        return bare[self.sources, None] | bare[self.targets]

    def found_in(self, truth: ConceptGraph) -> np.ndarray:
        """Which rivals are relations in a fuller graph."""
        answers = truth.answers(self.wordnet, self.family, self.sources)
        return self.present & (matrices.pick(answers, self.columns) > 0)

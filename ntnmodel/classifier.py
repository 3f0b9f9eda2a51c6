"""The default model, NTN and ranker, on one's own triples: is this one true?"""

from collections.abc import Sequence, Set
from pathlib import Path

import numpy as np
import torch

from ntnmodel.arrays import matrices
from ntnmodel.classification import Labelled, relations_of
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import MIN_EXAMPLES, PARENT, ConceptIndex
from ntnmodel.network.crosslingual import CrossLingualNTN
from ntnmodel.ranking.closeness import Closeness
from ntnmodel.ranking.finder import PoolFinder
from ntnmodel.ranking.ranker import FOLDS, MIN_CASES, Examples, Ranker
from ntnmodel.ranking.signals import Neighbourhoods
from ntnmodel.records import ModelError, Synset, Wordnet, silent
from ntnmodel.relations.types import Edge, canonical
from ntnmodel.settings import Settings
from ntnmodel.text import vectors
from ntnmodel.text.corpus import Corpus
from ntnmodel.text.mentions import Mentions

_ROUNDS = 4
_ROUND_SHARE = 0.05
"""The NTN first lacks a fifth of the triples. The ranker meets those a twentieth at a time, so
that the graph around them is nearly as full as when it is asked."""


class TripleClassifier:
    """Relations may have any names. Those of WN-LMF also teach their inverses."""

    def __init__(
        self,
        entities: Sequence[Synset],
        triples: Sequence[Edge],
        settings: Settings,
        *,
        cache: Path,
        development: Labelled | None = None,
    ) -> None:
        """Fits on true `triples`. `development` teaches the ranker, and never enters the graph."""
        self.settings, self.relations = settings, sorted({relation for _, relation, _ in triples})
        _check_entities(triples, {entity.id for entity in entities})
        edges = sorted({canonical(*triple) for triple in triples if triple[0] != triple[2]})
        self.index = ConceptIndex([Wordnet("triples", "", entities, edges)])
        with torch.random.fork_rng():
            torch.manual_seed(settings.seed)
            self._fit(sorted(set(triples)), cache, development)

    def _fit(self, triples: list[Edge], cache: Path, development: Labelled | None) -> None:
        index, settings = self.index, self.settings
        triples = [triple for triple in triples if canonical(*triple)[1] in index.family_of]
        rounds = self._rounds(*self._numbered(triples)[::2])
        known = self._rounds(index.stated.source, index.stated.target)
        first, self.graph = self._graph(known >= _ROUNDS), self._graph(known >= 0)
        encodings = vectors.encode(index, settings, cache, silent)
        text = vectors.Vectors(index, encodings, vectors.fit_maps(index, encodings))
        self.corpus = Corpus(index, text, Mentions(index).tables(first))
        self.ntn = CrossLingualNTN(self.corpus, settings)
        self.ntn.fit(first, settings.epochs, silent)
        features, truth = [], []
        for number in range(_ROUNDS):
            if hidden := [triples[at] for at in np.flatnonzero(rounds == number)]:
                asked = hidden + self._with_random_tails(hidden)
                features.append(self._features(self._graph(known != number), asked))
                truth += [True] * len(hidden) + [False] * len(hidden)
        self.ntn.catch_up(first, self.graph, silent)
        if development and development.triples:
            features.append(self._features(self.graph, development.triples))
            truth.extend(development.truth)
        self.ranker = _fit_ranker(features, np.array(truth)[:, None])

    def _rounds(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """A triple and its inverse are hidden together, and each seed hides others."""
        draws = (self.index.draw(sources, targets) + self.settings.seed * 0.618) % 1
        return (draws / _ROUND_SHARE).astype(int)

    def _graph(self, shown: np.ndarray) -> ConceptGraph:
        loose = np.zeros(len(self.index.synsets), bool)
        return ConceptGraph(self.index, self.index.stated.where(shown), loose)

    def _with_random_tails(self, true: list[Edge]) -> list[Edge]:
        """As in WN11, these are the false triples."""
        draws = torch.randint(len(self.index.synsets), (len(true),)).tolist()
        tails = (self.index.synsets[row].id for row in draws)
        return [(head, kind, tail) for (head, kind, _), tail in zip(true, tails, strict=True)]

    def chances(self, triples: Sequence[Edge]) -> np.ndarray:
        """That each triple is true, were true ones as common as ones with a random tail."""
        if not triples:
            return np.empty(0)
        features = self._features(self.graph, triples)[:, None]
        chances = self.ranker.predict(features, np.ones((len(triples), 1), bool))[0][:, 0]
        known = self.index.lexicons[0].known
        return np.where([canonical(*triple) in known for triple in triples], 1, chances)

    def _numbered(self, triples: Sequence[Edge]) -> np.ndarray:
        """Their sources, families and targets, in the stored direction."""
        _check_entities(triples, self.index.row_of[0].keys())
        edges = [canonical(*triple) for triple in triples]
        if rare := {edge[1] for edge in edges} - self.index.family_of.keys():
            raise ModelError(f"{min(rare)} has fewer than the {MIN_EXAMPLES} triples it needs.")
        return np.array(self.index.edges([edges])[:3])

    def _features(self, graph: ConceptGraph, triples: Sequence[Edge]) -> np.ndarray:
        sources, families, targets = self._numbered(triples)
        closeness = Closeness(self.corpus, graph, self.settings.seed)
        features = {
            "as a rival": self._ranker_features(graph, sources, families, targets),
            "closeness": closeness.of(graph.node[sources], graph.node[targets]),
            "relation": relations_of(triples)[:, None] == self.relations,
        }
        return matrices.side_by_side(features)

    def _ranker_features(
        self, graph: ConceptGraph, sources: np.ndarray, families: np.ndarray, targets: np.ndarray
    ) -> np.ndarray:
        """Parents and other relations have different ones, so each kind has its own columns."""
        no_twins = matrices.empty(self.index.size)
        finder = PoolFinder(
            Neighbourhoods(self.corpus, graph, no_twins), self.ntn, use_signals=True
        )
        blocks: dict[bool, np.ndarray] = {}
        for family in range(len(self.index.families)):
            # One pair of a family that was not asked about still gives its block's width.
            rows = np.flatnonzero(families == family)
            asked = rows if len(rows) else [0]
            pools = finder.pools(0, family, sources[asked], targets[asked])
            features = np.vstack([each.features[:, 0] for each in pools])
            empty = np.zeros((len(sources), features.shape[1]), np.float32)
            blocks.setdefault(family == PARENT, empty)[rows] = features[: len(rows)]
        return np.hstack(list(blocks.values()))


def _check_entities(triples: Sequence[Edge], entities: Set[str]) -> None:
    if unknown := {end for triple in triples for end in triple[::2]} - entities:
        raise ModelError(f"A triple names {min(unknown)!r}, which is not among the entities.")


def _fit_ranker(parts: list[np.ndarray], truth: np.ndarray) -> Ranker:
    """Each triple is a pool of one, against "none of these"."""
    if truth.sum() < MIN_CASES:
        needed = round(MIN_CASES / (_ROUNDS * _ROUND_SHARE))
        raise ModelError(f"There are too few triples to fit a ranker: it takes about {needed}.")
    features, folds = np.concatenate(parts)[:, None], np.arange(len(truth)) % FOLDS
    examples = Examples(features, np.ones_like(truth), truth, np.zeros(len(truth), bool), folds)
    ranker = Ranker.fit(examples, silent, batch=256)
    assert ranker
    return ranker

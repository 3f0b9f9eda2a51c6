"""The default model, NTN and ranker, on one's own triples: is this one true?"""

from collections.abc import Sequence, Set
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from ntnmodel import vectors
from ntnmodel.classification import Labelled
from ntnmodel.closeness import Closeness
from ntnmodel.corpus import Corpus
from ntnmodel.crosslingual import CrossLingualNTN
from ntnmodel.matrices import Sparse
from ntnmodel.mentions import Mentions
from ntnmodel.pools import Scout
from ntnmodel.ranker import FOLDS, MIN_CASES, Examples, Ranker
from ntnmodel.records import ModelError, Synset, Wordnet
from ntnmodel.relations import Edge, canonical
from ntnmodel.settings import Settings
from ntnmodel.signals import Surroundings
from ntnmodel.space import MIN_EXAMPLES, PARENT, Space
from ntnmodel.stages import silent
from ntnmodel.view import View

_ROUNDS, _ROUND_SHARE = 4, 0.05
"""The NTN first lacks a fifth of the triples. The ranker meets those a twentieth at a time, so
that the graph around them is nearly as full as when it is asked."""
_RANKER_BATCH = 256


class _Cases(NamedTuple):
    features: np.ndarray
    truth: np.ndarray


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
        self.space = Space([Wordnet("triples", "", entities, edges)])
        with torch.random.fork_rng():
            torch.manual_seed(settings.seed)
            self._fit(sorted(set(triples)), cache, development)

    def _fit(self, triples: list[Edge], cache: Path, development: Labelled | None) -> None:
        space, settings = self.space, self.settings
        triples = [triple for triple in triples if canonical(*triple)[1] in space.family_of]
        rounds = self._rounds(*self._numbered(triples)[::2])
        known = self._rounds(space.stated.source, space.stated.target)
        first, self.view = self._view(known >= _ROUNDS), self._view(known >= 0)
        encodings = vectors.encode(space, settings, cache, silent)
        text = vectors.Vectors(space, encodings, vectors.fit_maps(space, encodings))
        self.corpus = Corpus(space, text, Mentions(space).tables(first))
        self.ntn = CrossLingualNTN(self.corpus, settings)
        self.ntn.fit(first, settings.epochs, silent)
        cases = []
        for number in range(_ROUNDS):
            hidden = [triples[at] for at in np.flatnonzero(rounds == number)]
            cases += self._cases(self._view(known != number), self._with_false_ones(hidden))
        self.ntn.catch_up(first, self.view, silent)
        cases += self._cases(self.view, development) if development else []
        self.ranker = _fit_ranker(cases)

    def _rounds(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """A triple and its inverse are hidden together, and each seed hides others."""
        draws = (self.space.draw(sources, targets) + self.settings.seed * 0.618) % 1
        return (draws / _ROUND_SHARE).astype(int)

    def _view(self, shown: np.ndarray) -> View:
        loose = np.zeros(len(self.space.synsets), bool)
        return View(self.space, self.space.stated.where(shown), loose)

    def _with_false_ones(self, true: list[Edge]) -> Labelled:
        """As in WN11, a false triple is a true one with a random tail."""
        draws = torch.randint(len(self.space.synsets), (len(true),)).tolist()
        tails = (self.space.synsets[row].id for row in draws)
        false = [
            (head, relation, tail) for (head, relation, _), tail in zip(true, tails, strict=True)
        ]
        return Labelled(true + false, [True] * len(true) + [False] * len(false))

    def _cases(self, view: View, labelled: Labelled) -> list[_Cases]:
        if not labelled.triples:
            return []
        return [_Cases(self._features(view, labelled.triples), np.array(labelled.truth))]

    def chances(self, triples: Sequence[Edge]) -> np.ndarray:
        """That each triple is true, were true ones as common as ones with a random tail."""
        if not triples:
            return np.empty(0)
        features = self._features(self.view, triples)[:, None]
        chances = self.ranker.predict(features, np.ones((len(triples), 1), bool))[0][:, 0]
        return np.where(self._is_known(triples), 1, chances)

    def _is_known(self, triples: Sequence[Edge]) -> np.ndarray:
        known = self.space.lexicons[0].known
        return np.array([canonical(*triple) in known for triple in triples])

    def _numbered(self, triples: Sequence[Edge]) -> np.ndarray:
        """Their sources, families and targets, in the stored direction."""
        _check_entities(triples, self.space.row_of[0].keys())
        edges = [canonical(*triple) for triple in triples]
        if rare := {edge[1] for edge in edges} - self.space.family_of.keys():
            raise ModelError(f"{min(rare)} has fewer than the {MIN_EXAMPLES} triples it needs.")
        return np.array(self.space.edges([edges])[:3])

    def _features(self, view: View, triples: Sequence[Edge]) -> np.ndarray:
        sources, families, targets = self._numbered(triples)
        closeness = Closeness(self.corpus, view, self.settings.seed)
        relations = np.array([relation for _, relation, _ in triples])[:, None] == self.relations
        nodes = view.node[sources], view.node[targets]
        return np.hstack(
            [
                self._ranker_features(view, sources, families, targets),
                closeness.of(*nodes),
                relations,
            ],
            dtype=np.float32,
        )

    def _ranker_features(
        self, view: View, sources: np.ndarray, families: np.ndarray, targets: np.ndarray
    ) -> np.ndarray:
        """Parents and other relations have different ones, so each kind has its own columns."""
        no_twins = Sparse((self.space.size, self.space.size), dtype=np.float32)
        scout = Scout(Surroundings(self.corpus, view, no_twins), self.ntn, evidence=True)
        blocks: dict[bool, np.ndarray] = {}
        for family in range(len(self.space.families)):
            # One pair of a family that was not asked about still gives its block's width.
            rows = np.flatnonzero(families == family)
            asked = rows if len(rows) else [0]
            pools = scout.pools_around(0, family, sources[asked], targets[asked])
            features = np.vstack([each.features[:, 0] for each in pools])
            empty = np.zeros((len(sources), features.shape[1]), np.float32)
            blocks.setdefault(family == PARENT, empty)[rows] = features[: len(rows)]
        return np.hstack(list(blocks.values()))


def _check_entities(triples: Sequence[Edge], entities: Set[str]) -> None:
    if unknown := {end for triple in triples for end in triple[::2]} - entities:
        raise ModelError(f"A triple names {min(unknown)!r}, which is not among the entities.")


def _fit_ranker(cases: list[_Cases]) -> Ranker:
    """Each triple is a pool of one, against "none of these"."""
    if sum(each.truth.sum() for each in cases) < MIN_CASES:
        needed = round(MIN_CASES / (_ROUNDS * _ROUND_SHARE))
        raise ModelError(f"There are too few triples to fit a ranker: it takes about {needed}.")
    features, truth = (np.concatenate(each)[:, None] for each in zip(*cases, strict=True))
    folds = np.arange(len(truth)) % FOLDS
    examples = Examples(features, np.ones_like(truth), truth, np.zeros(len(truth), bool), folds)
    ranker = Ranker.fit(examples, silent, _RANKER_BATCH)
    assert ranker
    return ranker

"""What a ranker is told about a source, a target and the two together. Never an ILI's number."""

from typing import NamedTuple

import numpy as np

from ntnmodel import matrices
from ntnmodel.matrices import Sparse, degrees, lookup, shares, sparse_products
from ntnmodel.signals import Surroundings
from ntnmodel.space import OTHER_POS, PARENT


class Rivals(NamedTuple):
    wordnet: int
    sources: np.ndarray
    columns: np.ndarray
    targets: np.ndarray
    merit: np.ndarray


class Features:
    """Of one family in one view. Each array is (sources, rivals) or (sources, rivals, n)."""

    def __init__(self, around: Surroundings, family: int) -> None:
        self.around, self.family = around, family
        self.view, self.corpus, self.space = around.view, around.corpus, around.view.space
        self.related = self.view.related[family]
        self.users = matrices.flip(self.related)
        """For each node, those that have it as their target."""
        has, parents = np.minimum(degrees(self.related), 1), shares(self.view.parents)
        self._traits = np.column_stack(
            [
                np.log1p(degrees(self.related)),
                np.log1p(degrees(self.users)),
                *(voters @ has for voters in around.voters.values()),
                parents @ (shares(self.view.children, 0.5) @ has),
                parents @ has,
            ]
        ).astype(np.float32)

    def of_source(self, rivals: Rivals, evidence: bool) -> np.ndarray:
        space, sources = self.space, rivals.sources
        nodes = self.view.node[sources]
        about = [self.around.traits[nodes], self._traits[nodes]]
        about = about if evidence else [self.corpus.spelling[sources]]
        about += [np.full(len(sources), rivals.wordnet == other) for other in space.reviewed]
        about += [space.pos[sources] == pos for pos in range(OTHER_POS)]
        if self.family != PARENT:
            about += [np.full(len(sources), self.family == at) for at in range(len(space.families))]
        return np.column_stack(about)[:, None]

    def of_target(self, rivals: Rivals) -> np.ndarray:
        view, nodes = self.view, self.view.node[rivals.targets]
        here = degrees(view.columns(rivals.wordnet))
        lexfile = self.corpus.lexfile[view.node[rivals.sources]][:, None]
        return np.dstack(
            [
                self.around.traits[nodes],
                self._traits[nodes],
                np.log1p((self.users @ here)[nodes], dtype=np.float32),
                np.log1p((view.children @ here)[nodes], dtype=np.float32),
                (self.corpus.lexfile[nodes] == lexfile) & (lexfile > 0),
            ]
        )

    def of_pair(self, rivals: Rivals, signals: dict[str, Sparse]) -> list[np.ndarray]:
        at = np.arange(len(rivals.sources))[:, None]
        strengths = [lookup(signal, at, rivals.columns) for signal in signals.values()]
        return [
            *(np.log(each + 2e-3) for each in (*strengths, rivals.merit)),
            *self._likeness(rivals),
            *(np.log(each + 0.01) for each in self._surrounding(rivals, signals)),
        ]

    def _likeness(self, rivals: Rivals) -> list[np.ndarray]:
        """The source and its children, against the target and those that have it already."""
        view, vectors, weighted = self.view, self.corpus.vectors, self.corpus.weighted
        nodes = view.node[rivals.sources]
        used, places = np.unique(view.node[rivals.targets], return_inverse=True)
        users, words = self.users[used], self.around.node_words
        children = matrices.unit(view.children[nodes] @ vectors.lemmas)
        own = [vectors.lemmas[nodes], vectors.glosses[nodes], children]
        keys = [vectors.lemmas[used], vectors.glosses[used]]
        keys += [matrices.unit(users @ table) for table in (vectors.lemmas, vectors.glosses)]
        overlaps = [
            sparse_products(weighted[nodes], weighted[used], places),
            sparse_products(weighted[nodes], matrices.unit_rows(users @ weighted), places),
            sparse_products(shares(words[nodes]), words[used], places),
        ]
        cosines = [5 * matrices.products(own, each, places) for each in keys]
        return cosines + [np.log(each + 0.01) for each in overlaps]

    def _surrounding(self, rivals: Rivals, signals: dict[str, Sparse]) -> list[np.ndarray]:
        """How much evidence points just below, above or beside the target, or along its line.

        It tells the right sense of a word from the others, and a near parent from a remote one.
        """
        columns, at = rivals.columns, np.arange(len(rivals.sources))[:, None]
        parents = self.view.local_parents(rivals.wordnet)
        total = matrices.from_columns(columns, rivals.merit, parents.shape[1])
        below = total @ parents
        found = [lookup(below, at, columns), sparse_products(total, parents, columns)]
        if self.family == PARENT:
            ancestors = self.view.local_ancestors(rivals.wordnet)
            votes = matrices.best(signals["meaning votes, lifted"] + signals["words votes"], 20)
            named = [matrices.best(signals[f"{kind} word"], 12) for kind in ("gloss", "lemma")]
            region = matrices.tidy(votes + votes @ ancestors)
            found += [
                lookup(below @ parents, at, columns),
                sparse_products(below, parents, columns),
                lookup(total @ ancestors, at, columns),
                lookup(region, at, columns),
                matrices.sparse_products(matrices.best(region, 40), shares(parents), columns),
                *(sparse_products(each, ancestors, columns) for each in named),
                lookup(named[0] @ ancestors, at, columns),
            ]
        return found

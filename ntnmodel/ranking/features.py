"""What a ranker is told about a source, a target and the two together. Never an ILI's number."""

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.arrays.matrices import Named, Sparse, degrees, pick, shares, sparse_products
from ntnmodel.concepts.index import OTHER_POS, PARENT
from ntnmodel.ranking.pools import Pools
from ntnmodel.ranking.signals import Neighbourhoods


class Features:
    """Of one family in one graph. Each array is (sources, rivals) or (sources, rivals, n)."""

    def __init__(self, nearby: Neighbourhoods, family: int) -> None:
        self.nearby, self.family = nearby, family
        self.graph, self.corpus, self.index = nearby.graph, nearby.corpus, nearby.graph.index
        related = self.graph.related[family]
        self.users = matrices.flip(related)
        """For each node, those that have it as their target."""
        has, parents = np.minimum(degrees(related), 1), shares(self.graph.parents)
        traits = {
            "targets": np.log1p(degrees(related)),
            "users": np.log1p(degrees(self.users)),
            **{f"alike in {name} have one": each @ has for name, each in nearby.voters.items()},
            "siblings have one": parents @ (shares(self.graph.children, 0.5) @ has),
            "parents have one": parents @ has,
        }
        self._traits = matrices.side_by_side(traits)

    def of_source(self, pools: Pools, use_signals: bool) -> np.ndarray:
        index, sources, count = self.index, pools.sources, len(pools.sources)
        about = {"spelling": self.corpus.spelling[sources]}
        if use_signals:
            about = self._of_nodes(self.graph.node[sources])
        about |= {f"wordnet {at}": np.full(count, pools.wordnet == at) for at in index.reviewed}
        about |= {f"part of speech {pos}": index.pos[sources] == pos for pos in range(OTHER_POS)}
        if self.family != PARENT:
            about["family"] = np.tile(np.arange(len(index.families)) == self.family, (count, 1))
        return matrices.side_by_side(about)[:, None]

    def of_target(self, pools: Pools) -> Named:
        graph, nodes = self.graph, self.graph.node[pools.targets]
        here = degrees(graph.columns(pools.wordnet))
        lexfile = self.corpus.lexfile[graph.node[pools.sources]][:, None]
        return self._of_nodes(nodes) | {
            "users here": np.log1p((self.users @ here)[nodes], dtype=np.float32),
            "children here": np.log1p((graph.children @ here)[nodes], dtype=np.float32),
            "same lexfile": (self.corpus.lexfile[nodes] == lexfile) & (lexfile > 0),
        }

    def _of_nodes(self, nodes: np.ndarray) -> Named:
        return {"traits": self.nearby.traits[nodes], "traits in this family": self._traits[nodes]}

    def of_pair(self, pools: Pools, signals: dict[str, Sparse]) -> Named:
        strengths = {name: pick(signal, pools.columns) for name, signal in signals.items()}
        return (
            _logarithms(strengths | {"merit": pools.merit}, floor=2e-3)
            | self._likeness(pools)
            | _logarithms(self._surrounding(pools, signals), floor=0.01)
        )

    def _likeness(self, pools: Pools) -> Named:
        """The source and its children, against the target and those that have it already."""
        graph, vectors, tokens = self.graph, self.corpus.vectors, self.corpus.weighted
        nodes = graph.node[pools.sources]
        used, places = np.unique(graph.node[pools.targets], return_inverse=True)
        users, words = self.users[used], self.nearby.node_words
        texts = {"lemmas": vectors.lemmas, "gloss": vectors.glosses}
        own = {name: table[nodes] for name, table in texts.items()}
        own["children"] = matrices.unit(graph.children[nodes] @ vectors.lemmas)
        keys = {name: table[used] for name, table in texts.items()}
        keys |= {f"users' {name}": matrices.unit(users @ table) for name, table in texts.items()}
        cosines = {name: 5 * each for name, each in matrices.products(own, keys, places).items()}
        users_tokens = matrices.unit_rows(users @ tokens)
        overlaps = {
            "shared tokens": sparse_products(tokens[nodes], tokens[used], places),
            "tokens shared with users": sparse_products(tokens[nodes], users_tokens, places),
            "shared lemmas": sparse_products(shares(words[nodes]), words[used], places),
        }
        return cosines | _logarithms(overlaps, floor=0.01)

    def _surrounding(self, pools: Pools, signals: dict[str, Sparse]) -> Named:
        """How much evidence points just below, above or beside the target, or along its line.

        It tells the right sense of a word from the others, and a near parent from a remote one.
        """
        columns, parents = pools.columns, self.graph.local_parents(pools.wordnet)
        total = matrices.from_columns(columns, pools.merit, parents.shape[1])
        below = total @ parents
        found = {
            "merit of children": pick(below, columns),
            "merit of parents": sparse_products(total, parents, columns),
        }
        if self.family != PARENT:
            return found
        ancestors = self.graph.local_ancestors(pools.wordnet)
        votes = matrices.best(signals["meaning votes, lifted"] + signals["words votes"], 20)
        gloss, lemma = (matrices.best(signals[f"{kind} word"], 12) for kind in ("gloss", "lemma"))
        region = matrices.tidy(votes + votes @ ancestors)
        return found | {
            "merit of grandchildren": pick(below @ parents, columns),
            "merit of siblings": sparse_products(below, parents, columns),
            "merit of descendants": pick(total @ ancestors, columns),
            "votes at or below": pick(region, columns),
            "votes around": sparse_products(matrices.best(region, 40), shares(parents), columns),
            "gloss names an ancestor": sparse_products(gloss, ancestors, columns),
            "lemma names an ancestor": sparse_products(lemma, ancestors, columns),
            "gloss names a descendant": pick(gloss @ ancestors, columns),
        }


def _logarithms(features: Named, floor: float) -> Named:
    return {name: np.log(each + floor) for name, each in features.items()}

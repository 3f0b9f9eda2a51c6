"""What points from a source to possible targets, as sparse rows over all nodes."""

from functools import cached_property

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.arrays.matrices import Sparse, above, flip, shares
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import OTHER_POS, PARENT
from ntnmodel.text.corpus import Corpus

_FAINT = 0.004


class Neighbourhoods:
    """What a graph offers to every family's signals."""

    def __init__(self, corpus: Corpus, graph: ConceptGraph, twins: Sparse) -> None:
        self.corpus, self.graph, self.twins = corpus, graph, twins
        self.by_meaning, self.by_words = corpus.neighbours("meaning"), corpus.neighbours("words")
        self.voters = {
            "meaning": shares(self.by_meaning.power(6)),
            "words": shares(self.by_words.power(2), 0.02),
        }
        self.close_voters = {"meaning": self.by_meaning.power(8), "words": self.by_words.power(3)}
        self.node_words = graph.by_node(corpus.senses)
        self.word_nodes = flip(self.node_words)
        self.membership = flip(matrices.one_hot(graph.node, graph.index.size))
        places = flip(self.membership @ corpus.tables["senses"])
        self.prominence = 1 / matrices.lookup(
            places, matrices.row_numbers(self.word_nodes), self.word_nodes.indices
        ).clip(1, 3)
        """For each entry of `word_nodes`: a word means a synset less often if it is listed late."""
        self.token_nodes, self.twin_of = flip(matrices.binary(corpus.weighted)), flip(twins)

    @cached_property
    def traits(self) -> np.ndarray:
        """Nodes by what is known of each, whatever the relation sought."""
        graph, corpus = self.graph, self.corpus
        instance = graph.is_instance.astype(np.float32)
        counted = "children", "descendants", "ancestors", "others"
        voters = self.voters | {"twins": self.twins}
        alike = {"twin": self.twins, "by meaning": self.by_meaning, "by words": self.by_words}
        traits = {
            **{name: np.log1p(matrices.degrees(getattr(graph, name))) for name in counted},
            "has no parent": matrices.degrees(graph.parents) == 0,
            "is bare": graph.is_bare,
            "synsets": graph.members,
            "has a gloss": corpus.vectors.has_gloss,
            "spelling": corpus.spelling[graph.index.first_row],
            "is an instance": instance,
            "instances among children": shares(graph.children, 0.5) @ instance,
            **{f"instances among {name}": each @ instance for name, each in voters.items()},
            **{f"nearest {name}": matrices.row_maxima(each) for name, each in alike.items()},
        }
        return matrices.side_by_side(traits)


class Signals:
    """One family's signals. Each value is roughly a share or a chance, so they can be summed."""

    def __init__(self, nearby: Neighbourhoods, family: int) -> None:
        self.nearby, self.graph, self.family = nearby, nearby.graph, family
        self.related = nearby.graph.related[family]
        self.uses = matrices.degrees(flip(self.related))
        self.mentioned = {
            kind: nearby.membership @ nearby.corpus.tables[f"{kind} {family}"]
            for kind in ("gloss", "lemma", "backward")
        }
        self._mentioned_by = matrices.best(flip(self.mentioned["backward"]), 12)
        """Words by the nodes whose gloss or lemma holds them as a source might be held."""
        self._fellows = shares(self.graph.others if family == PARENT else self.graph.parents)
        """Siblings share a parent. Where that is what is sought, any other relation counts."""
        members = shares(matrices.binary(flip(self._fellows)), 0.5)
        self._fellow_votes = above(members @ self.related, 0.02)

    def leading(self, nodes: np.ndarray) -> dict[str, Sparse]:
        """Those that can make a case alone, and are cheap enough to ask of every synset."""
        nearby, related = self.nearby, self.related
        twins = nearby.twins[nodes] @ related
        return {
            "gloss sense": self.mentioned["gloss"][nodes] @ self._likely_senses,
            "lemma sense": self.mentioned["lemma"][nodes] @ self._likely_senses,
            "backward": shares(nearby.node_words[nodes], 0.5) @ self._mentioned_by,
            "meaning votes": nearby.voters["meaning"][nodes] @ related,
            "words votes": nearby.voters["words"][nodes] @ related,
            "fellows": self._fellows[nodes] @ self._fellow_votes,
            "twin": twins,
            "twin target": (related[nodes] + twins) @ nearby.twin_of,
        }

    @cached_property
    def leads(self) -> Sparse:
        """The sum of the leading signals, for every node under review."""
        nodes = np.unique(self.graph.node[self.graph.index.is_reviewed])
        return self.nearby.corpus.spread(nodes, above(sum(self.leading(nodes).values()), 0.02))

    def named(self, nodes: np.ndarray) -> Sparse:
        """Targets that the source's text names or whose text names it, and those of its twins."""
        nearby = self.nearby
        words = self.mentioned["gloss"][nodes] + self.mentioned["lemma"][nodes]
        twins = nearby.twins[nodes] @ self.related
        found = words @ nearby.word_nodes + nearby.node_words[nodes] @ self._mentioned_by
        return found + twins + (self.related[nodes] + twins) @ nearby.twin_of

    def supporting(self, nodes: np.ndarray) -> dict[str, Sparse]:
        nearby, graph, related = self.nearby, self.graph, self.related
        parents, others = shares(graph.parents[nodes]), shares(graph.others[nodes], 1)
        signals = {
            "gloss word": self.mentioned["gloss"][nodes] @ nearby.word_nodes,
            "lemma word": self.mentioned["lemma"][nodes] @ nearby.word_nodes,
            "meaning close": nearby.close_voters["meaning"][nodes] @ related,
            "words close": nearby.close_voters["words"][nodes] @ related,
            "meaning": nearby.close_voters["meaning"][nodes],
            "words": nearby.close_voters["words"][nodes],
            "tokens": nearby.corpus.weighted[nodes] @ self._token_votes,
            "relatives": others @ related,
        }
        if self.family == PARENT:
            children = shares(graph.children[nodes], 1)
            signals["children's glosses"] = children @ self.mentioned["gloss"] @ self._likely_senses
            signals["children's neighbours"] = children @ nearby.voters["words"] @ related
            signals["related"] = others
            for kind in ("gloss", "lemma"):
                signals[f"same {kind} word"] = self.mentioned[kind][nodes] @ self._word_votes[kind]
            signals["twin itself"] = nearby.twins[nodes]
            signals["twin's grandparent"] = nearby.twins[nodes] @ related @ related
        else:
            signals["parent's"] = parents @ related
            signals["children's"] = shares(graph.children[nodes], 1) @ related
            signals["under parent's"] = parents @ related @ shares(graph.children, 1)
            signals["together"] = shares(related[nodes]) @ self._together
        return signals

    @cached_property
    def _likely_senses(self) -> Sparse:
        """Words by nodes: which sense a mention means, by which it has meant and which is used."""
        senses = self.nearby.word_nodes
        rows, nodes = matrices.row_numbers(senses), senses.indices
        mentioned = flip(matrices.binary(self.mentioned["gloss"] + self.mentioned["lemma"]))
        usual = (0.05 + 0.15 * np.log1p(self.uses[nodes])) * self.nearby.prominence
        weights = matrices.lookup(mentioned @ self.related, rows, nodes) + usual
        groups = rows.astype(int) * (OTHER_POS + 1) + self.graph.index.node_pos[nodes]
        weights = weights / (np.bincount(groups, weights)[groups] + 0.05)
        return above(matrices.from_pairs(rows, nodes, senses.shape, weights), _FAINT)

    @cached_property
    def _token_votes(self) -> Sparse:
        return above(shares(self.nearby.token_nodes, 2) @ self.related, 0.01)

    @cached_property
    def _word_votes(self) -> dict[str, Sparse]:
        """Words by nodes: the targets of those who mention a word, whether or not it names them."""
        return {
            kind: above(shares(flip(self.mentioned[kind]), 0.3) @ self.related, 0.01)
            for kind in ("gloss", "lemma")
        }

    @cached_property
    def _together(self) -> Sparse:
        return above(shares(flip(self.related), 1) @ self.related, 0.02)

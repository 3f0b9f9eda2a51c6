"""The evidence that points from a source to possible targets, as sparse rows over all nodes."""

from functools import cached_property

import numpy as np

from ntnmodel import matrices
from ntnmodel.corpus import Corpus
from ntnmodel.matrices import Sparse, above, flip, shares
from ntnmodel.space import OTHER_POS, PARENT
from ntnmodel.view import View

_FAINT = 0.004


class Surroundings:
    """What a view offers to every family's signals."""

    def __init__(self, corpus: Corpus, view: View, twins: Sparse) -> None:
        self.corpus, self.view, self.twins = corpus, view, twins
        self.by_meaning, self.by_words = corpus.neighbours("meaning"), corpus.neighbours("words")
        self.voters = {
            "meaning": shares(self.by_meaning.power(6)),
            "words": shares(self.by_words.power(2), 0.02),
        }
        self.close_voters = {"meaning": self.by_meaning.power(8), "words": self.by_words.power(3)}
        self.node_words = view.by_node(corpus.senses)
        self.word_nodes = flip(self.node_words)
        rows = np.arange(len(view.node))
        self.membership = matrices.from_pairs(view.node, rows, (view.space.size, len(rows)))
        places = flip(self.membership @ corpus.tables["senses"])
        self.prominence = 1 / matrices.lookup(
            places, matrices.row_numbers(self.word_nodes), self.word_nodes.indices
        ).clip(1, 3)
        """For each entry of `word_nodes`: a word means a synset less often if it is listed late."""
        self.tokens = matrices.binary(corpus.weighted)
        self.token_nodes = flip(self.tokens)

    @cached_property
    def traits(self) -> np.ndarray:
        """Nodes by what is known of each, whatever the relation sought."""
        view, corpus = self.view, self.corpus
        instance = view.is_instance.astype(np.float32)
        counted = view.children, view.descendants, view.ancestors, view.others
        alike = self.twins, self.by_meaning, self.by_words
        return np.column_stack(
            [
                *(np.log1p(matrices.degrees(matrix)) for matrix in counted),
                matrices.degrees(view.parents) == 0,
                view.is_bare,
                view.members,
                corpus.vectors.has_gloss,
                corpus.spelling[corpus.first_row],
                instance,
                shares(view.children, 0.5) @ instance,
                *(voters @ instance for voters in (*self.voters.values(), self.twins)),
                *map(matrices.row_maxima, alike),
            ]
        ).astype(np.float32)


class Signals:
    """One family's signals. Each value is roughly a share or a chance, so they can be summed."""

    def __init__(self, around: Surroundings, family: int) -> None:
        self.around, self.view, self.family = around, around.view, family
        self.related = around.view.related[family]
        self.uses = matrices.degrees(flip(self.related))
        self.mentioned = {
            kind: around.membership @ around.corpus.tables[f"{kind} {family}"]
            for kind in ("gloss", "lemma", "backward")
        }

    def leading(self, nodes: np.ndarray) -> dict[str, Sparse]:
        """Those that can make a case alone, and are cheap enough to ask of every synset."""
        around, related = self.around, self.related
        twins = around.twins[nodes] @ related
        return {
            "gloss sense": self.mentioned["gloss"][nodes] @ self._likely_senses,
            "lemma sense": self.mentioned["lemma"][nodes] @ self._likely_senses,
            "backward": shares(around.node_words[nodes], 0.5) @ self._mentioned_by,
            "meaning votes": around.voters["meaning"][nodes] @ related,
            "words votes": around.voters["words"][nodes] @ related,
            "fellows": self._fellows[nodes] @ self._fellow_votes,
            "twin": twins,
            "twin target": (related[nodes] + twins) @ self._twin_of,
        }

    @cached_property
    def leads(self) -> Sparse:
        """The sum of the leading signals, for every node under review."""
        nodes = np.unique(self.view.node[self.view.space.is_reviewed])
        return self.around.corpus.spread(nodes, above(sum(self.leading(nodes).values()), 0.02))

    def named(self, nodes: np.ndarray) -> Sparse:
        """Targets that the source's text names or whose text names it, and those of its twins."""
        around = self.around
        words = self.mentioned["gloss"][nodes] + self.mentioned["lemma"][nodes]
        twins = around.twins[nodes] @ self.related
        found = words @ around.word_nodes + around.node_words[nodes] @ self._mentioned_by
        return found + twins + (self.related[nodes] + twins) @ self._twin_of

    def supporting(self, nodes: np.ndarray) -> dict[str, Sparse]:
        around, view, related = self.around, self.view, self.related
        parents, others = shares(view.parents[nodes]), shares(view.others[nodes], 1)
        signals = {
            "gloss word": self.mentioned["gloss"][nodes] @ around.word_nodes,
            "lemma word": self.mentioned["lemma"][nodes] @ around.word_nodes,
            "meaning close": around.close_voters["meaning"][nodes] @ related,
            "words close": around.close_voters["words"][nodes] @ related,
            "meaning": around.close_voters["meaning"][nodes],
            "words": around.close_voters["words"][nodes],
            "tokens": around.corpus.weighted[nodes] @ self._token_votes,
            "relatives": others @ related,
        }
        if self.family == PARENT:
            children = shares(view.children[nodes], 1)
            signals["children's glosses"] = children @ self.mentioned["gloss"] @ self._likely_senses
            signals["children's neighbours"] = children @ around.voters["words"] @ related
            signals["related"] = others
            for kind in ("gloss", "lemma"):
                signals[f"same {kind} word"] = self.mentioned[kind][nodes] @ self._word_votes[kind]
            signals["twin itself"] = around.twins[nodes]
            signals["twin's grandparent"] = around.twins[nodes] @ related @ related
        else:
            signals["parent's"] = parents @ related
            signals["children's"] = shares(view.children[nodes], 1) @ related
            signals["under parent's"] = parents @ related @ shares(view.children, 1)
            signals["together"] = shares(related[nodes]) @ self._together
        return signals

    @cached_property
    def _likely_senses(self) -> Sparse:
        """Words by nodes: which sense a mention means, by which it has meant and which is used."""
        senses = self.around.word_nodes
        rows, nodes = matrices.row_numbers(senses), senses.indices
        mentioned = flip(matrices.binary(self.mentioned["gloss"] + self.mentioned["lemma"]))
        usual = (0.05 + 0.15 * np.log1p(self.uses[nodes])) * self.around.prominence
        weights = matrices.lookup(mentioned @ self.related, rows, nodes) + usual
        groups = rows.astype(int) * (OTHER_POS + 1) + self.view.space.node_pos[nodes]
        weights = weights / (np.bincount(groups, weights)[groups] + 0.05)
        return above(matrices.from_pairs(rows, nodes, senses.shape, weights), _FAINT)

    @cached_property
    def _mentioned_by(self) -> Sparse:
        """Words by the nodes whose gloss or lemma holds them as a source might be held."""
        return matrices.best(flip(self.mentioned["backward"]), 12)

    @cached_property
    def _fellows(self) -> Sparse:
        """Siblings share a parent. Where that is what is sought, any other relation counts."""
        return shares(self.view.others if self.family == PARENT else self.view.parents)

    @cached_property
    def _fellow_votes(self) -> Sparse:
        return above(shares(matrices.binary(flip(self._fellows)), 0.5) @ self.related, 0.02)

    @cached_property
    def _token_votes(self) -> Sparse:
        return above(shares(self.around.token_nodes, 2) @ self.related, 0.01)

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

    @cached_property
    def _twin_of(self) -> Sparse:
        return flip(self.around.twins)

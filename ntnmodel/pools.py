"""For each source, a pool of rival targets, and the features by which the ranker tells them apart."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import torch

from ntnmodel import matrices
from ntnmodel.crosslingual import CrossLingualNTN
from ntnmodel.matrices import Sparse, degrees, lookup, row_numbers
from ntnmodel.signals import Signals, Surroundings
from ntnmodel.space import NOUN, OTHER_POS, PARENT, VERB

_PARENT_RIVALS, _OTHER_RIVALS = 40, 10
_SUPPORT = 0.15
"""A supporting signal's weight in choosing the pool, against 1 for a leading one."""
_CHUNK = 4096


@dataclass
class Pools:
    """Arrays are (sources,) or (sources, rivals). Sources and targets are synset rows."""

    wordnet: int
    family: int
    sources: np.ndarray
    targets: np.ndarray
    present: np.ndarray
    merit: np.ndarray
    """The plain sum of the signals, which stands in where no ranker could be fitted."""
    ntn_rank: np.ndarray
    features: np.ndarray


class Scout:
    """Builds pools in one view."""

    def __init__(self, around: Surroundings, ntn: CrossLingualNTN | None, evidence: bool) -> None:
        self.around, self.ntn, self.evidence = around, ntn, evidence
        self.view, self.corpus, self.space = around.view, around.corpus, around.view.space
        self.signals = cache(lambda family: Signals(around, family))
        self._traits, self._pos_pairs = cache(self._node_traits), cache(self._usual_pos)

    def orphans(self, wordnet: int) -> np.ndarray:
        """The nouns and verbs to which no wordnet gives a parent that has a synset here."""
        rows = self.space.rows[wordnet]
        rows = rows[np.isin(self.space.pos[rows], (NOUN, VERB))]
        return rows[degrees(self.view.answers(wordnet, PARENT, rows)) == 0]

    def promising(self, wordnet: int, family: int) -> np.ndarray:
        """The synsets with the strongest sign of lacking a relation that most rightly lack."""
        space, rows = self.space, self.space.rows[wordnet]
        known = space.stated.plus(space.inherited)
        count = ((space.owner[known.source] == wordnet) & (known.family == family)).sum()
        rows = rows[self._pos_pairs(family)[space.pos[rows]].any(1)]
        signals = self.signals(family).leading(self.view.node[rows])
        total = matrices.above(sum(signals.values()), 0.02) @ self.view.columns(wordnet)
        strength = matrices.row_maxima(self._possible(total, wordnet, family, rows))
        best = np.argsort(-strength, kind="stable")[: count + len(space.rows[wordnet]) // 50 + 20]
        return np.sort(rows[best[strength[best] > 0]])

    def pools(self, wordnet: int, family: int, sources: np.ndarray) -> list[Pools]:
        """In parts, to bound the memory of a wordnet in which nothing has a parent."""
        starts = range(0, len(sources), _CHUNK)
        return [self._pools(wordnet, family, sources[at : at + _CHUNK]) for at in starts]

    def _pools(self, wordnet: int, family: int, sources: np.ndarray) -> Pools:
        size = _PARENT_RIVALS if family == PARENT else _OTHER_RIVALS
        signals, total = self._gather(wordnet, family, sources)
        verdict = _NtnScores(self, wordnet, family, sources, size) if self.ntn else None
        if verdict:
            total = total + verdict.best * (1.0 if family == PARENT else _SUPPORT)
        total = self._possible(total, wordnet, family, sources)
        columns, merit = matrices.best_columns(total, size)
        present, targets = merit > 0, self.space.rows[wordnet][columns]
        at = np.arange(len(sources))[:, None]
        ntn_rank, scores = verdict.of(columns) if verdict else (np.zeros_like(columns), [])
        strengths = [np.log(lookup(signal, at, columns) + 2e-3) for signal in signals]
        if self.evidence:
            strengths += self._likeness(family, sources, targets, total, columns)
            strengths.append(np.log(merit + 1e-4))
        relative = np.dstack([*strengths, *scores])
        behind = relative - np.where(present[..., None], relative, -99).max(1, keepdims=True)
        features = [relative, behind, *self._context(wordnet, family, sources, targets)]
        stacked = np.concatenate(features, axis=2, dtype=np.float32)
        return Pools(wordnet, family, sources, targets, present, merit, ntn_rank, stacked)

    def _gather(
        self, wordnet: int, family: int, sources: np.ndarray
    ) -> tuple[list[Sparse], Sparse]:
        """The signals in this wordnet's columns, and their weighted sum."""
        nodes, columns = self.view.node[sources], self.view.columns(wordnet)
        gathered, total = [], Sparse((len(nodes), columns.shape[1]), dtype=np.float32)
        if self.evidence:
            signals = self.signals(family)
            for weight, group in (
                (1, signals.leading(nodes)),
                (_SUPPORT, signals.supporting(nodes)),
            ):
                for signal in group.values():
                    gathered.append(signal @ columns)
                    total = total + weight * gathered[-1]
                    if family == PARENT:
                        # What points at a concept that is missing here counts for its ancestor.
                        gathered.append(signal @ self.view.lift(wordnet))
                        total = total + weight / 4 * gathered[-1]
        return gathered, total

    def _usual_pos(self, family: int) -> np.ndarray:
        """[source's, target's]: the parts of speech that this family joins."""
        if family == PARENT:
            return np.eye(OTHER_POS + 1, dtype=bool)
        related, pos = self.view.related[family], self.space.node_pos
        counts = np.zeros((OTHER_POS + 1, OTHER_POS + 1))
        np.add.at(counts, (pos[row_numbers(related)], pos[related.indices]), 1)
        return counts > related.nnz / 200

    def ruled_out(self, wordnet: int, family: int, sources: np.ndarray) -> Sparse:
        """Targets not worth a place in the pool. The graph rules have the last word later."""
        view, nodes = self.view, self.view.node[sources]
        itself = matrices.from_pairs(np.arange(len(nodes)), nodes, (len(nodes), self.space.size))
        out = itself + view.descendants[nodes] + view.ancestors[nodes]
        if family != PARENT:
            implied = view.implied(family)
            out = out + view.others[nodes] + implied[nodes] + matrices.flip(implied)[nodes]
        return out @ view.columns(wordnet)

    def _possible(self, total: Sparse, wordnet: int, family: int, sources: np.ndarray) -> Sparse:
        pos = self.space.pos
        ends = pos[sources[row_numbers(total)]], pos[self.space.rows[wordnet][total.indices]]
        fitting = matrices.keep(total, self._pos_pairs(family)[ends] & (total.data > 0))
        return matrices.without(fitting, self.ruled_out(wordnet, family, sources))

    def _likeness(
        self,
        family: int,
        sources: np.ndarray,
        targets: np.ndarray,
        total: Sparse,
        columns: np.ndarray,
    ) -> list[np.ndarray]:
        view, corpus, vectors = self.view, self.corpus, self.corpus.vectors
        nodes = view.node[sources]
        used, places = np.unique(view.node[targets], return_inverse=True)
        own = [vectors.lemmas[nodes], vectors.glosses[nodes], view.children[nodes] @ vectors.lemmas]
        own[2] = matrices.unit(own[2])
        users = matrices.flip(view.related[family])[used]
        keys = [
            vectors.lemmas[used],
            vectors.glosses[used],
            users @ vectors.lemmas,
            users @ vectors.glosses,
        ]
        cosines = [5 * matrices.products(own, matrices.unit(each), places) for each in keys]
        profiles = matrices.unit_rows(users @ corpus.weighted)
        words = self.around.node_words
        overlaps = [
            matrices.sparse_products(corpus.weighted[nodes], corpus.weighted[used], places),
            matrices.sparse_products(corpus.weighted[nodes], profiles, places),
            matrices.sparse_products(matrices.shares(words[nodes]), words[used], places),
        ]
        parents = view.local_parents(self.space.owner[sources[0]])
        at = np.arange(len(sources))[:, None]
        total = matrices.best(total, columns.shape[1])
        below = total @ parents
        nearby = [
            lookup(below, at, columns),
            lookup(below @ parents, at, columns),
            matrices.sparse_products(total, parents, columns),
            matrices.sparse_products(below, parents, columns),
        ]
        return [*cosines, *(np.log(each + 0.01) for each in overlaps + nearby)]

    def _context(
        self, wordnet: int, family: int, sources: np.ndarray, targets: np.ndarray
    ) -> list[np.ndarray]:
        """What is known of the target alone, and of the source alone."""
        space, view, traits = self.space, self.view, self._traits(family)
        here = degrees(view.columns(wordnet))
        users = matrices.flip(view.related[family])
        local = np.log1p(np.column_stack([users @ here, view.children @ here]))
        kinds = [np.full(len(sources), wordnet == other) for other in space.reviewed]
        kinds += [space.pos[sources] == pos for pos in range(OTHER_POS)]
        if family != PARENT:
            kinds += [np.full(len(sources), family == at) for at in range(1, len(space.families))]
        about = np.column_stack([traits[view.node[sources]], *kinds])
        if not self.evidence:
            about = np.column_stack([self.corpus.spelling[sources], about[:, -len(kinds) :]])
        context = [np.repeat(about[:, None], targets.shape[1], axis=1)]
        if self.evidence:
            lexfiles = self.corpus.lexfile[view.node]
            same = (lexfiles[targets] == lexfiles[sources, None]) & (lexfiles[targets] > 0)
            context += [traits[view.node[targets]], local[view.node[targets]], same[..., None]]
        return context

    def _node_traits(self, family: int) -> np.ndarray:
        view, corpus, around = self.view, self.corpus, self.around
        related = view.related[family]
        has, instance = np.minimum(degrees(related), 1), view.is_instance.astype(np.float32)
        counts = [
            related,
            matrices.flip(related),
            view.children,
            view.descendants,
            view.ancestors,
            view.others,
        ]
        return np.column_stack(
            [
                *(np.log1p(degrees(matrix)) for matrix in counts),
                degrees(view.parents) == 0,
                view.is_bare,
                view.members,
                corpus.vectors.has_gloss,
                corpus.spelling[corpus.first_row],
                instance,
                matrices.shares(view.children, 0.5) @ instance,
                around.voters["meaning"] @ instance,
                around.voters["words"] @ instance,
                around.twins @ instance,
                matrices.row_maxima(around.twins),
                matrices.row_maxima(around.by_meaning),
                matrices.row_maxima(around.by_words),
                around.voters["meaning"] @ has,
                around.voters["words"] @ has,
                matrices.shares(view.parents) @ (matrices.shares(view.children, 0.5) @ has),
                matrices.shares(view.parents) @ has,
            ]
        ).astype(np.float32)

    def eligible(self, wordnet: int, family: int, pos: int) -> np.ndarray:
        """The columns that a source of this part of speech could be related to."""
        return np.flatnonzero(
            self._pos_pairs(family)[pos, self.space.pos[self.space.rows[wordnet]]]
        )


class _NtnScores:
    """The NTN's view of every target in a wordnet, for some sources."""

    def __init__(
        self, scout: Scout, wordnet: int, family: int, sources: np.ndarray, size: int
    ) -> None:
        assert scout.ntn
        space, nodes = scout.space, scout.view.nodes_of(wordnet)
        self.query, self.tails = (
            scout.ntn.query(scout.view.node[sources], family),
            scout.ntn.tails(nodes),
        )
        columns = np.zeros((len(sources), size), int)
        self.top = np.full((len(sources), size), -1e4, np.float32)
        out = scout.ruled_out(wordnet, family, sources)
        for pos in np.unique(space.pos[sources]):
            among = scout.eligible(wordnet, family, pos)
            tails, count = self.tails[among], min(size, len(among))
            group = np.flatnonzero(space.pos[sources] == pos)
            for part in np.array_split(group, 1 + len(group) // 128) if count else ():
                scores = self.query.select(part).score_all(tails)
                scores[tuple(map(torch.from_numpy, out[part][:, among].nonzero()))] = -1e4
                values, places = scores.contiguous().topk(count)
                self.top[part, :count], columns[part, :count] = values.cpu(), among[places.cpu()]
        self.total = np.logaddexp.reduce(self.top, axis=1, keepdims=True)
        chances = np.exp(self.top - self.total) * (self.top > -1e3)
        self.best = matrices.from_columns(columns, chances, len(nodes))

    @torch.no_grad()
    def of(self, columns: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """The rank of these targets (0 beyond the pool's size), and the NTN's features."""
        scores = self.query.score_each(self.tails[columns]).cpu().numpy()
        rank = 1 + (self.top[:, None, :] > scores[..., None] + 1e-3).sum(2)
        relative = (scores - self.total).clip(-15, 0)
        return np.where(rank > self.top.shape[1], 0, rank), [scores / 3, relative, -np.log(rank)]

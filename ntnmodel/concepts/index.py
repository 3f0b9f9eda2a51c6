"""All wordnets of a run as arrays: synsets in rows, concepts as nodes, relations in families."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from ntnmodel.concepts import held_out
from ntnmodel.concepts.lexicon import Lexicon
from ntnmodel.records import Proposal, Wordnet
from ntnmodel.relations.types import PARENT_TYPES, Edge

PARENT = 0
"""The family of hypernym and instance_hypernym. Each other type is a family of its own."""
NOUN, VERB, ADJECTIVE, ADVERB, OTHER_POS = range(5)
_POS = {"n": NOUN, "v": VERB, "a": ADJECTIVE, "s": ADJECTIVE, "r": ADVERB}

MIN_EXAMPLES = 30
# How many of each a wordnet hides to fit the rankers.
_RANKER_PARENTS = 2500
_RANKER_OTHERS = 3000
_RANKER_LINKS = 1500


class Edges(NamedTuple):
    """Relations between synset rows."""

    source: np.ndarray
    family: np.ndarray
    target: np.ndarray
    instance: np.ndarray

    def where(self, wanted: np.ndarray) -> "Edges":
        return Edges(*(column[wanted] for column in self))

    def plus(self, other: "Edges") -> "Edges":
        return Edges(*map(np.concatenate, zip(self, other, strict=True)))


class ConceptIndex:
    """Numbers follow from ids alone, so they hold from run to run while the files stay the same.

    Nodes are the concepts, then one for each synset that is *cut loose* in some graph: those that
    lose their ILI to teach or test the model, and last those whose link was flagged as wrong.
    """

    def __init__(self, wordnets: Sequence[Wordnet], only: Container[str] | None = None) -> None:
        """With `only`, other types than these and the parents' get no family."""
        ordered = sorted(wordnets, key=lambda wordnet: (not wordnet.is_reference, wordnet.id))
        self.lexicons = [Lexicon(wordnet) for wordnet in ordered]
        self.reviewed = [at for at, wordnet in enumerate(ordered) if not wordnet.is_reference]
        self._number_synsets()
        self._number_concepts()
        self._number_relations(only)
        self._hold_out_relations()
        self._hold_out_links()

    def _number_synsets(self) -> None:
        self.synsets = [each.synsets[key] for each in self.lexicons for key in sorted(each.synsets)]
        sizes = [len(lexicon.synsets) for lexicon in self.lexicons]
        self.owner = np.repeat(np.arange(len(sizes)), sizes)
        self.rows = [np.flatnonzero(self.owner == at) for at in range(len(sizes))]
        self.row_of = [{self.synsets[row].id: row for row in rows.tolist()} for rows in self.rows]
        self.pos = np.array([_POS.get(synset.pos, OTHER_POS) for synset in self.synsets], int)
        self.is_reviewed = np.isin(self.owner, self.reviewed)
        self.languages = sorted({lexicon.wordnet.language for lexicon in self.lexicons})
        spoken = [self.languages.index(lexicon.wordnet.language) for lexicon in self.lexicons]
        self.language = np.array(spoken, int)[self.owner]

    def _number_concepts(self) -> None:
        names = [
            self.lexicons[at].stated_ili.get(synset.id) or f"{self.lexicons[at].id} {synset.id}"
            for at, synset in zip(self.owner.tolist(), self.synsets, strict=True)
        ]
        numbers: dict[str, int] = {}
        self.concept = np.array([numbers.setdefault(name, len(numbers)) for name in names], int)
        self.concept_names = list(numbers)
        self.hashes = held_out.name_hashes(numbers)[self.concept]
        self.linked = np.bincount(self.concept)[self.concept] > 1
        flagged = [key in each.bad_links for each in self.lexicons for key in sorted(each.synsets)]
        self.bad_link = self.linked & flagged

    def _number_relations(self, only: Container[str] | None) -> None:
        pairs: dict[str, set[tuple[int, int]]] = {}
        concept = self.concept.tolist()
        for lexicon, row_of in zip(self.lexicons, self.row_of, strict=True):
            for source, kind, target in lexicon.wordnet.relations:
                if kind not in PARENT_TYPES and (only is None or kind in only):
                    ends = concept[row_of[source]], concept[row_of[target]]
                    pairs.setdefault(kind, set()).add(ends)
        examples = {kind: len(pairs[kind]) for kind in sorted(pairs)}
        self.too_rare = {kind: count for kind, count in examples.items() if count < MIN_EXAMPLES}
        self.families = ["hypernym", *(kind for kind in examples if kind not in self.too_rare)]
        self.family_of = {kind: at for at, kind in enumerate(self.families)}
        self.family_of["instance_hypernym"] = PARENT
        self.stated = self.edges([sorted(each.wordnet.relations) for each in self.lexicons])
        self.inherited = self.edges([sorted(each.wordnet.inherited) for each in self.lexicons])
        self.known = self.stated.plus(self.inherited)

    def _hold_out_relations(self) -> None:
        source, family, target, _ = self.known
        draws, picked = self.draw(source, target), [np.empty(0)]
        for at in self.reviewed:
            for is_parent, wanted in ((True, _RANKER_PARENTS), (False, _RANKER_OTHERS)):
                own = draws[(self.owner[source] == at) & ((family == PARENT) == is_parent)]
                picked.append(own[own < held_out.ranker_limit(len(own), wanted)])
        self._ranker_draws = np.concatenate(picked)

    def _hold_out_links(self) -> None:
        """Leaves alone lose their ILI, so that no other synset loses its parent with them."""
        parents = self.known.where(self.known.family == PARENT)
        rows = np.arange(len(self.synsets))
        leaf = self.linked & np.isin(rows, parents.source) & ~np.isin(rows, parents.target)
        salts = held_out.name_hashes(lexicon.id for lexicon in self.lexicons)
        draws = held_out.draw(self.hashes, salts[self.owner])
        self.ranker_links = np.zeros(len(rows), bool)
        for at in self.reviewed:
            own = leaf & (self.owner == at)
            self.ranker_links |= own & (draws < held_out.ranker_limit(own.sum(), _RANKER_LINKS))
        self.evaluation_links = self.ranker_links & (draws < held_out.EVALUATION)
        loose = np.concatenate([rows[self.ranker_links], rows[self.bad_link & ~self.ranker_links]])
        self.stable_size = len(self.concept_names) + int(self.ranker_links.sum())
        """The nodes whose numbers do not depend on flags."""
        self.size = len(self.concept_names) + len(loose)
        self.alone = self.concept.copy()
        """Each synset's node when all that can be are cut loose. A node's text follows this."""
        self.alone[loose] = np.arange(len(self.concept_names), self.size)
        self.first_row = np.zeros(self.size, int)
        """Each node's first synset row, which is the reference's where it has one."""
        for nodes in (self.concept, self.alone):
            self.first_row[nodes[::-1]] = rows[::-1]
        self.node_pos = self.pos[self.first_row]

    def edges(self, per_wordnet: Sequence[Sequence[Edge]]) -> Edges:
        """Each wordnet's edges as rows, less those of a type too rare to have a family."""
        table = [
            (row_of[source], self.family_of[kind], row_of[target], kind == "instance_hypernym")
            for edges, row_of in zip(per_wordnet, self.row_of, strict=True)
            for source, kind, target in edges
            if kind in self.family_of
        ]
        return Edges(*np.array(table, int).reshape(-1, 4).T)

    def ends(self, wordnet: int, proposals: Sequence[Proposal]) -> np.ndarray:
        """The rows of their sources, and of their targets."""
        rows = [self.row_of[wordnet][key] for each in proposals for key in each.edge[::2]]
        return np.array(rows, int).reshape(-1, 2).T

    def draw(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return held_out.draw(self.hashes[sources], self.hashes[targets])

    def for_evaluation(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Which pairs of synset rows nothing may be trained on."""
        return self.draw(sources, targets) < held_out.EVALUATION

    def for_ranker(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return np.isin(self.draw(sources, targets), self._ranker_draws)


def linked_pairs(nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each synset row that shares its node with an earlier one, and the first row of that node."""
    _, first, places = np.unique(nodes, return_index=True, return_inverse=True)
    rows = np.flatnonzero(first[places] != np.arange(len(nodes)))
    return rows, first[places[rows]]

"""All wordnets of a run as arrays: synsets in rows, concepts as nodes, relations in families."""

import hashlib
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from ntnmodel import shares, words
from ntnmodel.lexicon import Lexicon
from ntnmodel.records import Wordnet
from ntnmodel.relations import PARENT_TYPES, Edge

PARENT = 0
"""The family of hypernym and instance_hypernym. Each other type is a family of its own."""
NOUN, VERB, ADJECTIVE, ADVERB, OTHER_POS = range(5)
_POS = {"n": NOUN, "v": VERB, "a": ADJECTIVE, "s": ADJECTIVE, "r": ADVERB}

MIN_EXAMPLES = 30
_RANKER_PARENTS, _RANKER_OTHERS, _RANKER_LINKS = 2500, 3000, 1500
"""How many parent links, other relations and ILI links each wordnet hides to fit the rankers."""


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


class Space:
    """Numbers follow from ids alone, so they hold from run to run while the files stay the same.

    Nodes are the concepts, then one for each synset that is *cut loose* in some view: those that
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
        self.hashes = shares.name_hashes(numbers)[self.concept]
        self.linked = np.bincount(self.concept)[self.concept] > 1
        self.bad_link = self.marked([lexicon.bad_links for lexicon in self.lexicons]) & self.linked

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

    def _hold_out_relations(self) -> None:
        known = self.stated.plus(self.inherited)
        draws, picked = self.draw(known.source, known.target), [np.empty(0)]
        for at in self.reviewed:
            for is_parent, wanted in ((True, _RANKER_PARENTS), (False, _RANKER_OTHERS)):
                own = draws[(self.owner[known.source] == at) & ((known.family == 0) == is_parent)]
                picked.append(own[own < shares.ranker_limit(len(own), wanted)])
        self._ranker_draws = np.concatenate(picked)

    def _hold_out_links(self) -> None:
        """Leaves alone lose their ILI, so that no other synset loses its parent with them."""
        known = self.stated.plus(self.inherited)
        parents = known.where(known.family == PARENT)
        rows = np.arange(len(self.synsets))
        leaf = self.linked & np.isin(rows, parents.source) & ~np.isin(rows, parents.target)
        salts = shares.name_hashes(lexicon.id for lexicon in self.lexicons)
        draws = shares.draw(self.hashes, salts[self.owner])
        self.ranker_links = np.zeros(len(rows), bool)
        for at in self.reviewed:
            own = leaf & (self.owner == at)
            self.ranker_links |= own & (draws < shares.ranker_limit(own.sum(), _RANKER_LINKS))
        self.evaluation_links = self.ranker_links & (draws < shares.EVALUATION)
        self.loose_rows = np.concatenate(
            [rows[self.ranker_links], rows[self.bad_link & ~self.ranker_links]]
        )
        self.stable_size = len(self.concept_names) + int(self.ranker_links.sum())
        """The nodes whose numbers do not depend on flags."""
        self.size = len(self.concept_names) + len(self.loose_rows)
        self.alone = self.concept.copy()
        """Each synset's node when all that can be are cut loose. A node's text follows this."""
        self.alone[self.loose_rows] = np.arange(len(self.concept_names), self.size)
        self.node_pos = np.zeros(self.size, int)
        for nodes in (self.concept, self.alone):
            self.node_pos[nodes[::-1]] = self.pos[::-1]

    def edges(self, per_wordnet: Sequence[Sequence[Edge]]) -> Edges:
        """Each wordnet's edges as rows, less those of a type too rare to have a family."""
        table = [
            (row_of[source], self.family_of[kind], row_of[target], kind == "instance_hypernym")
            for edges, row_of in zip(per_wordnet, self.row_of, strict=True)
            for source, kind, target in edges
            if kind in self.family_of
        ]
        return Edges(*np.array(table, int).reshape(-1, 4).T)

    def marked(self, per_wordnet: Sequence[frozenset[str]]) -> np.ndarray:
        marks = np.zeros(len(self.synsets), bool)
        for ids, row_of in zip(per_wordnet, self.row_of, strict=True):
            marks[[row_of[key] for key in ids if key in row_of]] = True
        return marks

    def draw(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return shares.draw(self.hashes[sources], self.hashes[targets])

    def for_evaluation(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Which pairs of synset rows nothing may be trained on."""
        return self.draw(sources, targets) < shares.EVALUATION

    def for_ranker(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return np.isin(self.draw(sources, targets), self._ranker_draws)

    def fingerprint(self) -> str:
        """Changes with anything in the files that a model learns from, and not with verdicts."""
        digest = hashlib.blake2b(digest_size=16)
        for lexicon in self.lexicons:
            digest.update(f"{lexicon.id} {lexicon.wordnet.language}\n".encode())
        texts = [f"{s.id}\t{','.join([*s.lemmas, *s.roots])}\t{s.definition}" for s in self.synsets]
        digest.update("\n".join([*texts, *self.families]).encode())
        # A model's token vectors fit only the way in which its texts were split.
        if any(map(words.is_split_by_script, texts)):
            digest.update(b"split by script")
        for column in (self.hashes, self.pos, self.is_reviewed, *self.stated, *self.inherited):
            digest.update(column.tobytes())
        return digest.hexdigest()

"""Why the model proposes a relation, in a form that a card can put into words."""

from functools import cache

from ntnmodel.arrays import matrices
from ntnmodel.concepts.index import PARENT
from ntnmodel.ranking.finder import PoolFinder
from ntnmodel.records import Evidence

_WORTH_SHOWING = 0.02


class Explainer:
    def __init__(self, finder: PoolFinder, wordnet: int, family: int) -> None:
        self.nearby, self.graph, self.index = finder.nearby, finder.graph, finder.index
        self.family, self.rows = family, finder.index.rows[wordnet]
        self.columns = self.graph.columns(wordnet)
        self.answers = self.graph.answers(wordnet, family, self.rows)
        self.onto = self.graph.lift(wordnet) if family == PARENT else self.columns
        self._alike = cache(self._alike_synsets)

    def explain(self, source: int, target: int, ntn_rank: int) -> Evidence:
        evidence: Evidence = {}
        if term := self._mention("gloss", self._members(source), target):
            evidence["gloss_term"] = term
        if head := self._mention("lemma", [source], target):
            evidence["head"] = head
        column = target - self.rows[0]
        if neighbours := [key for key, targets in self._alike(source) if column in targets]:
            evidence["neighbours"] = neighbours[:3]
        if twin := self._twin(source, column):
            evidence["twin"] = twin
        if ntn_rank:
            evidence["ntn_rank"] = ntn_rank
        return evidence

    def _members(self, row: int) -> list[int]:
        return matrices.row(self.nearby.membership, self.graph.node[row]).tolist()

    def _mention(self, kind: str, sources: list[int], target: int) -> str:
        """The target's lemma, in any language, that these synsets' text most tellingly holds."""
        tables = self.nearby.corpus.tables
        lemmas = {
            word: self.index.synsets[member].lemmas[int(place) - 1]
            for member in self._members(target)
            for word, place in matrices.row_items(tables["senses"], member).items()
        }
        found = [
            (chance, lemmas[word])
            for source in sources
            for word, chance in matrices.row_items(tables[f"{kind} {self.family}"], source).items()
            if word in lemmas
            and chance > _WORTH_SHOWING
            and word not in matrices.row_items(tables["senses"], source)
        ]
        return max(found)[1] if found else ""

    def _alike_synsets(self, source: int) -> list[tuple[str, dict[int, float]]]:
        """The source's neighbours in this wordnet, nearest first, each with its targets."""
        node = self.graph.node[source]
        nodes = [
            *matrices.row(self.nearby.by_meaning, node),
            *matrices.row(self.nearby.by_words, node),
        ]
        columns = [
            column
            for near in dict.fromkeys(nodes)
            for column in matrices.row_items(self.columns, near)
        ]
        return [
            (self.index.synsets[self.rows[column]].id, matrices.row_items(self.answers, column))
            for column in columns
        ]

    def _twin(self, source: int, column: int) -> str:
        """The likeliest twin that has this relation."""
        for twin in matrices.row(self.nearby.twins, self.graph.node[source]):
            targets = matrices.row_items(self.graph.related[self.family], twin)
            if any(column in matrices.row_items(self.onto, target) for target in targets):
                return self.index.synsets[self.index.first_row[twin]].concept
        return ""

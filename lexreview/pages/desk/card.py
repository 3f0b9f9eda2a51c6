"""Gathering what a card shows."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.utils import translation
from django.utils.html import format_html
from django.utils.safestring import SafeString

from lexreview.pages.desk.diagram import Diagram, draw
from lexreview.pages.desk.profiles import Profile, profiles_of
from lexreview.pages.desk.reasons import explain
from lexreview.pages.relation_words import guideline, words_for
from lexreview.pages.tags import ident, lemma, plain
from lexreview.review.effects import effects_of_accepting
from lexreview.review.known import Known, known_relations
from lexreview.review.locking import live_batch
from lexreview.review.models import Candidate, Decision
from lexreview.wordnets.languages import short_code
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import Name, names_in_order
from ntnmodel.relations import PARENT_TYPES, SYMMETRIC


@dataclass(frozen=True)
class Question:
    language: str
    text: SafeString


@dataclass(frozen=True)
class Panel:
    """One candidate on a card."""

    candidate: Candidate | Decision
    source: Profile
    target: Profile
    target_parents: list[Name]
    diagram: Diagram
    reasons: list[SafeString]
    ancestors_gained: list[Name]
    made_redundant: list[tuple[Name, Name]]
    candidates_settled: int

    @property
    def value(self) -> str:
        """The relation itself, which no new batch can change under the person's hands."""
        return json.dumps(self.candidate.edge)

    @property
    def question(self) -> Question:
        return self._ask(self.source.language, lemma(self.source.name), lemma(self.target.name))

    @property
    def english_question(self) -> Question | None:
        """With the English words, and the synset's own where English has none."""
        ends = self.source.name, self.target.name
        if not any(end.english for end in ends):
            return None
        words = (plain(end.english or end.lemma) for end in ends)
        source, target = (format_html("<bdi>{}</bdi>", word) for word in words)
        return self._ask("en", source, target)

    @property
    def guideline(self) -> tuple[str, str]:
        return guideline(self.candidate.type, self.source.synset.pos)

    @property
    def can_flip(self) -> bool:
        return self.candidate.type not in SYMMETRIC

    def _ask(self, language: str, source: SafeString, target: SafeString) -> Question:
        code = short_code(language)
        code = code if code in dict(settings.LANGUAGES) else str(translation.get_language())
        with translation.override(code):
            pattern = translation.gettext(
                words_for(self.candidate.type, self.source.synset.pos).question
            )
        kind = ident(self.candidate.type)
        return Question(code, format_html(pattern, source=source, target=target, type=kind))


@dataclass(frozen=True)
class CardView:
    source: Profile
    source_parents: list[Name]
    panels: list[Panel]

    @property
    def may_be_parentless(self) -> bool:
        return self.panels[0].candidate.type in PARENT_TYPES and not self.source_parents


def view_card(wordnet: Wordnet, rivals: Sequence[Candidate | Decision]) -> CardView | None:
    """`rivals` share their source. None if the wordnet has lost one of the synsets."""
    known, edges = known_relations(wordnet), [rival.edge for rival in rivals]
    ends = {end for edge in edges for end in edge[::2]}
    profiles = profiles_of(wordnet, ends)
    if len(profiles) < len(ends):
        return None
    source = profiles[edges[0][0]]
    all_effects = effects_of_accepting(known, live_batch(wordnet), edges)
    panels = [
        Panel(
            rival,
            source,
            profiles[rival.target],
            parents_of(wordnet, known, rival.target),
            draw(wordnet, known, rival.source, rival.edge),
            reasons,
            names_in_order(wordnet, effects.ancestors_gained),
            [_ends(wordnet, edge[0], edge[2]) for edge in effects.made_redundant],
            effects.candidates_settled,
        )
        for rival, reasons, effects in zip(
            rivals, explain(wordnet, rivals), all_effects, strict=True
        )
    ]
    return CardView(source, parents_of(wordnet, known, source.name.key), panels)


def parents_of(wordnet: Wordnet, known: Known, key: str) -> list[Name]:
    return names_in_order(wordnet, known.graph.parents(key))


def _ends(wordnet: Wordnet, source: str, target: str) -> tuple[Name, Name]:
    first, second = names_in_order(wordnet, [source, target])
    return first, second

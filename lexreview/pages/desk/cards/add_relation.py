"""What the card of a new relation shows beside its source."""

from dataclasses import dataclass

from django import template
from django.conf import settings
from django.utils import translation
from django.utils.html import format_html
from django.utils.safestring import SafeString

from lexreview.formats.vocabulary.language_codes import primary_language
from lexreview.pages.desk.cards.card import CardView, parents_of
from lexreview.pages.desk.cards.diagram import Diagram, draw
from lexreview.pages.desk.cards.profiles import Profile
from lexreview.pages.desk.cards.reasons import explain
from lexreview.pages.relation_words import guideline, words_for
from lexreview.pages.tags import ident, lemma, plain
from lexreview.review.candidates.effects import effects_of_accepting
from lexreview.review.changes.add_relation import AddRelation
from lexreview.review.decisions.locking import live_batch
from lexreview.review.models import Candidate, Decision
from lexreview.wordnets.words.names import Name, names_in_order

register = template.Library()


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
    made_redundant: list[list[Name]]
    candidates_settled: int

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
        return guideline(self.candidate.relation, self.source.synset.pos)

    def _ask(self, language: str, source: SafeString, target: SafeString) -> Question:
        code = primary_language(language)
        code = code if code in dict(settings.LANGUAGES) else str(translation.get_language())
        with translation.override(code):
            pattern = translation.gettext(
                words_for(self.candidate.relation, self.source.synset.pos).question
            )
        kind = ident(self.candidate.relation)
        return Question(code, format_html(pattern, source=source, target=target, type=kind))


@register.simple_tag
def relation_panels(card: CardView) -> list[Panel]:
    wordnet, view, rivals = card.source.name.wordnet, card.view, card.rivals
    changes = [AddRelation.from_cells(rival.change.cells) for rival in rivals]
    all_effects = effects_of_accepting(view, live_batch(wordnet), changes)
    return [
        Panel(
            rival,
            card.source,
            card.profiles[rival.target],
            parents_of(wordnet, view, rival.target),
            draw(wordnet, view, rival.source, change.edge),
            reasons,
            names_in_order(wordnet, effects.ancestors_gained),
            [names_in_order(wordnet, edge[::2]) for edge in effects.made_redundant],
            effects.candidates_settled,
        )
        for rival, change, reasons, effects in zip(
            rivals, changes, explain(wordnet, rivals), all_effects, strict=True
        )
    ]

"""What the card of a new relation shows beside its source."""

from dataclasses import dataclass

from django import template
from django.conf import settings
from django.utils import translation
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from lexreview.formats.vocabulary.language_codes import primary_language
from lexreview.pages.desk.cards.card import CardView, parents_of
from lexreview.pages.desk.cards.diagram import draw
from lexreview.pages.desk.cards.reasons import explain
from lexreview.pages.relation_words import words_for
from lexreview.pages.tags import ident, lemma, plain
from lexreview.review.candidates.effects import Effects, effects_of_accepting
from lexreview.review.changes.add_relation import AddRelation
from lexreview.review.decisions.locking import live_batch
from lexreview.review.models import Candidate, Decision
from lexreview.wordnets.words.names import names_in_order

register = template.Library()


@dataclass(frozen=True)
class Question:
    language: str
    text: SafeString


class Panel:
    """One candidate on a card."""

    def __init__(
        self, card: CardView, rival: Candidate | Decision, reasons: list[SafeString], does: Effects
    ) -> None:
        wordnet, change = card.source.name.wordnet, AddRelation.from_cells(rival.change.cells)
        self.candidate, self.reasons = rival, reasons
        self._words = words_for(rival.relation, card.source.synset.pos)
        self.source, self.target = card.source, card.profiles[rival.target]
        self.target_parents = parents_of(wordnet, card.view, rival.target)
        self.diagram = draw(wordnet, card.view, rival.source, change.edge)
        self.ancestors_gained = names_in_order(wordnet, does.ancestors_gained)
        self.made_redundant = [names_in_order(wordnet, edge[::2]) for edge in does.made_redundant]
        self.candidates_settled = does.candidates_settled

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
        words = self._words
        return gettext(words.guideline), words.example and gettext(words.example)

    def _ask(self, language: str, source: SafeString, target: SafeString) -> Question:
        code = primary_language(language)
        code = code if code in dict(settings.LANGUAGES) else str(translation.get_language())
        with translation.override(code):
            pattern = gettext(self._words.question)
        kind = ident(self.candidate.relation)
        return Question(code, format_html(pattern, source=source, target=target, type=kind))


@register.simple_tag
def relation_panels(card: CardView) -> list[Panel]:
    wordnet, view, rivals = card.source.name.wordnet, card.view, card.rivals
    changes = [AddRelation.from_cells(rival.change.cells) for rival in rivals]
    effects = effects_of_accepting(view, live_batch(wordnet), changes)
    together = zip(rivals, explain(wordnet, rivals), effects, strict=True)
    return [Panel(card, *each) for each in together]

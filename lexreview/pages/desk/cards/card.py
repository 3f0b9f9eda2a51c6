"""What a card of any kind shows. The rest is in its template, `desk/cards/KIND.html`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.pages.desk.cards.profiles import Profile, profiles_of
from lexreview.review.changes.change import PARENT, Change, synsets_in
from lexreview.review.changes.kinds import identified_by
from lexreview.review.changes.view import View
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Candidate, Decision
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.names import Name, names_in_order


@dataclass(frozen=True)
class CardView:
    view: View
    rivals: Sequence[Candidate | Decision]
    profiles: dict[str, Profile]
    source_parents: list[Name]

    @property
    def change(self) -> Change:
        return self.rivals[0].change

    @property
    def template(self) -> str:
        return f"desk/cards/{self.change.kind}.html"

    @property
    def source(self) -> Profile:
        return self.profiles[self.change.source]

    @property
    def can_flip(self) -> bool:
        return self.change.with_ids(self.change.synsets[::-1]) != self.change

    @property
    def may_be_parentless(self) -> bool:
        return self.change.contest == PARENT and not self.source_parents


def view_card(wordnet: Wordnet, rivals: Sequence[Candidate | Decision]) -> CardView | None:
    """`rivals` share their source. None if the wordnet has lost one of the synsets."""
    view, ends = view_of(wordnet), synsets_in(rival.change for rival in rivals)
    profiles = profiles_of(wordnet, ends)
    if len(profiles) < len(ends):
        return None
    return CardView(view, rivals, profiles, parents_of(wordnet, view, rivals[0].source))


def parents_of(wordnet: Wordnet, view: View, key: str) -> list[Name]:
    return names_in_order(wordnet, view.graph.parents(key))


def shown_change(field: str) -> Change:
    """A form sends the change itself, which no new batch can alter under the person's hands."""
    try:
        return identified_by([str(part) for part in json.loads(field)])
    except (ValueError, TypeError) as error:
        raise Refusal(_("The card did not say which relation it shows.")) from error

"""Reading the desk's query strings and posts."""

import uuid
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from lexreview.errors import Refusal
from lexreview.pages.relation_words import WORDS
from lexreview.review.candidates.filters import Filters
from lexreview.review.changes.change import PARENT
from lexreview.review.choices import Answer, Origin, Reason
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.relation_names import relation_label
from ntnmodel.relations.types import TYPES, canonical

PARTS_OF_SPEECH = {
    "n": _("noun"),
    "v": _("verb"),
    "a": _("adjective"),
    "r": _("adverb"),
    "t": _("phrase"),
    "c": _("conjunction"),
    "p": _("adposition"),
    "x": pgettext_lazy("part of speech", "other"),
    "u": pgettext_lazy("part of speech", "unknown"),
}
SEARCH_BOX = forms.SearchInput({"dir": "auto"})
ANSWERS = [choice for choice in Answer.choices if choice[0] != Answer.RETRACT]


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For forms that only a script or an edited address can get wrong."""
    if not form.is_valid():
        problems = (f"{name}: {' '.join(map(str, why))}" for name, why in form.errors.items())
        raise Refusal(" ".join(problems))
    return form.cleaned_data


def any_of(label: Any, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label, required=False, choices=lambda: [("", _("any")), *choices()]
    )


def _percentage(label: Any, placeholder: Any = "") -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": placeholder})
    return forms.IntegerField(
        label=label, required=False, min_value=0, max_value=100, widget=widget
    )


def _hidden() -> forms.CharField:
    return forms.CharField(required=False, widget=forms.HiddenInput)


def _relation_choices() -> list[Any]:
    """Every type that a candidate can have: the usual ones, and the rest."""
    stored = {canonical("", kind, "")[1] for kind in TYPES}
    usual = [(kind, relation_label(kind)) for kind in WORDS]
    rest = [(kind, relation_label(kind)) for kind in sorted(stored - WORDS.keys())]
    return [(PARENT, _("any parent")), *usual, (_("Other types"), rest)]


class FilterForm(forms.Form):
    relation = any_of(_("Relation"), _relation_choices)
    origin = any_of(_("Origin"), lambda: Origin.choices)
    pos = any_of(_("Part of speech"), PARTS_OF_SPEECH.items)
    min = _percentage(_("Confidence from (%)"), _("floor"))
    max = _percentage(_("up to (%)"))
    branch = _hidden()
    skipped = _hidden()
    synset = _hidden()

    def filters(self) -> Filters:
        given = dict(cleaned(self))
        least, most = given.pop("min"), given.pop("max")
        return Filters(
            **given,
            min_confidence=None if least is None else least / 100,
            max_confidence=None if most is None else most / 100,
        )

    def query(self) -> str:
        """The filters that are set, as a query string."""
        chosen = QueryDict(mutable=True)
        chosen.update({name: str(v) for name, v in cleaned(self).items() if v not in ("", None)})
        return chosen.urlencode()


def action_fields(wordnet: Wordnet) -> dict[str, Any]:
    """What a form that gives verdicts carries, so that sending it twice or late does no harm."""
    return {"wordnet": wordnet, "action": uuid.uuid4()}


class ActionForm(forms.Form):
    action = forms.UUIDField()
    release = forms.IntegerField()


class VerdictForm(ActionForm):
    answer = forms.ChoiceField(choices=ANSWERS)
    reason = forms.ChoiceField(choices=Reason.choices, required=False)

    def clean(self) -> dict[str, Any]:
        # One menu of reasons stands beside all three buttons.
        if self.cleaned_data.get("answer") != Answer.REJECT:
            self.cleaned_data["reason"] = ""
        return self.cleaned_data


class SeenVerdictForm(VerdictForm):
    seen_verdict = forms.IntegerField(required=False, min_value=0)
    note = forms.CharField(required=False)

"""A wordnet's guidelines, quorum and reference, and the filters assigned in it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from lexreview.accounts.models import User
from lexreview.accounts.staleness import Seen
from lexreview.pages.access import Request, admin_only, wordnet_for
from lexreview.pages.desk.forms import FilterForm
from lexreview.pages.sending.seen_form import SeenForm
from lexreview.review.queue.assignments import assign_filter, withdraw_filter
from lexreview.review.wordnet_settings import (
    LARGEST_QUORUM,
    set_guidelines,
    set_quorum,
    set_reference,
)
from lexreview.wordnets.access import people_of
from lexreview.wordnets.models import Role, Wordnet
from lexreview.wordnets.words.search import search_synsets


class SettingForm(SeenForm):
    """One of the page's forms, which saves by itself."""

    def __init__(self, wordnet: Wordnet, data: Any = None) -> None:
        super().__init__(data, initial=self.current(wordnet))
        self.wordnet = wordnet

    def current(self, wordnet: Wordnet) -> dict[str, Any]:
        return model_to_dict(wordnet, fields=list(self.base_fields))


class GuidelinesForm(SettingForm):
    guidelines = forms.CharField(
        label=_("What this wordnet's lexicographers should keep in mind"),
        help_text=_("Plain text. It is shown on the review page."),
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"dir": "auto", "rows": 8}),
    )

    def carry_out(self, user: User, seen: Seen) -> None:
        set_guidelines(user, self.wordnet, self.cleaned_data["guidelines"], seen=seen)


class QuorumForm(SettingForm):
    quorum = forms.IntegerField(
        label=_("Verdicts per candidate"),
        help_text=_(
            "Nobody sees the others' answers, and disagreements go to an adjudicator. Raising it "
            "sends candidates that have fewer verdicts back to the queue, and out of exports, "
            "until they have enough or it is lowered again."
        ),
        min_value=1,
        max_value=LARGEST_QUORUM,
    )
    share = forms.IntegerField(
        label=_("On this share of the candidates (%)"),
        help_text=_(
            "A fixed random sample; the rest need one. A tenth shows how well people agree."
        ),
        min_value=1,
        max_value=100,
    )

    def current(self, wordnet: Wordnet) -> dict[str, Any]:
        return {"quorum": wordnet.quorum, "share": round(100 * wordnet.quorum_share)}

    def carry_out(self, user: User, seen: Seen) -> None:
        given = self.cleaned_data
        set_quorum(user, self.wordnet, given["quorum"], given["share"] / 100, seen=seen)


class ReferenceForm(SettingForm):
    reference = forms.ModelChoiceField(
        Wordnet.objects.live(),
        label=_("Reference"),
        help_text=_("The wordnet that lends its glosses, and whose hierarchy bridges follow."),
        required=False,
        empty_label=_("none"),
    )
    inherits = forms.BooleanField(
        label=_("Inherit the reference's relations"),
        help_text=_("They count as known. Otherwise the next run proposes them as candidates."),
        required=False,
    )
    is_reference = forms.BooleanField(
        label=_("Use it as a reference only"),
        help_text=_("It gives evidence and has no queue, and everyone may read it."),
        required=False,
    )

    def carry_out(self, user: User, seen: Seen) -> None:
        set_reference(user, self.wordnet, **self.cleaned_data, seen=seen)


class AssignmentForm(SettingForm, FilterForm):
    person = forms.Field()  # Its choices depend on the wordnet.
    name = forms.CharField(label=_("Name of the filter"), max_length=100)
    branch = forms.CharField(label=_("At or below the synset (id)"), required=False)
    field_order = ["person", "name"]

    def __init__(self, wordnet: Wordnet, data: Any = None) -> None:
        super().__init__(wordnet, data)
        people = people_of(wordnet).order_by("username")
        self.fields["person"] = forms.ModelChoiceField(people, label=_("Person"), empty_label="")

    def current(self, wordnet: Wordnet) -> dict[str, Any]:
        return {}

    def clean_branch(self) -> str:
        """Also by ILI, or by a word that only one synset has."""
        if not (given := self.cleaned_data["branch"]):
            return ""
        found = search_synsets([self.wordnet], given)
        named = [s for s in found if given in (s.key, s.ili, *s.lemmas)] or found
        if len(named) != 1:
            raise forms.ValidationError(_("This does not name one synset. Give its id."))
        return named[0].key

    def carry_out(self, user: User, seen: Seen) -> None:
        given = self.cleaned_data
        assign_filter(user, self.wordnet, given["person"], given["name"], FilterForm(given).query())


FORMS: dict[str, type[SettingForm]] = {
    "guidelines": GuidelinesForm,
    "quorum": QuorumForm,
    "reference": ReferenceForm,
    "assignment": AssignmentForm,
}


@require_GET
def settings(request: Request, key: str) -> HttpResponse:
    """A query string of the review page fills in the assignment's filter."""
    wordnet = wordnet_for(request, key, Role.ADJUDICATOR)
    assignment = AssignmentForm(wordnet)
    assignment.initial = request.GET.dict()
    return _render(request, wordnet, assignment=assignment)


@require_POST
def save(request: Request, key: str, part: str) -> HttpResponse:
    wordnet = wordnet_for(request, key, Role.ADJUDICATOR)
    if part == "reference":
        admin_only(request)
    form = FORMS[part](wordnet, request.POST)
    if form.submit(request.user):
        messages.success(request, gettext("Saved."))
        return redirect("team:settings", key)
    return _render(request, wordnet, **{part: form})


def _render(request: Request, wordnet: Wordnet, **given: SettingForm) -> HttpResponse:
    context = {
        "wordnet": wordnet,
        "forms": {part: given.get(part) or form(wordnet) for part, form in FORMS.items()},
        "assigned": wordnet.saved_filters.select_related("user").order_by("user__username", "pk"),
    }
    status = max(form.status for form in given.values())
    return render(request, "team/settings.html", context, status=status)


@require_POST
def withdraw(request: Request, key: str, pk: int) -> HttpResponse:
    wordnet = wordnet_for(request, key, Role.ADJUDICATOR)
    if saved := wordnet.saved_filters.filter(pk=pk).first():
        withdraw_filter(request.user, saved)
    return redirect("team:settings", key)

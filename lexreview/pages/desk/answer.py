"""A button or key on a card. The reply is the next card, or why it was not saved."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, retarget

from lexreview.errors import Refusal
from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.cards.card import shown_change
from lexreview.pages.desk.forms import ActionForm, FilterForm, cleaned
from lexreview.pages.desk.review import card_context, what_stands
from lexreview.review.candidates.filters import Filters
from lexreview.review.changes.change import Obstacle
from lexreview.review.queue import answering
from lexreview.review.queue.dealing import Dealt
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.names import names_in_order


class CardForm(ActionForm):
    reviewer = forms.IntegerField()
    do = forms.CharField()
    chosen = forms.CharField(required=False)
    drawn = forms.CharField(required=False)
    note = forms.CharField(required=False)
    seconds = forms.FloatField(required=False, min_value=0)
    new_type = forms.CharField(required=False)
    last_action = forms.UUIDField(required=False)


@require_POST
def answer(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    filter_form = FilterForm(request.GET)
    try:
        dealt = _press(request, wordnet, filter_form.filters())
    except Refusal as refusal:
        return _not_saved(request, wordnet, refusal)
    return render(request, "desk/card.html", card_context(request, dealt, filter_form))


def _press(request: Request, wordnet: Wordnet, filters: Filters) -> Dealt:
    user, given = request.user, cleaned(CardForm(request.POST))
    if given["reviewer"] != user.pk:
        raise Refusal(_("Someone else has logged in since this card was shown."))
    verb, _colon, argument = given["do"].partition(":")
    if verb == "undo":  # An empty queue has this key too.
        on_screen = _seen(request, given) if given["chosen"] else None
        return answering.undo_last(user, wordnet, filters, given["last_action"], on_screen)
    seen = _seen(request, given)
    if verb == "take_back":
        return answering.take_back(user, wordnet, filters, seen)
    if verb == "go_on":
        return answering.go_on(user, wordnet, filters, seen)
    arguments = [given["new_type"], argument] if verb == "add" else [argument]
    return answering.answer_card(user, wordnet, filters, seen, verb, *arguments)


def _seen(request: Request, given: dict[str, Any]) -> answering.ShownCard:
    return answering.ShownCard(
        given["action"],
        given["release"],
        shown_change(given["chosen"]),
        [shown_change(text) for text in request.POST.getlist("shown")],
        shown_change(given["drawn"]) if given["drawn"] else None,
        given["note"],
        given["seconds"],
    )


def _not_saved(request: Request, wordnet: Wordnet, refusal: Refusal) -> HttpResponse:
    context: dict[str, Any] = {"message": refusal}
    if isinstance(refusal, Obstacle):
        context = {"message": refusal.summary, "path": names_in_order(wordnet, refusal.path)}
    if isinstance(refusal, answering.AlreadyAnswered):
        context["stands"] = what_stands(request, wordnet, refusal.action)
    response = render(request, "desk/refusal.html", context)
    return reswap(retarget(response, "#problem-text"), "innerHTML")

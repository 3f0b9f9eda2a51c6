"""The review page: one card at a time."""

import uuid
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh, reswap, retarget

from lexreview.errors import Refusal
from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.cards.card import shown_change, view_card
from lexreview.pages.desk.forms import ActionForm, FilterForm, action_fields, cleaned
from lexreview.pages.desk.rows import named_rows
from lexreview.review.candidates.filters import Filters
from lexreview.review.changes.change import Obstacle
from lexreview.review.choices import Reason
from lexreview.review.decisions.locking import live_batch
from lexreview.review.decisions.lookups import candidates_with
from lexreview.review.models import Mark, Verdict
from lexreview.review.queue import answering
from lexreview.review.queue.dealing import MOST_RIVALS, Dealt, EmptyQueue, next_card
from lexreview.review.queue.skipping import clear_skips
from lexreview.review.verdicts.actions import count_standing, last_action, remains_of
from lexreview.training.runs import active_run
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.names import names_in_order
from lexreview.wordnets.words.relation_names import COMMON_TYPES


class CardForm(ActionForm):
    reviewer = forms.IntegerField()
    do = forms.CharField()
    chosen = forms.CharField(required=False)
    drawn = forms.CharField(required=False)
    note = forms.CharField(required=False)
    seconds = forms.FloatField(required=False, min_value=0)
    new_type = forms.CharField(required=False)
    last_action = forms.UUIDField(required=False)


@require_GET
@never_cache
def review(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    form = FilterForm(request.GET)
    dealt = next_card(request.user, wordnet, form.filters(), request.GET.get("candidate", ""))
    context = _card_context(request, dealt, form)
    if request.htmx:
        return render(request, "desk/card.html", context)
    menus = {"reasons": Reason.choices, "types": COMMON_TYPES}
    return render(request, "desk/review.html", context | menus | filter_context(wordnet, form))


@require_POST
def answer(request: Request, key: str) -> HttpResponse:
    """A button or key on a card. The reply is the next card, or why it was not saved."""
    wordnet = wordnet_for(request, key)
    filter_form = FilterForm(request.GET)
    try:
        dealt = _press(request, wordnet, filter_form.filters())
    except Refusal as refusal:
        return _not_saved(request, wordnet, refusal)
    return render(request, "desk/card.html", _card_context(request, dealt, filter_form))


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
        context["stands"] = _what_stands(request, wordnet, refusal.action)
    response = render(request, "desk/refusal.html", context)
    return reswap(retarget(response, "#problem-text"), "innerHTML")


@require_POST
def unskip(request: Request, key: str) -> HttpResponse:
    clear_skips(request.user, wordnet_for(request, key))
    return HttpResponseClientRefresh()


def _card_context(request: Request, dealt: Dealt, form: FilterForm) -> dict[str, Any]:
    wordnet = dealt.wordnet
    last = last_action(request.user, wordnet)
    context = action_fields(wordnet) | {
        "query": form.query(),
        "notice": dealt.notice,
        "last": last and _what_stands(request, wordnet, last.key),
    }
    if isinstance(dealt, EmptyQueue):
        return context | {"empty": dealt, "run": active_run()}
    chosen = next((rival for rival in dealt.rivals if rival.key == dealt.noted), dealt.lead)
    return context | {"dealt": dealt, "chosen": chosen, "card": view_card(wordnet, dealt.rivals)}


def filter_context(wordnet: Wordnet, form: FilterForm) -> dict[str, Any]:
    filters = form.filters()
    branch, synset = names_in_order(wordnet, [filters.branch, filters.synset])
    return {"filter_form": form, "filters": filters, "branch": branch, "only_synset": synset}


def _what_stands(request: Request, wordnet: Wordnet, action: uuid.UUID) -> dict[str, Any] | None:
    """What the undo key would take back."""
    if not (part := remains_of(request.user, wordnet, action)):
        return None
    others = max(count_standing(request.user, action) - 1, 0)
    # More than a card holds came from a table or a sheet, and is too much for a slip of the finger.
    shown = {"action": action if others < MOST_RIVALS else "", "others": others}
    if isinstance(part, Mark):
        return shown | {"mark": part, "name": names_in_order(wordnet, [part.synset])[0]}
    if isinstance(part, Verdict):
        return shown | {"verdict": part, "row": named_rows(wordnet, [part])[0]}
    batch = live_batch(wordnet)
    skipped = named_rows(wordnet, candidates_with(batch, [part.key]) if batch else [])
    return shown | {"row": next(iter(skipped), None)}

"""The review page: one card at a time."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.card import view_card
from lexreview.pages.desk.forms import FilterForm
from lexreview.pages.desk.rows import action_fields, named_rows
from lexreview.pages.relation_words import OFFERED_TYPES
from lexreview.review.actions import last_action, verdicts_of_action
from lexreview.review.choices import Reason
from lexreview.review.queue import MOST_RIVALS, Card, EmptyQueue, clear_skips, next_card
from lexreview.training.runs import active_run
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import names_in_order


@require_GET
@never_cache
def review(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    form = FilterForm(request.GET)
    dealt = next_card(request.user, wordnet, form.filters(), request.GET.get("candidate", ""))
    context = card_context(request, dealt, form)
    if request.htmx:
        return render(request, "desk/card.html", context)
    menus = {"reasons": Reason.choices, "types": OFFERED_TYPES}
    return render(request, "desk/review.html", context | menus | filter_context(wordnet, form))


@require_POST
def unskip(request: Request, key: str) -> HttpResponse:
    clear_skips(request.user, wordnet_for(request, key))
    return HttpResponseClientRefresh()


def card_context(request: Request, dealt: Card | EmptyQueue, form: FilterForm) -> dict[str, Any]:
    wordnet = dealt.wordnet
    context = action_fields(wordnet) | {"query": form.query(), "last": _last(request, wordnet)}
    if isinstance(dealt, EmptyQueue):
        return context | {"empty": dealt, "run": active_run()}
    return context | {"dealt": dealt, "card": view_card(wordnet, dealt.rivals)}


def filter_context(wordnet: Wordnet, form: FilterForm) -> dict[str, Any]:
    filters = form.filters()
    branch, synset = names_in_order(wordnet, [filters.branch, filters.synset])
    return {"filter_form": form, "filters": filters, "branch": branch, "only_synset": synset}


def _last(request: Request, wordnet: Wordnet) -> dict[str, Any] | None:
    """What the undo key would take back."""
    if not (last := last_action(request.user, wordnet)):
        return None
    if mark := wordnet.marks.filter(action=last.key).first():
        return {"action": last.key, "mark": mark, "name": names_in_order(wordnet, [mark.synset])[0]}
    standing = verdicts_of_action(request.user, last.key).standing()
    if not (done := standing.last()):
        return None
    others = standing.count() - 1
    # More than a card holds came from a table or a sheet, and is too much for a slip of the finger.
    action = done.action if others < MOST_RIVALS else ""
    return {"action": action, "row": named_rows(wordnet, [done])[0], "others": others}

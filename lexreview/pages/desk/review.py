"""The review page: one card at a time."""

import uuid
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.cards.card import view_card
from lexreview.pages.desk.forms import FilterForm, action_fields
from lexreview.pages.desk.rows import named_rows
from lexreview.review.choices import Reason
from lexreview.review.decisions.locking import live_batch
from lexreview.review.decisions.lookups import candidates_with
from lexreview.review.models import Mark, Verdict
from lexreview.review.queue.dealing import MOST_RIVALS, Dealt, EmptyQueue, next_card
from lexreview.review.queue.skipping import clear_skips
from lexreview.review.verdicts.actions import last_action, remains_of, verdicts_of_action
from lexreview.training.runs import active_run
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.names import names_in_order
from lexreview.wordnets.words.relation_names import COMMON_TYPES


@require_GET
@never_cache
def review(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    form = FilterForm(request.GET)
    dealt = next_card(request.user, wordnet, form.filters(), request.GET.get("candidate", ""))
    context = card_context(request, dealt, form)
    if request.htmx:
        return render(request, "desk/card.html", context)
    menus = {"reasons": Reason.choices, "types": COMMON_TYPES}
    return render(request, "desk/review.html", context | menus | filter_context(wordnet, form))


@require_POST
def unskip(request: Request, key: str) -> HttpResponse:
    clear_skips(request.user, wordnet_for(request, key))
    return HttpResponseClientRefresh()


def card_context(request: Request, dealt: Dealt, form: FilterForm) -> dict[str, Any]:
    wordnet = dealt.wordnet
    last = last_action(request.user, wordnet)
    context = action_fields(wordnet) | {
        "query": form.query(),
        "notice": dealt.notice,
        "last": last and what_stands(request, wordnet, last.key),
    }
    if isinstance(dealt, EmptyQueue):
        return context | {"empty": dealt, "run": active_run()}
    chosen = next((rival for rival in dealt.rivals if rival.key == dealt.noted), dealt.lead)
    return context | {"dealt": dealt, "chosen": chosen, "card": view_card(wordnet, dealt.rivals)}


def filter_context(wordnet: Wordnet, form: FilterForm) -> dict[str, Any]:
    filters = form.filters()
    branch, synset = names_in_order(wordnet, [filters.branch, filters.synset])
    return {"filter_form": form, "filters": filters, "branch": branch, "only_synset": synset}


def what_stands(request: Request, wordnet: Wordnet, action: uuid.UUID) -> dict[str, Any] | None:
    """What the undo key would take back."""
    if not (part := remains_of(request.user, wordnet, action)):
        return None
    standing = verdicts_of_action(request.user, action).standing()
    others = standing.count() - 1 if isinstance(part, Verdict) else 0
    # More than a card holds came from a table or a sheet, and is too much for a slip of the finger.
    shown = {"action": action if others < MOST_RIVALS else "", "others": others}
    if isinstance(part, Mark):
        return shown | {"mark": part, "name": names_in_order(wordnet, [part.synset])[0]}
    if isinstance(part, Verdict):
        return shown | {"verdict": part, "row": named_rows(wordnet, [part])[0]}
    batch = live_batch(wordnet)
    skipped = named_rows(wordnet, candidates_with(batch, [part.key]) if batch else [])
    return shown | {"row": next(iter(skipped), None)}

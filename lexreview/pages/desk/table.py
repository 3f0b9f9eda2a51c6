"""The open candidates as a table, and one verdict for many of them."""

import uuid
from itertools import accumulate, pairwise
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.forms import FilterForm, VerdictForm, action_fields, cleaned
from lexreview.pages.desk.review import filter_context
from lexreview.pages.desk.rows import candidate_rows
from lexreview.pages.paging import page_of
from lexreview.pages.sending.sent import damaged, go_back
from lexreview.review.candidates.filters import own_queue
from lexreview.review.choices import Reason
from lexreview.review.decisions.locking import live_batch
from lexreview.review.models import Candidate
from lexreview.review.queue.bulk import Judged, Selection, judge_selection
from lexreview.review.verdicts.actions import verdicts_of_action
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.folding import fold
from lexreview.wordnets.words.names import chosen_words

_TITLES = {
    "source": gettext_lazy("Source"),
    "relation": gettext_lazy("Relation"),
    "target": gettext_lazy("Target"),
    "origin": gettext_lazy("Origin"),
    "confidence": gettext_lazy("Confidence"),
}
_BY_NAME = ("source", "target")
DEFAULT_SORT = "-confidence"


class BulkForm(VerdictForm):
    batch = forms.IntegerField()
    everything = forms.BooleanField(required=False)
    counted = forms.CharField(required=False)


@require_GET
@never_cache
def table(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    form, sort = FilterForm(request.GET), request.GET.get("sort", "")
    sort = sort if sort.removeprefix("-") in _TITLES else DEFAULT_SORT
    # All of them, since "All that match" takes only those that this page counted.
    ids = _sorted_ids(wordnet, own_queue(request.user, wordnet, form.filters()), sort)
    page = page_of(request, ids)
    context = {
        "page": page,
        "rows": candidate_rows(wordnet, page),
        "counted": _packed(ids),
        "sort": sort,
        "columns": [_heading(column, sort) for column in _TITLES],
        "query": form.query(),
    }
    context |= bulk_context(request, wordnet) | filter_context(wordnet, form)
    return render(request, "desk/table.html", context)


def bulk_context(request: Request, wordnet: Wordnet) -> dict[str, Any]:
    return action_fields(wordnet) | {
        "batch": live_batch(wordnet),
        "reasons": Reason.choices,
        "just_done": _just_done(request, wordnet),
    }


def _just_done(request: Request, wordnet: Wordnet) -> dict[str, Any] | None:
    if not (action := request.session.pop(f"bulk_action {wordnet.pk}", None)):
        return None
    count = verdicts_of_action(request.user, uuid.UUID(action)).standing().count()
    return {"id": action, "count": count} if count else None


def _packed(ids: list[int]) -> str:
    """As the steps between them, which compress well."""
    steps = [later - earlier for earlier, later in pairwise([0, *sorted(ids)])]
    return signing.Signer(salt="counted").sign_object(steps, compress=True)


def _unpacked(text: str) -> set[int]:
    try:
        return set(accumulate(signing.Signer(salt="counted").unsign_object(text)))
    except signing.BadSignature:
        raise damaged() from None


def _heading(column: str, sort: str) -> dict[str, Any]:
    state = {column: "ascending", f"-{column}": "descending"}.get(sort, "none")
    following = f"-{column}" if sort == column else column
    return {"title": _TITLES[column], "state": state, "next": following}


def _sorted_ids(wordnet: Wordnet, candidates: QuerySet[Candidate], sort: str) -> list[int]:
    column, is_descending = sort.removeprefix("-"), sort.startswith("-")
    if column in _BY_NAME:
        words = dict(chosen_words(wordnet).items())
        rows = list(candidates.values_list(column, "pk"))
        folded = {key: fold(words.get(key, (key,))[0]) for key in {key for key, _pk in rows}}
        rows.sort(key=lambda row: (folded[row[0]], row[0]), reverse=is_descending)
        return [pk for _key, pk in rows]
    field = {"-confidence": "rank", "confidence": "-rank"}.get(sort, sort)
    return list(candidates.order_by(field, "rank", "pk").values_list("pk", flat=True))


@require_POST
def judge_many(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    given = cleaned(BulkForm(request.POST))
    selection = Selection(
        given["batch"],
        FilterForm(request.GET).filters(),
        None if given["everything"] else list(filter(str.isalnum, request.POST.getlist("keys"))),
        _unpacked(given["counted"]) if given["counted"] else None,
    )
    judged = judge_selection(
        request.user, wordnet, selection, given["answer"], given["reason"], given["action"]
    )
    request.session[f"bulk_action {wordnet.pk}"] = str(given["action"])
    if judged:
        _report(request, judged)
    else:
        messages.info(request, _("This was sent before, so nothing more was saved."))
    return go_back(request)


def _report(request: Request, judged: Judged) -> None:
    receipt = judged.receipt
    if not (receipt.verdicts or receipt.refused):
        messages.warning(request, _("Nothing was saved: no open candidate was selected."))
    if judged.lesser_rivals:
        message = _("Passed over: %(count)d. Only the best of a synset's rivals is accepted.")
        messages.info(request, message % {"count": judged.lesser_rivals})
    if judged.no_longer_open:
        message = _("Left out: %(count)d, which were no longer open.")
        messages.warning(request, message % {"count": judged.no_longer_open})
    if receipt.refused:
        message = _("Not saved: %(count)d. The first: %(cause)s")
        first = next(iter(receipt.refused.values()))
        messages.warning(request, message % {"count": len(receipt.refused), "cause": first})

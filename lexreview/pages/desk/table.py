"""The open candidates as a table, and one verdict for many of them."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from lexreview.errors import Refusal
from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.forms import BulkForm, FilterForm, cleaned
from lexreview.pages.desk.review import filter_context
from lexreview.pages.desk.rows import action_fields, go_back, named_rows, page_of
from lexreview.review.bulk_verdicts import record_bulk_verdict
from lexreview.review.choices import Reason
from lexreview.review.filters import Filters, open_candidates
from lexreview.review.locking import live_batch
from lexreview.review.models import Candidate
from lexreview.review.queue import unanswered_by
from lexreview.review.verdicts import Receipt
from lexreview.wordnets.folding import fold
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import chosen_words

_TITLES = {
    "source": gettext_lazy("Source"),
    "relation": gettext_lazy("Relation"),
    "target": gettext_lazy("Target"),
    "origin": gettext_lazy("Origin"),
    "confidence": gettext_lazy("Confidence"),
}
_COLUMNS = {"confidence": "-rank", "relation": "type", "origin": "origin"}
_BY_NAME = ("source", "target")
DEFAULT_SORT = "-confidence"


def own_queue(request: Request, wordnet: Wordnet, filters: Filters) -> QuerySet[Candidate]:
    return open_candidates(wordnet, filters).filter(unanswered_by(request.user, wordnet))


@require_GET
@never_cache
def table(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    form, sort = FilterForm(request.GET), request.GET.get("sort", "")
    sort = sort if sort.removeprefix("-") in _TITLES else DEFAULT_SORT
    page = page_of(request, _sorted_ids(wordnet, own_queue(request, wordnet, form.filters()), sort))
    found = Candidate.objects.in_bulk(list(page))
    context = {
        "page": page,
        "rows": named_rows(wordnet, (found[pk] for pk in page if pk in found)),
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
        "just_done": request.session.pop("bulk_action", None),
    }


def _heading(column: str, sort: str) -> dict[str, Any]:
    state = {column: "ascending", f"-{column}": "descending"}.get(sort, "none")
    return {
        "title": _TITLES[column],
        "state": state,
        "next": f"-{column}" if sort == column else column,
    }


def _sorted_ids(
    wordnet: Wordnet, candidates: QuerySet[Candidate], sort: str
) -> Sequence[int] | QuerySet[Candidate, int]:
    column, is_descending = sort.removeprefix("-"), sort.startswith("-")
    if column in _BY_NAME:
        words = dict(chosen_words(wordnet).items())
        rows = list(candidates.values_list(column, "pk"))
        folded = {key: fold(words.get(key, (key,))[0]) for key in {key for key, _pk in rows}}
        rows.sort(key=lambda row: (folded[row[0]], row[0]), reverse=is_descending)
        return [pk for _key, pk in rows]
    field = _COLUMNS[column]
    field = f"-{field}".removeprefix("--") if is_descending else field
    return candidates.order_by(field, "rank", "pk").values_list("pk", flat=True)


@require_POST
def judge_many(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    given, batch = cleaned(BulkForm(request.POST)), live_batch(wordnet)
    if batch is None or batch.pk != given["batch"]:
        raise Refusal(_("New candidates were published since that list was shown. Look again."))
    candidates = own_queue(request, wordnet, FilterForm(request.GET).filters())
    if not given["everything"]:
        candidates = candidates.filter(key__among=filter(str.isalnum, request.POST.getlist("keys")))
    receipt = record_bulk_verdict(
        request.user, wordnet, candidates, given["answer"], given["reason"], given["action"]
    )
    _report(request, receipt)
    return go_back(request)


def _report(request: Request, receipt: Receipt) -> None:
    if receipt.verdicts:
        request.session["bulk_action"] = {"id": str(receipt.action), "count": len(receipt.verdicts)}
    elif not receipt.refused:
        messages.warning(request, _("Nothing was saved: no open candidate was selected."))
    if receipt.refused:
        message = _("Not saved: %(count)d. The first: %(cause)s")
        first = next(iter(receipt.refused.values()))
        messages.warning(request, message % {"count": len(receipt.refused), "cause": first})

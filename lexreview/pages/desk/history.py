"""One's own verdicts: listing, undoing and changing them."""

import uuid
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db.models import Count, Max
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.card import view_card
from lexreview.pages.desk.forms import ChangeForm, UndoForm, cleaned
from lexreview.pages.desk.rows import action_fields, go_back, named_marks, named_rows, page_of
from lexreview.review.actions import verdicts_of_action
from lexreview.review.by_key import decisions_of
from lexreview.review.choices import Reason
from lexreview.review.entries import Entry
from lexreview.review.locking import live_batch
from lexreview.review.models import Candidate, Mark, Verdict, is_retracted
from lexreview.review.undoing import undo_action, undo_verdicts
from lexreview.review.verdicts import record_verdict
from lexreview.review.visibility import visible_verdicts
from lexreview.wordnets.access import visible_wordnets


@require_GET
@never_cache
def history(request: Request) -> HttpResponse:
    """A line for each action or, with `?action=`, for each verdict of one."""
    wordnets = {w.pk: w for w in visible_wordnets(request.user).select_related("reference")}
    own = Verdict.objects.given().filter(user=request.user, wordnet__in=wordnets)
    opened = None
    with suppress(ValueError):
        opened = uuid.UUID(request.GET.get("action", ""))
    own = own.filter(action=opened) if opened else own
    groups = own.values("pk" if opened else "action").annotate(
        last=Max("pk"), size=Count("pk"), undone=Count("pk", filter=is_retracted())
    )
    page = page_of(request, groups.order_by("-last"))
    verdicts = Verdict.objects.in_bulk([group["last"] for group in page])
    lines: list[dict[str, Any]] = []
    for group in page:
        verdict = verdicts[group["last"]]
        lines.append(group | {"row": named_rows(wordnets[verdict.wordnet_id], [verdict])[0]})
    marks = named_marks(Mark.objects.filter(user=request.user, wordnet__in=wordnets))
    context = {"page": page, "lines": lines, "opened": opened, "marks": marks}
    return render(request, "desk/history.html", context)


@require_GET
@never_cache
def candidate(request: Request, key: str, candidate: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    decision = decisions_of(wordnet).filter(key=candidate).first()
    queued = Candidate.objects.filter(batch=live_batch(wordnet), key=candidate).first()
    proposed = decision or queued
    if proposed is None:
        raise Http404
    verdicts = visible_verdicts(request.user, wordnet).filter(key=candidate)
    context = action_fields(wordnet) | {
        "row": named_rows(wordnet, [proposed])[0],
        "card": view_card(wordnet, [proposed]),
        "decision": decision,
        "queued": queued,
        "verdicts": named_rows(wordnet, verdicts.select_related("user").order_by("-pk")),
        "own": verdicts.standing().filter(user=request.user).first(),
        "reasons": Reason.choices,
    }
    return render(request, "desk/candidate.html", context)


@require_POST
def judge(request: Request, key: str) -> HttpResponse:
    wordnet, given = wordnet_for(request, key), cleaned(ChangeForm(request.POST))
    edge = given["source"], given["type"], given["target"]
    entry = Entry(edge, given["answer"], given["reason"], given["note"])
    record_verdict(
        request.user,
        wordnet,
        entry,
        action=given["action"],
        replace=True,
        seen_release=given["release"],
    )
    messages.success(request, _("Saved."))
    return go_back(request)


@require_POST
def undo(request: Request, key: str) -> HttpResponse:
    wordnet, given = wordnet_for(request, key), cleaned(UndoForm(request.POST))
    if given["verdict"]:
        one = verdicts_of_action(request.user, given["action"]).filter(pk=given["verdict"])
        count = undo_verdicts(request.user, wordnet, one)
    else:
        count = undo_action(request.user, wordnet, given["action"]).count
    messages.success(request, _("Undone: %(count)d.") % {"count": count})
    return go_back(request)

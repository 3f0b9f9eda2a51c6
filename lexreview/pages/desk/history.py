"""One's own verdicts: listing, undoing and changing them."""

import uuid
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Exists, Max, OuterRef, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.cards.card import shown_change, view_card
from lexreview.pages.desk.forms import SeenVerdictForm, action_fields, cleaned
from lexreview.pages.desk.rows import mark_section, named_rows, verdict_rows
from lexreview.pages.paging import page_of
from lexreview.pages.sending.sent import LARGEST_ID, go_back
from lexreview.review.choices import Reason
from lexreview.review.decisions.locking import live_batch
from lexreview.review.decisions.lookups import decisions_of, verdicts_on
from lexreview.review.decisions.tally import counting_among, in_charge
from lexreview.review.decisions.visibility import visible_verdicts
from lexreview.review.models import (
    Action,
    Candidate,
    Mark,
    Verdict,
    VerdictQuerySet,
    is_replaced,
    is_retracted,
)
from lexreview.review.verdicts.actions import verdicts_of_action
from lexreview.review.verdicts.entries import Entry
from lexreview.review.verdicts.recording import record_verdict
from lexreview.review.verdicts.undoing import undo_action, undo_verdicts
from lexreview.wordnets.access import visible_wordnets


class ChangeForm(SeenVerdictForm):
    chosen = forms.CharField()


class UndoForm(forms.Form):
    action = forms.UUIDField()
    verdict = forms.IntegerField(required=False, max_value=LARGEST_ID)


@require_GET
@never_cache
def history(request: Request) -> HttpResponse:
    """A line for each action or, with `?action=`, for each verdict of one."""
    wordnets = list(visible_wordnets(request.user))
    own = Verdict.objects.given().filter(user=request.user, wordnet__in=wordnets)
    opened = None
    with suppress(ValueError):
        opened = uuid.UUID(request.GET.get("action", ""))
    listed: QuerySet[Any, Any]
    if opened:
        listed = own.filter(action=opened).order_by("-pk").values_list("pk", flat=True)
    else:
        actions = Action.objects.filter(Exists(own.filter(action=OuterRef("key"))))
        listed = actions.filter(user=request.user).order_by("-pk").values_list("key", flat=True)
    page = page_of(request, listed)
    marks = Mark.objects.filter(user=request.user, wordnet__in=wordnets)
    context = {
        "page": page,
        "lines": _past_actions(own, "pk" if opened else "action", list(page)),
        "opened": opened,
        "marks": mark_section(request, marks),
    }
    return render(request, "desk/history.html", context)


def _past_actions(own: VerdictQuerySet, by: str, wanted: list[object]) -> list[dict[str, Any]]:
    """Each with its counts, and the row of its last verdict that stands, or else of its last."""
    stands = ~is_retracted() & ~is_replaced()
    groups = (
        own.filter(**{f"{by}__in": wanted})
        .values(by)
        .annotate(
            last=Max("pk"),
            last_standing=Max("pk", filter=stands),
            size=Count("pk"),
            standing=Count("pk", filter=stands),
            changed=Count("pk", filter=is_replaced()),
        )
    )
    shown = {group[by]: (group["last_standing"] or group["last"], group) for group in groups}
    verdicts = Verdict.objects.filter(pk__in=[pk for pk, _group in shown.values()])
    rows = verdict_rows(verdicts.select_related("wordnet__reference"))
    return [
        {
            **group,
            "row": rows[pk],
            "undone": group["size"] - group["standing"] - group["changed"],
            "others": (group["standing"] or group["size"]) - 1,
        }
        for pk, group in (shown[each] for each in wanted)
    ]


@require_GET
@never_cache
def candidate(request: Request, key: str, candidate: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    decision = decisions_of(wordnet).filter(key=candidate).first()
    queued = Candidate.objects.filter(batch=live_batch(wordnet), key=candidate).first()
    if not (decision or queued):  # An address from before its synsets had new ids.
        decision = decisions_of(wordnet).filter(verdict_key=candidate).first()
    proposed = decision or queued
    if proposed is None:
        raise Http404
    [row] = named_rows(wordnet, [proposed])
    given = verdicts_on([decision])[decision.key] if decision else []
    visible = visible_verdicts(request.user, wordnet).filter(pk__in=[v.pk for v in given]).given()
    own = [verdict for verdict in counting_among(given) if verdict.user_id == request.user.pk]
    is_gone = decision and (decision.is_displaced or any(end.is_former for end in row.ends))
    context = action_fields(wordnet) | {
        "row": row,
        "card": None if is_gone else view_card(wordnet, [proposed]),
        "decision": decision,
        "queued": queued,
        "verdicts": named_rows(wordnet, visible.select_related("user").order_by("-pk")),
        "own": in_charge(own) if own else None,
        "seen_verdict": given[-1].pk if given else 0,
        "reasons": Reason.choices,
    }
    return render(request, "desk/candidate.html", context)


@require_POST
def judge(request: Request, key: str) -> HttpResponse:
    wordnet, given = wordnet_for(request, key), cleaned(ChangeForm(request.POST))
    # What the form does not send stays as it is.
    reason = given["reason"] if "reason" in request.POST else None
    note = given["note"].replace("\r\n", "\n") if "note" in request.POST else None
    record_verdict(
        request.user,
        wordnet,
        Entry(shown_change(given["chosen"]), given["answer"], reason, note),
        action=given["action"],
        replace=True,
        seen_release=given["release"],
        seen_verdict=given["seen_verdict"],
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
    if count:
        messages.success(request, _("Undone: %(count)d.") % {"count": count})
    else:
        messages.warning(request, _("Nothing was undone: it had been undone or changed meanwhile."))
    return go_back(request)

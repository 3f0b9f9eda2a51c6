"""The adjudicator's queue, and the decisions that can be reopened."""

import uuid
from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Max, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from lexreview.accounts.models import User
from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.cards.profiles import profiles_of
from lexreview.pages.desk.forms import SEARCH_BOX, SeenVerdictForm, any_of, cleaned
from lexreview.pages.desk.rows import named_rows
from lexreview.pages.paging import page_of
from lexreview.pages.sending.sent import go_back, seen_id
from lexreview.review.changes.change import synsets_in
from lexreview.review.choices import Outcome, Reason
from lexreview.review.decisions.lookups import decisions_of, verdicts_on
from lexreview.review.decisions.tally import standing_among
from lexreview.review.decisions.visibility import visible_verdicts
from lexreview.review.models import Decision, Verdict
from lexreview.review.verdicts.adjudication import (
    awaiting_ruling,
    reopen_decision,
    reopen_work_of,
    rule_on,
)
from lexreview.review.verdicts.recording import require_reviewable
from lexreview.wordnets.models import Role, Wordnet
from lexreview.wordnets.words.search import matching_ids

QUEUE_PAGE_SIZE = 10
SETTLED = (Outcome.ACCEPTED, Outcome.REJECTED)


class DecidedForm(forms.Form):
    text = forms.CharField(label=_("Word or id"), required=False, widget=SEARCH_BOX)
    outcome = any_of(_("Decision"), lambda: [(outcome.value, outcome.label) for outcome in SETTLED])

    def __init__(self, data: Any, wordnet: Wordnet) -> None:
        super().__init__(data)
        people = User.objects.filter(pk__in=Verdict.objects.filter(wordnet=wordnet).values("user"))
        self.fields["person"] = forms.ModelChoiceField(
            people.order_by("username"), label=_("By"), required=False, empty_label=_("anyone")
        )


@require_GET
@never_cache
def queue(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key, Role.ADJUDICATOR)
    page = page_of(request, awaiting_ruling(wordnet), QUEUE_PAGE_SIZE)
    cases = _cases(request.user, wordnet, page)
    profiles = profiles_of(wordnet, synsets_in(decision.change for decision in page))
    for case in cases:
        ends = case["row"].ends
        case["ends"] = [None if end.is_former else profiles.get(end.key) for end in ends]
    context = {"wordnet": wordnet, "page": page, "cases": cases, "reasons": Reason.choices}
    return render(request, "team/adjudicate.html", context)


@require_GET
@never_cache
def decided(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key, Role.ADJUDICATOR)
    form = DecidedForm(request.GET, wordnet)
    asked = cleaned(form)
    outcomes = [asked["outcome"]] if asked["outcome"] else SETTLED
    found = decisions_of(wordnet).filter(outcome__in=outcomes)
    if asked["person"]:
        own = Verdict.objects.standing().filter(user=asked["person"])
        found = found.filter(verdict_key__in=own.values("key"))
    if asked["text"]:
        synsets = matching_ids([wordnet], asked["text"])
        found = found.filter(Q(source__among=synsets) | Q(target__among=synsets))
    page = page_of(request, found.order_by("-revision", "-pk"))
    context = {"wordnet": wordnet, "form": form, "person": asked["person"], "page": page}
    context["cases"] = _cases(request.user, wordnet, page)
    return render(request, "team/decided.html", context)


def _cases(user: User, wordnet: Wordnet, decisions: Sequence[Decision]) -> list[dict[str, Any]]:
    rows = verdicts_on(decisions)
    keys = [decision.verdict_key for decision in decisions]
    verdicts = visible_verdicts(user, wordnet).filter(key__among=keys)
    visible = verdicts.select_related("user").in_bulk()
    return [
        {
            "row": row,
            "verdicts": [visible[v.pk] for v in standing_among(rows[row.key]) if v.pk in visible],
            "seen_verdict": max((verdict.pk for verdict in rows[row.key]), default=0),
            "action": uuid.uuid4(),
        }
        for row in named_rows(wordnet, decisions)
    ]


def _decision_seen(wordnet: Wordnet, candidate: str, release: int | None) -> Decision:
    """In another release, the key may be another decision's."""
    require_reviewable(wordnet, release or wordnet.release_id)
    return get_object_or_404(decisions_of(wordnet), key=candidate)


@require_POST
def rule(request: Request, key: str, candidate: str) -> HttpResponse:
    wordnet = wordnet_for(request, key, Role.ADJUDICATOR)
    given = cleaned(SeenVerdictForm(request.POST))
    rule_on(
        request.user,
        _decision_seen(wordnet, candidate, given["release"]),
        given["answer"],
        given["reason"],
        given["note"],
        action=given["action"],
        seen_verdict=given["seen_verdict"],
    )
    messages.success(request, gettext("Your ruling is saved."))
    return go_back(request)


@require_POST
def reopen(request: Request, key: str, candidate: str) -> HttpResponse:
    wordnet = wordnet_for(request, key, Role.ADJUDICATOR)
    decision = _decision_seen(wordnet, candidate, seen_id(request, "release"))
    reopen_decision(request.user, decision, seen_id(request, "verdict"))
    messages.success(request, gettext("Its verdicts are retracted, and it is open again."))
    return go_back(request)


@require_http_methods(["GET", "POST"])
def reopen_person(request: Request, key: str, pk: int) -> HttpResponse:
    """Asks first, saying how many."""
    wordnet, person = wordnet_for(request, key, Role.ADJUDICATOR), get_object_or_404(User, pk=pk)
    if request.method == "GET":
        standing = Verdict.objects.standing().filter(wordnet=wordnet, user=person)
        context = standing.aggregate(standing=Count("pk"), seen_verdict=Max("pk", default=0))
        context |= {"wordnet": wordnet, "person": person}
        return render(request, "team/reopen_person.html", context)
    number = reopen_work_of(request.user, wordnet, person, seen_id(request, "verdict"))
    done = ngettext("%(count)d verdict is retracted.", "%(count)d verdicts are retracted.", number)
    messages.success(request, done % {"count": number})
    return redirect("team:decided", key)

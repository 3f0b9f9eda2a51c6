"""The adjudicator's queue, and the decisions that can be reopened."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.forms import VerdictForm, cleaned
from lexreview.pages.desk.profiles import profiles_of
from lexreview.pages.desk.rows import go_back, named_rows, page_of
from lexreview.review.adjudication import awaiting_ruling, reopen_decision, reopen_work_of
from lexreview.review.by_key import decisions_of
from lexreview.review.choices import Outcome, Reason
from lexreview.review.entries import Entry
from lexreview.review.models import Decision, Verdict
from lexreview.review.verdicts import record_verdict
from lexreview.review.visibility import visible_verdicts
from lexreview.wordnets.models import Role, Wordnet
from lexreview.wordnets.search import search_synsets

QUEUE_PAGE_SIZE = 10
SETTLED = (Outcome.ACCEPTED, Outcome.REJECTED)


class RulingForm(VerdictForm):
    note = forms.CharField(required=False)


class DecidedForm(forms.Form):
    text = forms.CharField(
        label=_("Word or id"),
        required=False,
        widget=forms.TextInput({"type": "search", "dir": "auto"}),
    )
    outcome = forms.ChoiceField(
        label=_("Decision"),
        required=False,
        choices=[("", _("any")), *((outcome.value, outcome.label) for outcome in SETTLED)],
    )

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
    profiles = profiles_of(wordnet, (end for d in page for end in (d.source, d.target)))
    cases = [
        case | {"ends": [profiles.get(decision.source), profiles.get(decision.target)]}
        for decision, case in zip(page, _cases(request.user, wordnet, page), strict=True)
    ]
    context = {"wordnet": wordnet, "page": page, "cases": cases, "reasons": Reason.choices}
    return render(request, "team/adjudicate.html", context)


@require_GET
def decided(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key, Role.ADJUDICATOR)
    form = DecidedForm(request.GET, wordnet)
    asked = cleaned(form)
    outcomes = [asked["outcome"]] if asked["outcome"] else SETTLED
    found = decisions_of(wordnet).filter(outcome__in=outcomes)
    if asked["person"]:
        own = Verdict.objects.standing().filter(user=asked["person"])
        found = found.filter(key__in=own.values("key"))
    if asked["text"]:
        synsets = [synset.key for synset in search_synsets([wordnet], asked["text"])]
        found = found.filter(Q(source__among=synsets) | Q(target__among=synsets))
    page = page_of(request, found.order_by("-decided_at", "-pk"))
    context = {"wordnet": wordnet, "form": form, "person": asked["person"], "page": page}
    context["cases"] = _cases(request.user, wordnet, page)
    return render(request, "team/decided.html", context)


def _cases(user: User, wordnet: Wordnet, decisions: Sequence[Decision]) -> list[dict[str, Any]]:
    given = visible_verdicts(user, wordnet).standing().filter(key__among=[d.key for d in decisions])
    verdicts = defaultdict(list)
    for verdict in given.select_related("user").order_by("pk"):
        verdicts[verdict.key].append(verdict)
    return [
        {"row": row, "verdicts": verdicts[row.item.key], "action": uuid.uuid4()}
        for row in named_rows(wordnet, decisions)
    ]


@require_POST
def rule(request: Request, key: str, candidate: str) -> HttpResponse:
    wordnet = wordnet_for(request, key, Role.ADJUDICATOR)
    decision = get_object_or_404(decisions_of(wordnet), key=candidate)
    given = cleaned(RulingForm(request.POST))
    entry = Entry(decision.edge, given["answer"], given["reason"], given["note"])
    try:
        record_verdict(
            request.user,
            wordnet,
            entry,
            action=given["action"],
            is_final=True,
            seen_release=given["release"],
        )
        messages.success(request, gettext("Your ruling is saved."))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return go_back(request)


@require_POST
def reopen(request: Request, key: str, candidate: str) -> HttpResponse:
    wordnet = wordnet_for(request, key, Role.ADJUDICATOR)
    reopen_decision(request.user, get_object_or_404(decisions_of(wordnet), key=candidate))
    messages.success(request, gettext("Its verdicts are retracted, and it is open again."))
    return go_back(request)


@require_http_methods(["GET", "POST"])
def reopen_person(request: Request, key: str, pk: int) -> HttpResponse:
    """Asks first, saying how many."""
    wordnet, person = wordnet_for(request, key, Role.ADJUDICATOR), get_object_or_404(User, pk=pk)
    if request.method == "GET":
        standing = Verdict.objects.standing().filter(wordnet=wordnet, user=person).count()
        context = {"wordnet": wordnet, "person": person, "standing": standing}
        return render(request, "team/reopen_person.html", context)
    number = reopen_work_of(request.user, wordnet, person)
    done = ngettext("%(count)d verdict is retracted.", "%(count)d verdicts are retracted.", number)
    messages.success(request, done % {"count": number})
    return redirect("team:decided", key)

"""What a button or key on a card does. The reply is the next card, or why it was not saved."""

import json
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, retarget

from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.forms import CardForm, FilterForm, cleaned
from lexreview.pages.desk.review import card_context
from lexreview.review.choices import Answer, MarkKind
from lexreview.review.corrections import correction
from lexreview.review.entries import Entry
from lexreview.review.marks import mark_synset
from lexreview.review.models import candidate_key
from lexreview.review.queue import next_card, skip_candidates
from lexreview.review.refusals import RuleRefusal
from lexreview.review.undoing import undo_action
from lexreview.review.verdicts import record_verdicts
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import names_in_order
from ntnmodel.relations import Edge


@require_POST
def answer(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    filter_form = FilterForm(request.GET)
    try:
        filters = filter_form.filters()
        given = cleaned(CardForm(request.POST))
        if given["reviewer"] != request.user.pk:
            raise Refusal(_("Someone else has logged in since this card was shown."))
        # One transaction waits once for its turn, and once for the disk.
        with transaction.atomic():
            prefer = _carry_out(request.user, wordnet, given, request.POST.getlist("shown"))
            dealt = next_card(request.user, wordnet, filters, prefer)
    except Refusal as refusal:
        return _not_saved(request, wordnet, refusal)
    return render(request, "desk/card.html", card_context(request, dealt, filter_form))


def _carry_out(user: User, wordnet: Wordnet, given: dict[str, Any], shown: list[str]) -> str:
    """Do what was asked, and return the key of the candidate to show next, if any."""
    verb, _colon, argument = given["do"].partition(":")
    if verb == "undo":
        return _undo(user, wordnet, given)
    chosen, rivals = _edge(given["chosen"]), [_edge(text) for text in shown]
    if verb in MarkKind.values:
        synset = chosen[0] if verb == MarkKind.PARENTLESS else chosen[2]
        mark_synset(user, wordnet, MarkKind(verb), synset, given["action"])
    elif verb != "skip":
        entries = _entries(wordnet, verb, argument, _seen(given, chosen), rivals, given)
        record_verdicts(
            user, wordnet, entries, action=given["action"], seen_release=given["release"]
        )
    # Someone who is unsure of the best rival does not want the rest at once.
    if verb == "skip" or (verb == Answer.UNSURE and len(rivals) > 1):
        skip_candidates(user, wordnet, [candidate_key(wordnet, edge) for edge in rivals])
    return candidate_key(wordnet, chosen) if verb == "add" else ""


def _undo(user: User, wordnet: Wordnet, given: dict[str, Any]) -> str:
    return undo_action(user, wordnet, given["last_action"]).card if given["last_action"] else ""


def _seen(given: dict[str, Any], edge: Edge) -> Entry:
    return Entry(
        edge, "", note=given["note"], seconds=given["seconds"], is_sampled=given["sampled"]
    )


def _entries(
    wordnet: Wordnet,
    verb: str,
    argument: str,
    seen: Entry,
    rivals: list[Edge],
    given: dict[str, Any],
) -> list[Entry]:
    source, kind, target = seen.edge
    match verb:
        case "none":
            others = [Entry(edge, Answer.REJECT) for edge in rivals if edge != seen.edge]
            return [replace(seen, answer=Answer.REJECT), *others]
        case "flip":
            return correction(wordnet, seen, (target, kind, source))
        case "retype":
            return correction(wordnet, seen, (source, argument, target))
        case "retarget":
            return correction(wordnet, seen, (source, kind, argument))
        case "add":
            return [Entry((source, given["new_type"], argument), Answer.ACCEPT, note=seen.note)]
    return [replace(seen, answer=verb, reason=argument)]


def _edge(text: str) -> Edge:
    try:
        source, kind, target = map(str, json.loads(text))
    except (ValueError, TypeError) as error:
        raise Refusal(_("The card did not say which relation it shows.")) from error
    return source, kind, target


def _not_saved(request: Request, wordnet: Wordnet, refusal: Refusal) -> HttpResponse:
    context: dict[str, Any] = {"message": refusal}
    if isinstance(refusal, RuleRefusal):
        context = {"message": refusal.summary, "path": names_in_order(wordnet, refusal.path)}
    response = render(request, "desk/refusal.html", context)
    return reswap(retarget(response, "#problem-text"), "innerHTML")

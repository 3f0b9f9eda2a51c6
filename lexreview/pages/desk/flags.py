"""Raising flags, and the worklist that they form."""

import json
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from lexreview.errors import Refusal
from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.forms import cleaned
from lexreview.pages.desk.rows import end_names, mark_section
from lexreview.pages.files.downloads import sheet_response
from lexreview.pages.paging import page_of, section_of
from lexreview.pages.sending.sent import go_back, seen_id
from lexreview.review.choices import FlagKind
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Flag
from lexreview.review.verdicts.flags import close_flag, flag_relation, flag_synset, reopen_flag
from lexreview.review.verdicts.marks import visible_marks
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.names import Name, names_in_order, names_of
from lexreview.wordnets.words.relation_names import relation_label

_HEADER = (
    *("flag", "synset", "lemma", "relation", "target", "target_lemma"),
    *("note", "by", "date", "state"),
)
_MOST_SYNSETS = 2


class FlagForm(forms.Form):
    subject = forms.CharField()
    note = forms.CharField(required=False)


@require_GET
def flags(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    page = page_of(request, _open_flags(wordnet))
    dealt_with = wordnet.flags.exclude(closed_at=None).select_related("user").order_by("-pk")
    closed = section_of(request, "closed", dealt_with)
    closed.rows = _named(wordnet, closed.page)
    context = {
        "page": page,
        "flags": _named(wordnet, page),
        "closed": closed,
        "marks": mark_section(request, visible_marks(request.user, wordnet)),
    }
    return render(request, "desk/flags.html", context | {"wordnet": wordnet})


@require_GET
def download(request: Request, key: str, extension: str) -> FileResponse:
    wordnet = wordnet_for(request, key)
    rows = [
        (
            *(flag.kind, flag.synset, synset.lemma),
            *(flag.type, flag.target, target.lemma if target else ""),
            *(flag.note, flag.user.username, flag.created_at.date().isoformat()),
            "held" if flag.lost else "open",
        )
        for flag, synset, target in _named(wordnet, _open_flags(wordnet))
    ]
    return sheet_response(f"{wordnet.key}-flags", extension, _HEADER, rows)


@require_http_methods(["GET", "POST"])
def new_flag(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    if request.method == "GET":
        synsets = names_in_order(wordnet, request.GET.getlist("synset")[:_MOST_SYNSETS])
        groups = [(name, _subjects(wordnet, name)) for name in synsets]
        return render(request, "desk/flag_form.html", {"wordnet": wordnet, "groups": groups})
    given = cleaned(FlagForm(request.POST))
    try:
        kind, synset, relation, target = map(str, json.loads(given["subject"]))
    except (ValueError, TypeError) as error:
        raise Refusal(_("Choose what to flag.")) from error
    release = seen_id(request, "release")
    if kind == FlagKind.WRONG_RELATION:
        flag_relation(request.user, wordnet, (synset, relation, target), given["note"], release)
    else:
        flag_synset(request.user, wordnet, synset, kind, given["note"], release)
    return render(request, "desk/flag_form.html", {"wordnet": wordnet, "is_saved": True})


@require_POST
def close(request: Request, key: str, pk: int) -> HttpResponse:
    flag = get_object_or_404(wordnet_for(request, key).flags, pk=pk)
    if "undo" in request.POST:
        reopen_flag(request.user, flag)
        messages.success(request, _("The flag is open again."))
    else:
        close_flag(request.user, flag)
        messages.success(request, _("The flag is closed. It can be reopened below."))
    return go_back(request)


def _open_flags(wordnet: Wordnet) -> Any:
    return wordnet.flags.filter(closed_at=None).select_related("user").order_by("-pk")


def _named(wordnet: Wordnet, listed: Any) -> list[tuple[Flag, Name, Name | None]]:
    places = [([f.synset, f.target] if f.type else [f.synset], f.lost) for f in listed]
    return [
        (flag, synset, next(iter(target), None))
        for flag, (synset, *target) in zip(listed, end_names(wordnet, places), strict=True)
    ]


def _subjects(wordnet: Wordnet, name: Name) -> list[tuple[str, str]]:
    """(value, label) for all that can be flagged about a synset and the relations from it."""
    links = view_of(wordnet).graph.outgoing(name.key)
    targets = names_of(wordnet, (target for _kind, target in links))
    wrong = FlagKind.WRONG_RELATION
    return [(json.dumps([k, name.key, "", ""]), str(k.label)) for k in FlagKind if k != wrong] + [
        (
            json.dumps([wrong, name.key, kind, target]),
            # An option holds no markup, so the lemma is isolated by Unicode's own marks.
            f"{wrong.label}: {relation_label(kind)} \u2068{targets[target].lemma}\u2069",
        )
        for kind, target in links
    ]

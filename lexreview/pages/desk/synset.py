"""A synset's page, and what can be said of a synset apart from any card."""

from collections import defaultdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from lexreview.pages.access import Request, wordnet_for, wordnet_to_read
from lexreview.pages.desk.cards.card import parents_of
from lexreview.pages.desk.cards.diagram import BASES, draw
from lexreview.pages.desk.cards.profiles import (
    WordRelation,
    label_of,
    most_telling_first,
    profiles_of,
)
from lexreview.pages.desk.forms import ActionForm, action_fields, cleaned
from lexreview.pages.desk.rows import candidate_rows, mark_section, named_rows
from lexreview.pages.paging import Section, section_of
from lexreview.pages.relation_words import seen_label
from lexreview.pages.sending.sent import go_back, seen_id
from lexreview.review.changes.kinds import read_change
from lexreview.review.changes.view import View
from lexreview.review.choices import Answer, MarkKind, Status
from lexreview.review.decisions.locking import live_batch
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.decisions.standing_marks import standing_marks
from lexreview.review.decisions.views import view_of
from lexreview.review.decisions.visibility import visible_verdicts
from lexreview.review.verdicts.entries import Entry
from lexreview.review.verdicts.marks import mark_synset, visible_marks, withdraw_mark
from lexreview.review.verdicts.recording import record_verdict
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.senses import sense_relations_of
from lexreview.wordnets.synsets import subtypes_of
from lexreview.wordnets.words.names import names_of
from lexreview.wordnets.words.relation_names import COMMON_TYPES
from ntnmodel.relations.types import INVERSE, Edge


class RelationForm(ActionForm):
    source = forms.CharField()
    new_type = forms.ChoiceField(choices=[(kind, kind) for kind in COMMON_TYPES])
    do = forms.CharField()


class MarkForm(forms.Form):
    synset = forms.CharField()
    kind = forms.ChoiceField(choices=MarkKind.choices)


@require_GET
@never_cache
def synset(request: Request, key: str, synset: str) -> HttpResponse:
    wordnet = wordnet_to_read(request, key)
    synset = request.GET.get("id", synset)  # Where a path could not hold it.
    profile = profiles_of(wordnet, [synset]).get(synset)
    if profile is None:
        raise Http404
    view = view_of(wordnet)
    context = action_fields(wordnet) | {
        "profile": profile,
        "parents": parents_of(wordnet, view, synset),
        "diagram": draw(wordnet, view, synset),
        "relations": _relation_sections(request, wordnet, view, synset),
        "word_relations": _word_relation_sections(request, wordnet, synset),
    }
    if not wordnet.is_reference:
        context |= _review_context(request, wordnet, synset)
    return render(request, "desk/synset.html", context)


def _relation_sections(request: Request, wordnet: Wordnet, view: View, key: str) -> list[Section]:
    """Rows of the other synset's name, an `other`'s types, and the basis as code and in words."""
    links: dict[tuple[str, bool], list[tuple[str, Edge]]] = defaultdict(list)
    for kind, other in view.graph.outgoing(key):
        links[kind, False].append((other, (key, kind, other)))
    for kind, other in view.graph.incoming(key):
        links[INVERSE.get(kind, kind), kind not in INVERSE].append((other, (other, kind, key)))
    sections = [
        section_of(request, kind + "-in" * is_incoming, ends, seen_label(kind, is_incoming))
        for (kind, is_incoming), ends in links.items()
    ]
    names = names_of(wordnet, (other for section in sections for other, _edge in section.page))
    subtypes = subtypes_of(wordnet, (edge for section in sections for _, edge in section.page))
    for section in sections:
        for other, edge in section.page:
            basis, named = view.basis(edge), filter(None, subtypes.get(edge, ()))
            section.rows.append((names[other], ", ".join(named), basis, BASES[basis]))
    return sections


def _word_relation_sections(request: Request, wordnet: Wordnet, key: str) -> list[Section]:
    groups = defaultdict(list)
    for relation in most_telling_first(sense_relations_of(wordnet, key)):
        groups[relation.type, relation.subtype, relation.is_incoming].append(relation)
    sections = [
        section_of(request, f"words-{number}", relations, label_of(relations[0]))
        for number, relations in enumerate(groups.values(), 1)
    ]
    names = names_of(wordnet, (each.other for section in sections for each in section.page))
    for section in sections:
        section.rows = [WordRelation(each, names[each.other]) for each in section.page]
    return sections


def _review_context(request: Request, wordnet: Wordnet, key: str) -> dict[str, Any]:
    candidates = section_of(request, "candidates", _open_candidates(wordnet, key))
    candidates.rows = candidate_rows(wordnet, candidates.page)
    visible = visible_verdicts(request.user, wordnet).given().select_related("user")
    verdicts = visible.filter(key__among=_verdict_keys(wordnet, key))
    history = section_of(request, "history", verdicts.order_by("-pk"))
    history.rows = named_rows(wordnet, history.page)
    marks = visible_marks(request.user, wordnet).filter(synset=key, lost__isnull=True)
    own_marks = standing_marks(wordnet).filter(synset=key, user=request.user)
    return {
        "candidates": candidates,
        "history": history,
        "marks": mark_section(request, marks),
        "marked": own_marks.values_list("kind", flat=True),
        "flags": wordnet.flags.filter(synset=key, closed_at=None, lost__isnull=True),
        "types": COMMON_TYPES,
    }


def _verdict_keys(wordnet: Wordnet, key: str) -> list[str]:
    """A verdict keeps the ids that it was given on, and its decision has today's."""
    return [
        verdict_key
        for side, end in enumerate(("source", "target"))
        for verdict_key, lost in decisions_of(wordnet)
        .filter(**{end: key})
        .values_list("verdict_key", "lost")
        if not (lost and lost[side])  # Else the id may now be another concept's.
    ]


def _open_candidates(wordnet: Wordnet, key: str) -> list[int]:
    """Their rows' ids: those from the synset, then those to it, each best first."""
    batch = live_batch(wordnet)
    near = [batch.candidates.filter(**{end: key}) for end in ("source", "target")] if batch else []
    # Filtered and sorted here, so that the database uses its indexes on the two ends.
    return [
        pk
        for candidates in near
        for _rank, pk, status in sorted(candidates.values_list("rank", "pk", "status"))
        if status == Status.OPEN
    ]


@require_POST
def add_relation(request: Request, key: str) -> HttpResponse:
    wordnet, given = wordnet_for(request, key), cleaned(RelationForm(request.POST))
    target = given["do"].partition(":")[2]
    cells = {"source": given["source"], "relation": given["new_type"], "target": target}
    entry = Entry(read_change(cells), Answer.ACCEPT)
    record_verdict(
        request.user, wordnet, entry, action=given["action"], seen_release=given["release"]
    )
    messages.success(request, _("Saved."))
    return go_back(request)


@require_POST
def mark(request: Request, key: str) -> HttpResponse:
    wordnet, given = wordnet_for(request, key), cleaned(MarkForm(request.POST))
    kind, release = MarkKind(given["kind"]), seen_id(request, "release")
    mark_synset(request.user, wordnet, kind, given["synset"], seen_release=release)
    return go_back(request)


@require_POST
def withdraw(request: Request, key: str, pk: int) -> HttpResponse:
    withdraw_mark(request.user, get_object_or_404(wordnet_for(request, key).marks, pk=pk))
    return go_back(request)

"""A synset's page, and what can be said of a synset apart from any card."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from lexreview.pages.access import Request, wordnet_for, wordnet_to_read
from lexreview.pages.desk.card import parents_of
from lexreview.pages.desk.diagram import BASES, draw
from lexreview.pages.desk.forms import MarkForm, RelationForm, cleaned
from lexreview.pages.desk.profiles import profiles_of
from lexreview.pages.desk.rows import PAGE_SIZE, action_fields, go_back, named_marks, named_rows
from lexreview.pages.relation_words import OFFERED_TYPES, relation_label
from lexreview.review.choices import Answer, MarkKind, Status
from lexreview.review.entries import Entry
from lexreview.review.known import Known, known_relations
from lexreview.review.locking import live_batch
from lexreview.review.marks import mark_synset, withdraw_mark
from lexreview.review.verdicts import record_verdict
from lexreview.review.visibility import visible_verdicts
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import names_of
from ntnmodel.relations import INVERSE


@require_GET
@never_cache
def synset(request: Request, key: str, synset: str) -> HttpResponse:
    wordnet = wordnet_to_read(request, key)
    profile = profiles_of(wordnet, [synset]).get(synset)
    if profile is None:
        raise Http404
    known = known_relations(wordnet)
    context = action_fields(wordnet) | {
        "profile": profile,
        "parents": parents_of(wordnet, known, synset),
        "diagram": draw(wordnet, known, synset),
        "relations": _relations(wordnet, known, synset),
    }
    if not wordnet.is_reference:
        context |= _review_context(request, wordnet, synset)
    return render(request, "desk/synset.html", context)


def _relations(wordnet: Wordnet, known: Known, key: str) -> list[tuple[str, list[Any]]]:
    """Each type as seen from this synset, with the synsets at its other end."""
    ends = defaultdict(list)
    for kind, other in known.graph.outgoing(key):
        ends[relation_label(kind)].append((other, known.basis((key, kind, other))))
    for kind, other in known.graph.incoming(key):
        label = relation_label(INVERSE[kind]) if kind in INVERSE else f"{kind}⁻¹"
        ends[label].append((other, known.basis((other, kind, key))))
    names = names_of(wordnet, (other for links in ends.values() for other, _basis in links))
    return [
        (label, [(names[other], basis, BASES[basis]) for other, basis in links])
        for label, links in ends.items()
    ]


def _review_context(request: Request, wordnet: Wordnet, key: str) -> dict[str, Any]:
    candidates = []
    if batch := live_batch(wordnet):
        # Filtered and sorted here, so that the database uses its indexes on the two ends.
        near = [*batch.candidates.filter(source=key), *batch.candidates.filter(target=key)]
        still_open = [candidate for candidate in near if candidate.status == Status.OPEN]
        candidates = sorted(still_open, key=lambda c: (c.source != key, c.rank))[:PAGE_SIZE]
    verdicts = visible_verdicts(request.user, wordnet).filter(Q(source=key) | Q(target=key))
    marks = named_marks(wordnet.marks.filter(synset=key))
    return {
        "candidates": named_rows(wordnet, candidates),
        "verdicts": named_rows(
            wordnet, verdicts.select_related("user").order_by("-pk")[:PAGE_SIZE]
        ),
        "marks": marks,
        "marked": [mark.kind for mark, _name in marks],
        "flags": wordnet.flags.filter(synset=key, closed_at=None),
        "types": OFFERED_TYPES,
    }


@require_POST
def add_relation(request: Request, key: str) -> HttpResponse:
    wordnet, given = wordnet_for(request, key), cleaned(RelationForm(request.POST))
    entry = Entry(
        (given["source"], given["new_type"], given["do"].partition(":")[2]), Answer.ACCEPT
    )
    record_verdict(
        request.user, wordnet, entry, action=given["action"], seen_release=given["release"]
    )
    messages.success(request, _("Saved."))
    return go_back(request)


@require_POST
def mark(request: Request, key: str) -> HttpResponse:
    wordnet, given = wordnet_for(request, key), cleaned(MarkForm(request.POST))
    mark_synset(request.user, wordnet, MarkKind(given["kind"]), given["synset"])
    return go_back(request)


@require_POST
def withdraw(request: Request, key: str, pk: int) -> HttpResponse:
    withdraw_mark(request.user, get_object_or_404(wordnet_for(request, key).marks, pk=pk))
    return go_back(request)

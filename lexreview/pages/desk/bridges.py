"""Bridges decided by the group, and the concepts that the wordnet lacks."""

import uuid
from collections import defaultdict
from typing import Any

from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.table import bulk_context
from lexreview.pages.files.downloads import sheet_response
from lexreview.pages.paging import page_of
from lexreview.review.candidates.bridges import (
    BridgeGroup,
    group_bridges,
    missing_concepts,
    reference_synsets,
)
from lexreview.review.candidates.filters import EVERYTHING, own_queue
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.names import names_in_order, names_of

GROUPS_PER_PAGE = 20
_HEADER = ("ili", "reference_id", "lemmas", "gloss", "children", "child_ids", "child_lemmas")


@require_GET
@never_cache
def bridges(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_for(request, key)
    groups = group_bridges(own_queue(request.user, wordnet, EVERYTHING))
    page = page_of(request, groups, GROUPS_PER_PAGE)
    missing = reference_synsets(wordnet, (group.concept for group in page))
    shown = [
        {
            "group": group,
            "missing": missing.get(group.concept),
            "bundles": _bundles(wordnet, group),
            "action": uuid.uuid4(),
        }
        for group in page
    ]
    context = {"page": page, "groups": shown, "total": sum(len(g.bridges) for g in groups)}
    return render(request, "desk/bridges.html", context | bulk_context(request, wordnet))


def _bundles(wordnet: Wordnet, group: BridgeGroup) -> list[dict[str, Any]]:
    """A group's bridges by what they propose: a skipped concept can have several parents."""
    names = names_of(wordnet, (end for b in group.bridges for end in (b.source, b.target)))
    alike = defaultdict(list)
    for bridge in group.bridges:
        alike[bridge.relation, bridge.target].append(bridge)
    return [
        {
            "type": kind,
            "target": names[target],
            "confidence": members[-1].confidence,
            "members": [(bridge.key, names[bridge.source]) for bridge in members],
        }
        for (kind, target), members in alike.items()
    ]


@require_GET
def download(request: Request, key: str, extension: str) -> FileResponse:
    wordnet = wordnet_for(request, key)
    groups = missing_concepts(wordnet)
    missing = reference_synsets(wordnet, (group.concept for group in groups))
    rows = [
        (
            *(synset.ili, synset.key, "; ".join(synset.lemmas), " ".join(synset.definitions)),
            *(len(group.children), " ".join(group.children)),
            "; ".join(name.lemma for name in names_in_order(wordnet, group.children)),
        )
        for group in groups
        if (synset := missing.get(group.concept))
    ]
    return sheet_response(f"{wordnet.key}-missing-concepts", extension, _HEADER, rows)

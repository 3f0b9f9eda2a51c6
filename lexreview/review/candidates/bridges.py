"""Bridges, grouped by the concept that they skip: one that the wordnet has no synset for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from lexreview.review.candidates.filters import open_candidates
from lexreview.review.choices import Origin
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.models import Candidate
from lexreview.wordnets.models import Synset, Wordnet
from lexreview.wordnets.synsets import fetch_concepts


class Bridge(NamedTuple):
    skipped: str
    source: str
    relation: str
    target: str
    key: str
    confidence: float | None


@dataclass(frozen=True)
class BridgeGroup:
    concept: str
    bridges: list[Bridge]

    @cached_property
    def children(self) -> list[str]:
        return list(dict.fromkeys(bridge.source for bridge in self.bridges))


def group_bridges(candidates: QuerySet[Candidate]) -> list[BridgeGroup]:
    """Most children first."""
    return _grouped(_bridges(candidates))


def missing_concepts(wordnet: Wordnet) -> list[BridgeGroup]:
    """The groups of open and of decided bridges, since a verdict gives the concept no synset."""
    decided = [
        Bridge(concept, each.source, each.relation, each.target, each.key, each.confidence)
        for each in decisions_of(wordnet).filter(lost__isnull=True, origin=Origin.BRIDGED)
        for concept in each.evidence.get("skipped", ())[:1]
    ]
    groups = _grouped([*_bridges(open_candidates(wordnet)), *decided])
    present = fetch_concepts(wordnet, (group.concept for group in groups))
    return [group for group in groups if group.concept not in present]


def _bridges(candidates: QuerySet[Candidate]) -> Iterable[Bridge]:
    rows = candidates.filter(origin=Origin.BRIDGED).exclude(skipped="")
    return map(Bridge._make, rows.values_list(*Bridge._fields))


def _grouped(bridges: Iterable[Bridge]) -> list[BridgeGroup]:
    members = defaultdict(list)
    for bridge in bridges:
        members[bridge.skipped].append(bridge)
    groups = (BridgeGroup(concept, alike) for concept, alike in members.items())
    return sorted(groups, key=lambda group: (-len(group.children), group.concept))


def reference_synsets(wordnet: Wordnet, concepts: Iterable[str]) -> dict[str, Synset]:
    return fetch_concepts(wordnet.reference, concepts) if wordnet.reference else {}

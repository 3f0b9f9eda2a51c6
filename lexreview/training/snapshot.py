"""The database's wordnets and decisions, as the plain records that ntnmodel takes."""

import hashlib
from dataclasses import dataclass
from typing import Any

from django.db.models import Max, QuerySet

from lexreview.review.choices import IN_QUEUE, WITH_ADJUDICATOR, FlagKind, MarkKind, Outcome
from lexreview.review.decisions.deciding import settle
from lexreview.review.decisions.lookups import current_decisions, decisions_of
from lexreview.review.decisions.standing_marks import marks_in_force
from lexreview.review.models import Flag, Verdict
from lexreview.wordnets.graphs import base_graph, file_relations, inherited_release
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import synsets_of
from ntnmodel import records


@dataclass(frozen=True)
class Snapshot:
    wordnets: list[Wordnet]
    records: list[records.Wordnet]
    summary: dict[str, Any]


def imports_now() -> dict[str, list[Any]]:
    """All that a run's candidates depend on, apart from verdicts."""
    return _imports(list(Wordnet.objects.live().select_related("reference")))


def _imports(wordnets: list[Wordnet]) -> dict[str, list[Any]]:
    return {w.key: [w.release_id, w.is_reference, w.inherits, w.reference_id] for w in wordnets}


def lessons_digest() -> str:
    """Changes whenever people's work would teach a run something else."""
    marks = [(w.pk, *said) for w in Wordnet.objects.reviewed() for said in marks_in_force(w)]
    decided = current_decisions().exclude(outcome__in=IN_QUEUE)
    lessons = (
        decided.values_list("key", "outcome", "reason"),
        marks,
        _bad_links().values_list("wordnet", "synset"),
    )
    return hashlib.sha256(repr([sorted(rows) for rows in lessons]).encode()).hexdigest()


def last_verdict() -> int:
    return Verdict.objects.aggregate(last=Max("pk", default=0))["last"]


def _bad_links() -> QuerySet[Flag]:
    return Flag.objects.filter(closed_at=None, kind=FlagKind.BAD_ILI, lost__isnull=True)


def take_snapshot() -> Snapshot:
    for wordnet in Wordnet.objects.live():
        settle(wordnet)
    # First, so that what arrives meanwhile counts as new.
    work = {"lessons": lessons_digest(), "last_verdict": last_verdict()}
    wordnets = list(Wordnet.objects.live().select_related("reference"))
    plain = [_record(wordnet) for wordnet in wordnets]
    answers = [decision.accepted for record in plain for decision in record.decisions]
    summary = work | {
        "imports": _imports(wordnets),
        "accepted": answers.count(True),
        "rejected": answers.count(False),
    }
    return Snapshot(wordnets, plain, summary)


def _record(wordnet: Wordnet) -> records.Wordnet:
    synsets = _synsets(wordnet)
    present = {synset.id for synset in synsets}
    decisions = decisions_of(wordnet).filter(is_displaced=False).defer("evidence").order_by("pk")
    stated = [
        (edge, decision.outcome, decision.reason)
        for decision in decisions
        if present.issuperset(decision.change.synsets) and (edge := decision.change.stated_edge)
    ]
    marks = marks_in_force(wordnet)
    flagged = _bad_links().filter(wordnet=wordnet).values_list("synset", flat=True)
    return records.Wordnet(
        id=wordnet.key,
        language=wordnet.language,
        synsets=synsets,
        relations=file_relations(wordnet.release_id),
        inherited=sorted(base_graph(wordnet).inherited) if inherited_release(wordnet) else (),
        is_reference=wordnet.is_reference,
        reference=wordnet.reference.key if wordnet.reference else "",
        decisions=[
            records.Decision(edge, outcome == Outcome.ACCEPTED, reason)
            for edge, outcome, reason in stated
            if outcome in (Outcome.ACCEPTED, Outcome.REJECTED)
        ],
        withheld=[edge for edge, outcome, _reason in stated if outcome in WITH_ADJUDICATOR],
        parentless=frozenset(key for kind, key in marks if kind == MarkKind.PARENTLESS) & present,
        blocked=frozenset(key for kind, key in marks if kind == MarkKind.BLOCKED) & present,
        bad_links=frozenset(flagged) & present,
    )


def _synsets(wordnet: Wordnet) -> list[records.Synset]:
    columns = ("key", "pos", "lemmas", "concept", "definitions", "roots", "lexfile")
    rows = synsets_of(wordnet).order_by("pk").values_list(*columns)
    return [
        records.Synset(key, pos, lemmas, concept, next(iter(definitions), ""), roots, lexfile)
        for key, pos, lemmas, concept, definitions, roots, lexfile in rows.iterator()
    ]

"""Which marks hold: those with a quorum, on a synset that is still theirs."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from lexreview.db.prepared import prepared
from lexreview.review.changes.view import View
from lexreview.review.choices import MarkKind, MarkState
from lexreview.review.decisions.tally import verdicts_needed
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Mark
from lexreview.wordnets.models import Wordnet

Statement = tuple[str, str]
"""A kind of mark, and a synset."""


def standing_marks(wordnet: Wordnet | int) -> QuerySet[Mark]:
    return Mark.objects.filter(wordnet=wordnet, withdrawn_at=None, lost__isnull=True)


@prepared
def _marks_on(wordnet: int, synsets: Iterable[str]) -> QuerySet[Mark]:
    return standing_marks(wordnet).filter(kind__in=MarkKind.values, synset__among=synsets)


def statements(
    wordnet: Wordnet, synsets: Iterable[str] | None = None, view: View | None = None
) -> dict[Statement, MarkState]:
    """What people have said of `synsets` (of all, by default), and how it stands."""
    alike = defaultdict(list)
    for mark in standing_marks(wordnet) if synsets is None else _marks_on(wordnet.pk, synsets):
        alike[mark.kind, mark.synset].append(mark)
    return {said: _state(wordnet, marks, view) for said, marks in alike.items()}


def _state(wordnet: Wordnet, marks: list[Mark], view: View | None) -> MarkState:
    first = min(marks, key=lambda mark: mark.pk)
    graph = (view or view_of(wordnet)).graph
    if first.kind == MarkKind.PARENTLESS and graph.parents(first.synset):
        return MarkState.OVERTAKEN
    has_quorum = len(marks) >= verdicts_needed(wordnet, first.first_id)
    return MarkState.IN_FORCE if has_quorum else MarkState.PENDING


def marks_in_force(
    wordnet: Wordnet, synsets: Iterable[str] | None = None, view: View | None = None
) -> set[Statement]:
    states = statements(wordnet, synsets, view)
    return {said for said, state in states.items() if state == MarkState.IN_FORCE}

"""Marks, listed with their synsets and how each stands."""

from django.db.models import QuerySet

from lexreview.pages.access import Request
from lexreview.pages.desk.rows import end_names
from lexreview.pages.paging import Section, section_of
from lexreview.review.models import Mark
from lexreview.review.verdicts.marks import states_of


def mark_section(request: Request, marks: QuerySet[Mark]) -> Section:
    """Rows of a mark that is not withdrawn, its synset's name and its state; the latest first."""
    listed = marks.filter(withdrawn_at=None).select_related("user", "wordnet__reference")
    section = section_of(request, "marks", listed.order_by("-pk"))
    for wordnet in {mark.wordnet for mark in section.page}:
        here = [mark for mark in section.page if mark.wordnet == wordnet]
        names = (name for [name] in end_names(wordnet, [([m.synset], m.lost) for m in here]))
        section.rows += zip(here, names, states_of(wordnet, here), strict=True)
    section.rows.sort(key=lambda row: -row[0].pk)
    return section

"""A synset's relations, and those of its words, grouped as they read from its own end."""

from collections import defaultdict

from lexreview.pages.access import Request
from lexreview.pages.desk.diagram import BASES
from lexreview.pages.desk.sections import Section, section_of
from lexreview.pages.relation_words import seen_label
from lexreview.review.known import Known
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import names_of
from ntnmodel.relations import INVERSE, Edge


def relation_sections(request: Request, wordnet: Wordnet, known: Known, key: str) -> list[Section]:
    """Rows of the other synset's name, what the relation rests on, and that in words."""
    links: dict[tuple[str, bool], list[tuple[str, Edge]]] = defaultdict(list)
    for kind, other in known.graph.outgoing(key):
        links[kind, False].append((other, (key, kind, other)))
    for kind, other in known.graph.incoming(key):
        links[INVERSE.get(kind, kind), kind not in INVERSE].append((other, (other, kind, key)))
    sections = [
        section_of(request, kind + "-in" * is_incoming, ends, seen_label(kind, is_incoming))
        for (kind, is_incoming), ends in links.items()
    ]
    names = names_of(wordnet, (other for section in sections for other, _edge in section.page))
    for section in sections:
        bases = ((other, known.basis(edge)) for other, edge in section.page)
        section.rows = [(names[other], basis, BASES[basis]) for other, basis in bases]
    return sections

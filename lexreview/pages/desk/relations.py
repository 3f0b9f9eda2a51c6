"""A synset's relations, and those of its words, grouped as they read from its own end."""

from collections import defaultdict

from lexreview.pages.access import Request
from lexreview.pages.desk.cards.diagram import BASES
from lexreview.pages.desk.cards.word_relations import WordRelation, label_of, most_telling_first
from lexreview.pages.paging import Section, section_of
from lexreview.pages.relation_words import seen_label
from lexreview.review.changes.view import View
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.senses import sense_relations_of
from lexreview.wordnets.synsets import subtypes_of
from lexreview.wordnets.words.names import names_of
from ntnmodel.relations.types import INVERSE, Edge


def relation_sections(request: Request, wordnet: Wordnet, view: View, key: str) -> list[Section]:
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


def word_relation_sections(request: Request, wordnet: Wordnet, key: str) -> list[Section]:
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

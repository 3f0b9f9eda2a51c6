"""What is untidy in a lexicon. Each finding has a stable code, listed in docs/formats.md."""

from collections.abc import Collection, Iterable, Mapping

from lexreview.formats.records import Lexicon, one_line
from ntnmodel import rules
from ntnmodel.relations import INVERSE, PARENT_TYPES, TYPES, Edge, canonical

Written = tuple[str, str, str, int | None]
"""A relation as the file has it, and its line."""


def settle_relations(lexicon: Lexicon, written: Iterable[Written], ids: Collection[str]) -> None:
    """Keep the usable relations, each once and in its stored direction, and report the rest."""
    lines: dict[Edge, int | None] = {}
    for source, kind, target, line in written:
        edge = source, kind, target
        if kind not in TYPES:
            lexicon.report("unknown_relation", f"{source} has the unknown type {kind!r}", line)
            if target in ids:
                lexicon.unknown_relations.append(edge)
        elif target not in ids:
            lexicon.report("dangling_target", f"{_words(edge)}: no such target here", line)
        elif source == target:
            lexicon.report("self_loop", f"{source} is its own {kind}", line)
        elif edge in lines:
            lexicon.report("repeated_relation", f"{_words(edge)} is written twice", line)
        else:
            lines[edge] = line

    stored: dict[Edge, int | None] = {}
    for edge, line in lines.items():
        source, kind, target = edge
        stored.setdefault(canonical(source, kind, target), line)
        if kind in INVERSE and (target, INVERSE[kind], source) not in lines:
            lexicon.report("missing_inverse", f"{_words(edge)} has no {INVERSE[kind]} back", line)
    lexicon.relations = list(stored)
    check_hierarchy(lexicon, stored)


def check_hierarchy(lexicon: Lexicon, lines: Mapping[Edge, int | None]) -> None:
    pos = {synset.id: synset.pos for synset in lexicon.synsets}
    parent_links = [edge for edge in lexicon.relations if edge[1] in PARENT_TYPES]
    for edge in parent_links:
        below, above = pos.get(edge[0], ""), pos.get(edge[2], "")
        if below != above and not rules.same_part_of_speech(below, above):
            message = f"{_words(edge)} joins the parts of speech {below} and {above}"
            lexicon.report("part_of_speech", message, lines.get(edge))
    for path in rules.cycles(rules.Graph(parent_links)):
        places = (lines.get((path[0], kind, path[1])) for kind in PARENT_TYPES)
        lexicon.report("cycle", " → ".join(path), next(filter(None, places), None))


def check_new_cycles(lexicon: Lexicon, cause: str) -> None:
    reported = {finding.message for finding in lexicon.findings}
    for path in rules.cycles(rules.Graph(lexicon.relations)):
        if (chain := one_line(" → ".join(path))) not in reported:
            lexicon.report("cycle", f"{cause}: {chain}")


def check_synsets(lexicon: Lexicon, lines: Mapping[str, int]) -> None:
    holders: dict[str, str] = {}
    worded_by_base = {synset_id for _, synset_id in lexicon.external_senses}
    for synset in lexicon.synsets:
        if not synset.ili:
            lexicon.report("no_ili", f"{synset.id} has no ILI", lines.get(synset.id))
        elif (first := holders.setdefault(synset.ili, synset.id)) != synset.id:
            message = f"{synset.id} has the ILI {synset.ili}, as {first} does"
            lexicon.report("repeated_ili", message, lines.get(synset.id))
        if not synset.lemmas and synset.id not in worded_by_base:
            lexicon.report("no_lemmas", f"{synset.id} has no lemma", lines.get(synset.id))


def _words(edge: Edge) -> str:
    return " ".join(edge)

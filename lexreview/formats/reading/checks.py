"""What is untidy in a lexicon. Each finding has a stable code, listed in docs/formats.md."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from lexreview.formats.records import Lexicon, SynsetRecord
from ntnmodel.relations import rules
from ntnmodel.relations.definitions import ORDERS
from ntnmodel.relations.types import INVERSE, TYPES, Edge, canonical

Written = tuple[str, str, str, int | None]
"""A relation as the file has it, and its line."""

_FAULTS = {
    rules.Fault.PART_OF_SPEECH: " joins the parts of speech {source_pos} and {target_pos}",
    rules.Fault.INSTANCE_PARENT: ": the parent {target} is an instance",
    rules.Fault.MIXED_PARENTS: ": {source} is an instance, which has no hypernym",
}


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
    """Report each relation that review would refuse, were it new."""
    for code, message, edges in _faults(lexicon.relations, lexicon.synsets):
        lexicon.report(code, message, next(filter(None, map(lines.get, edges)), None))


def check_extended(base: Lexicon, extension: Lexicon) -> None:
    """Report the faults that `base` has with the extension applied, and neither had alone."""
    added = set(extension.relations)
    own = [edge for edge in base.relations if edge not in added]
    alone = (*_faults(own, base.synsets), *_faults(extension.relations, extension.synsets))
    reported = {message for _, message, _ in alone}
    for code, message, _ in _faults(base.relations, base.synsets):
        if message not in reported:
            base.report(code, f"{extension.id}: {message}")


def _faults(
    edges: Sequence[Edge], synsets: Iterable[SynsetRecord]
) -> Iterator[tuple[str, str, list[Edge]]]:
    """Each one's code and message, and the relations on whose line it may be found."""
    pos = {synset.id: synset.pos for synset in synsets}
    for fault, edge in rules.faulty_relations(edges, pos):
        ends = {"source": edge[0], "target": edge[2]}
        parts = {f"{end}_pos": pos.get(key) or "u" for end, key in ends.items()}
        yield fault.value, _words(edge) + _FAULTS[fault].format(**ends, **parts), [edge]
    for path in rules.cycles(edges):
        first_links = [(path[0], kind, path[1]) for kinds in ORDERS for kind in kinds]
        yield rules.Fault.CYCLE.value, " → ".join(path), first_links


def check_synsets(lexicon: Lexicon) -> None:
    for gap in lexicon.gaps:
        lexicon.report("lexical_gap", f"{gap.id} has no word in this language", gap.line)
    holders: dict[str, str] = {}
    worded_by_base = {synset_id for _, synset_id in lexicon.external_senses}
    for synset in lexicon.synsets:
        if not synset.ili:
            lexicon.report("no_ili", f"{synset.id} has no ILI", synset.line)
        elif (first := holders.setdefault(synset.ili, synset.id)) != synset.id:
            message = f"{synset.id} has the ILI {synset.ili}, as {first} does"
            lexicon.report("repeated_ili", message, synset.line)
        if not synset.lemmas and synset.id not in worded_by_base:
            lexicon.report("no_lemmas", f"{synset.id} has no lemma", synset.line)


def _words(edge: Edge) -> str:
    return " ".join(edge)

"""A wordnet's structural faults, before review and now."""

from collections import defaultdict
from dataclasses import dataclass

from lexreview.review.choices import MarkKind
from lexreview.review.decisions.standing_marks import marks_in_force
from lexreview.review.decisions.views import view_of
from lexreview.wordnets.cache import Kept
from lexreview.wordnets.graphs import graph_key, load_base_graph
from lexreview.wordnets.models import Synset, Wordnet
from ntnmodel.relations import rules
from ntnmodel.relations.types import PARENT_TYPES

Finding = tuple[str, ...]
"""The synsets involved, in the order in which they are linked."""

_CODES = {
    rules.Fault.PART_OF_SPEECH: "other_part_of_speech",
    rules.Fault.INSTANCE_PARENT: "instance_parents",
    rules.Fault.MIXED_PARENTS: "mixed_parents",
}


@dataclass(frozen=True)
class Check:
    code: str
    count_before: int
    findings: list[Finding]


def check_health(wordnet: Wordnet) -> list[Check]:
    view = view_of(wordnet)
    before = faults_before_review(*graph_key(wordnet))
    marks = marks_in_force(wordnet, view=view)
    excused = {(synset,) for kind, synset in marks if kind == MarkKind.PARENTLESS}
    # The graph rules let no accepted relation add a fault of the other kinds.
    now = before | {
        code: [f for f in before[code] if f not in excused and not view.graph.parents(f[0])]
        for code in ("parentless_nouns", "parentless_verbs")
    }
    if wordnet.revision:  # One that was never reviewed, as a reference, is as it was.
        now["redundant_links"] = _redundant_links(view.graph)
    return [Check(code, len(before[code]), now[code]) for code in before]


def _redundant_links(graph: rules.Graph) -> list[Finding]:
    return [edge[::2] for edge in rules.redundant_links(graph)]


@Kept
def faults_before_review(
    release: int, reference: int | None, is_packed: bool
) -> dict[str, list[Finding]]:
    graph = load_base_graph(release, reference, is_packed).graph
    pos, repeated = _read_synsets(release)
    edges = list(graph)
    placed = {source for source, kind, _ in edges if kind in PARENT_TYPES}
    parentless = [key for key in pos if key not in placed]
    faulty: dict[str, list[Finding]] = {code: [] for code in _CODES.values()}
    for fault, edge in rules.faulty_relations(edges, pos):
        faulty[_CODES[fault]].append(edge[::2])
    return {
        "parentless_nouns": [(key,) for key in parentless if pos[key] == "n"],
        "parentless_verbs": [(key,) for key in parentless if pos[key] == "v"],
        "cycles": rules.cycles(edges),
        **faulty,
        "redundant_links": _redundant_links(graph),
        "repeated_ilis": repeated,
    }


def _read_synsets(release: int) -> tuple[dict[str, str], list[Finding]]:
    synsets = Synset.objects.filter(release=release)
    sharing = defaultdict(list)
    for ili, key in synsets.filter(concept="").exclude(ili="").values_list("ili", "key"):
        sharing[ili].append(key)
    pos = dict(synsets.order_by("key").values_list("key", "pos"))
    return pos, [tuple(keys) for keys in sharing.values()]

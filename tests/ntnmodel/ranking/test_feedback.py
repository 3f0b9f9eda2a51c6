import pytest

from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import ConceptIndex
from ntnmodel.ranking.feedback import Lessons
from ntnmodel.records import Decision
from tests.ntnmodel.concepts.test_held_out import WORLD, held_out_pairs


def lessons_of(decisions):
    index = ConceptIndex([WORLD.wordnet("en"), WORLD.wordnet("de", decisions=decisions)])
    true, false = Lessons(index).triples(ConceptGraph.whole(index))
    return [
        {(index.concept_names[a], index.concept_names[b]) for a, _, b in each}
        for each in (true, false)
    ]


PAIR, TURNED = ("i1900", "i1901"), ("i1901", "i1900")


@pytest.mark.parametrize(
    ("accepted", "reason", "true", "false"),
    [
        (True, "", {PAIR}, set()),
        (False, "", set(), {PAIR}),
        (False, "unrelated", set(), {PAIR}),
        (False, "reversed", {TURNED}, {PAIR}),
        (False, "too_general", set(), set()),
        (False, "bad_ili", set(), set()),
    ],
)
def test_each_reason_teaches_the_ntn_its_own_lesson(accepted, reason, true, false):
    decision = Decision(("de1900", "hypernym", "de1901"), accepted, reason)
    assert lessons_of([decision]) == [true, false]


def test_decisions_in_the_held_out_share_teach_nothing():
    decisions = [Decision(edge, True) for edge in WORLD.truth("de")]
    taught = {frozenset(pair) for pair in lessons_of(decisions)[0]}
    assert taught and not taught & held_out_pairs(WORLD.wordnet("en"))

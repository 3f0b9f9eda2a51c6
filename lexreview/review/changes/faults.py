"""Why a relation cannot be accepted, in words."""

from django.utils.translation import gettext_lazy as _

from lexreview.review.changes.change import Obstacle
from ntnmodel.relations.definitions import ENDS, Ends
from ntnmodel.relations.rules import Fault, Violation
from ntnmodel.relations.types import Edge

FAULT_WORDS = {
    Fault.SELF_LOOP: _("A synset cannot be related to itself."),
    Fault.KNOWN: _("The wordnet already has this relation."),
    Fault.IMPLIED: _("This already follows from known relations."),
    Fault.CYCLE: _("This would close a cycle."),
    Fault.PART_OF_SPEECH: _("This relation cannot join these parts of speech."),
    Fault.INSTANCE_PARENT: _("An instance cannot be a parent."),
    Fault.MIXED_PARENTS: _("A synset cannot be both an instance and a kind of something."),
    Fault.HAS_CHILDREN: _("A synset that has children cannot be an instance."),
}

_ENDS_WORDS = {
    Ends.ALIKE: _("Both ends must be of the same part of speech."),
    Ends.NOUNS: _("Both ends must be nouns."),
    Ends.VERBS: _("Both ends must be verbs."),
    Ends.NOUN_AND_ADJECTIVE: _("One end must be a noun, and the other an adjective."),
    Ends.TO_NOUN: _("A field, region or usage must be a noun."),
    Ends.NOUN_TO_EVENT: _("What plays the role must be a noun, and the event a verb or a noun."),
    Ends.EVENTS: _("Both ends must be verbs or nouns."),
    Ends.EVENT_TO_MANNER: _(
        "The event must be a verb or a noun, and its manner an adverb or an adjective."
    ),
}
_IN_THE_WAY = _("The wordnet has this link:")
_OTHER_PARENT = _("A parent must be of the same part of speech.")


def obstacle_of(edge: Edge, violation: Violation) -> Obstacle:
    fault = violation.fault
    return Obstacle(
        fault,
        _summary(fault, edge[1]),
        (edge[0], *violation.path) if fault == Fault.CYCLE else violation.path,
        is_moot=fault in (Fault.KNOWN, Fault.IMPLIED),
        is_no_question=fault in (Fault.KNOWN, Fault.SELF_LOOP),
    )


def _summary(fault: Fault, kind: str) -> str:
    if fault in (Fault.INSTANCE_PARENT, Fault.MIXED_PARENTS, Fault.HAS_CHILDREN):
        return f"{FAULT_WORDS[fault]} {_IN_THE_WAY}"
    if fault != Fault.PART_OF_SPEECH:
        return str(FAULT_WORDS[fault])
    if kind == "hypernym":
        return str(_OTHER_PARENT)
    return f"{FAULT_WORDS[fault]} {_ENDS_WORDS[ENDS[kind]]}"

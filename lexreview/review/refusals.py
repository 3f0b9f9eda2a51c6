"""Why a relation cannot be accepted, in words."""

from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from ntnmodel.relations import Edge
from ntnmodel.rules import Fault, Violation


class RuleRefusal(Refusal):
    """Accepting would break a graph rule. `path` holds the synsets that show it."""

    def __init__(self, edge: Edge, violation: Violation) -> None:
        self.fault = violation.fault
        self.path = (edge[0], *violation.path) if self.fault == Fault.CYCLE else violation.path
        self.summary = {
            Fault.SELF_LOOP: _("A synset cannot be related to itself."),
            Fault.KNOWN: _("The wordnet already has this relation."),
            Fault.IMPLIED: _("This already follows from known relations."),
            Fault.CYCLE: _("This would close a cycle."),
            Fault.PART_OF_SPEECH: _("A parent must be of the same part of speech."),
        }[self.fault]
        super().__init__(" ".join([self.summary, " → ".join(self.path)]).strip())

"""A correction is two verdicts given as one: the proposal rejected, the right relation accepted."""

from dataclasses import replace

from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.review.choices import Answer, Reason
from lexreview.review.entries import Entry
from lexreview.review.known import known_relations
from lexreview.wordnets.models import Wordnet
from ntnmodel.relations import Edge, canonical
from ntnmodel.rules import chain_types


def correction(wordnet: Wordnet, seen: Entry, right: Edge) -> list[Entry]:
    """The entries that put `right` in place of the relation in `seen`."""
    if canonical(*right) == canonical(*seen.edge):
        raise Refusal(_("That is the relation that was proposed. Accept it instead."))
    reason = _reason(wordnet, seen.edge, canonical(*right))
    return [
        replace(seen, answer=Answer.REJECT, reason=reason),
        Entry(right, Answer.ACCEPT, "", seen.note),
    ]


def _reason(wordnet: Wordnet, wrong: Edge, right: Edge) -> str:
    source, kind, target = wrong
    if right == (target, kind, source):
        return Reason.REVERSED
    if {right[0], right[2]} == {source, target}:
        return Reason.WRONG_TYPE
    above = known_relations(wordnet).graph.ancestors(right[2], chain_types(kind))
    return Reason.TOO_GENERAL if right[0] == source and target in above else ""

"""Telling an ordinary next release from a file that must not replace a wordnet unasked."""

from collections.abc import Collection, Iterator, Sequence
from itertools import starmap
from typing import TypedDict

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lexreview.errors import Refusal
from lexreview.formats.vocabulary.language_codes import is_foreign
from lexreview.formats.vocabulary.versions import is_older
from lexreview.imports.planning.comparing import Comparison, Kind
from lexreview.imports.planning.plans import Plan
from lexreview.review.changes.change import Change
from lexreview.review.changes.kinds import stored_change
from lexreview.review.choices import Outcome
from lexreview.review.models import CHANGE_COLUMNS, Decision
from lexreview.wordnets.models import Release, Wordnet
from ntnmodel.relations.types import Edge

EXAMPLES = 10
# Fewer than this are an ordinary correction, however small the wordnet.
MANY = 10
LOSSES = (
    Kind.SYNSETS_REMOVED,
    Kind.SYNSETS_DOUBTFUL,
    Kind.SYNSETS_REWORDED,
    Kind.RELATIONS_REMOVED,
)
REASONS = {
    "language": gettext_lazy("It is in another language."),
    "synsets": gettext_lazy("Most of the synsets do not continue in it."),
    "lemmas": gettext_lazy("Most of the lemmas would change or go."),
    "relations": gettext_lazy("Most of the relations would go."),
    "version": gettext_lazy("Its version is older."),
    "file": gettext_lazy("It is the file of an earlier release."),
    "extension": gettext_lazy("It is an older version of an extension that is here."),
}


class Side(TypedDict):
    label: str
    language: str
    version: str
    file_name: str
    synsets: int
    relations: int


class Loss(TypedDict):
    kind: str
    count: int
    examples: list[tuple[str, str]]


class Surprise(TypedDict):
    """Why a lexicon is asked about, and what would go, as JSON."""

    key: str
    lexicon_id: str
    release: int
    consent: str
    reasons: list[str]
    here: Side
    arriving: Side
    losses: list[Loss]
    held: int
    """Decisions that would lose a synset."""
    inheritors: list[str]


class Unconfirmed(Refusal):
    """The import would destroy by surprise, so nothing was changed."""

    def __init__(self, surprises: Sequence[Surprise], others: Sequence[str]) -> None:
        keys = ", ".join(surprise["key"] for surprise in surprises)
        message = _("This is not an ordinary next release of %(wordnet)s. Nothing was imported.")
        super().__init__(message % {"wordnet": keys})
        self.surprises = list(surprises)
        self.others = list(others)
        """The wordnets that the same import brings, and that wait with it."""


def find_surprise(plan: Plan, staged: Release, comparison: Comparison) -> Surprise | None:
    """None for an ordinary next release."""
    assert plan.previous
    decisions = Decision.objects.filter(release=plan.previous)
    removed = set(comparison.removed_relations)
    accepted = _changes(decisions.filter(outcome=Outcome.ACCEPTED)) if removed else ()
    withdrawn = {edge for change in accepted if (edge := change.stated_edge) in removed}
    older = list(why_older(plan))
    if not (reasons := [*_why_another(plan, plan.previous, comparison, withdrawn), *older]):
        return None
    # One that loses a synset, or whose relation the maintainer has removed.
    held = sum(
        (change.stated_edge in withdrawn and not older)
        or not all(map(comparison.succession.now, change.synsets))
        for change in _changes(decisions.exclude(outcome__in=[Outcome.OPEN, Outcome.HELD]))
    )
    inheritors = Wordnet.objects.live().filter(reference=staged.wordnet, inherits=True)
    return {
        "key": plan.key,
        "lexicon_id": plan.lexicon.id,
        "release": plan.previous.pk,
        "consent": plan.consent,
        "reasons": reasons,
        "here": _side(plan.previous),
        "arriving": _side(staged),
        "losses": [
            {"kind": kind.value, "count": len(found), "examples": found[:EXAMPLES]}
            for kind in LOSSES
            for found in [comparison.differences[kind]]
        ],
        "held": held,
        "inheritors": list(inheritors.values_list("key", flat=True)),
    }


def _changes(decisions: QuerySet[Decision]) -> Iterator[Change]:
    return starmap(stored_change, decisions.values_list(*CHANGE_COLUMNS))


def _why_another(
    plan: Plan, previous: Release, comparison: Comparison, accepted: Collection[Edge]
) -> Iterator[str]:
    if is_foreign(previous.metadata["language"], plan.lexicon.language):
        yield "language"
    gone, doubtful = (comparison.counts[kind] for kind in LOSSES[:2])
    if gone + (doubtful if doubtful >= MANY else 0) > previous.synset_count / 2:
        yield "synsets"
    if comparison.lemmas_lost > comparison.lemma_count / 2:
        yield "lemmas"
    # What is accepted or inherited came in with an export, which a maintainer may pass over.
    lost = sum(edge not in accepted for edge in comparison.removed_relations)
    if lost >= MANY and lost > previous.relation_count / 2 and not previous.wordnet.inherits:
        yield "relations"


def why_older(plan: Plan) -> Iterator[str]:
    version, previous = plan.lexicon.version, plan.previous
    if previous is None:
        return
    if is_older(version, than=previous.version):
        yield "version"
    elif _is_earlier_file(plan, previous) and not is_older(previous.version, than=version):
        yield "file"
    here = {extension["id"]: extension["version"] for extension in previous.extensions}
    if any(is_older(x["version"], than=here.get(x["id"], "")) for x in plan.extensions):
        yield "extension"


def _is_earlier_file(plan: Plan, live: Release) -> bool:
    """Did it come before the live file first did? One that was gone back from did not."""
    rows = live.wordnet.releases.values_list("pk", "previous", "checksum", "original_checksum")
    known = {pk: (previous, checksums) for pk, previous, *checksums in rows}
    is_earlier, at = False, live.pk
    while at:
        at, checksums = known[at]
        if live.checksum in checksums:
            is_earlier = False
        elif plan.lexicon.digest in checksums:
            is_earlier = True
    return is_earlier


def _side(release: Release) -> Side:
    return {
        "label": release.metadata["label"],
        "language": release.metadata["language"],
        "version": release.version,
        "file_name": release.file_name,
        "synsets": release.synset_count,
        "relations": release.relation_count,
    }

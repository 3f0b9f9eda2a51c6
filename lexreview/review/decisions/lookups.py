"""What is stored about candidates, fetched by their keys."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import F, QuerySet

from lexreview.db.prepared import prepared
from lexreview.review.choices import VerdictState
from lexreview.review.models import Batch, Candidate, Decision, Verdict, is_replaced, is_retracted
from lexreview.wordnets.current import all_wordnets
from lexreview.wordnets.models import Wordnet


@prepared
def candidates_with(batch: Batch, keys: Iterable[str]) -> QuerySet[Candidate]:
    return Candidate.objects.filter(batch=batch, key__among=keys)


def decisions_of(wordnet: Wordnet) -> QuerySet[Decision]:
    return Decision.objects.filter(release=wordnet.release_id)


def current_decisions() -> QuerySet[Decision]:
    """Of every wordnet."""
    return Decision.objects.filter(release=F("wordnet__release"))


@prepared
def decisions_on(release: int | None, keys: Iterable[str]) -> QuerySet[Decision]:
    return Decision.objects.filter(release=release, key__among=keys)


@prepared
def decisions_behind(release: int | None, verdict_keys: Iterable[str]) -> QuerySet[Decision]:
    return Decision.objects.filter(release=release, verdict_key__among=verdict_keys)


@prepared
def _rows_with(verdict_keys: Iterable[str]) -> QuerySet[Verdict]:
    return Verdict.objects.filter(key__among=verdict_keys).order_by("pk")


def verdicts_on(decisions: Iterable[Decision]) -> defaultdict[str, list[Verdict]]:
    """All their verdicts and retractions, placed and oldest first, by the decision's key."""
    behind = {decision.verdict_key: decision for decision in decisions}
    rows = _rows_with(behind) if behind else []
    undone = {row.retracts_id for row in rows}
    replaced = {row.replaces_id for row in rows if row.pk not in undone}
    found = defaultdict(list)
    for row in rows:
        row.decision, row.state = behind[row.key], _state(row.pk in replaced, row.pk in undone)
        found[row.decision.key].append(row)
    return found


def placed(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Give each its `state`, and its `decision`, which has the ids of the current release."""
    verdicts = list(verdicts)
    if not verdicts:
        return []
    keys, wordnets = {verdict.key for verdict in verdicts}, all_wordnets()
    releases = {wordnets[verdict.wordnet_id].release_id for verdict in verdicts}
    behind = {d.verdict_key: d for release in releases for d in decisions_behind(release, keys)}
    states = {pk: _state(*facts) for pk, *facts in _facts(keys)}
    for verdict in verdicts:
        verdict.decision, verdict.state = behind[verdict.key], states[verdict.pk]
    return verdicts


@prepared
def _facts(verdict_keys: Iterable[str]) -> QuerySet[Verdict, tuple[int, bool, bool]]:
    verdicts = Verdict.objects.filter(key__among=verdict_keys)
    return verdicts.values_list("pk", is_replaced(), is_retracted())


def _state(was_replaced: bool, was_undone: bool) -> VerdictState:
    if was_replaced:
        return VerdictState.REPLACED
    return VerdictState.UNDONE if was_undone else VerdictState.STANDING

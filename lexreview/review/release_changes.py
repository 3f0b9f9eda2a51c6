"""What differs between two releases, and what that did to decisions and the queue."""

from collections.abc import Mapping
from contextlib import suppress

from django.utils.translation import gettext_lazy as _

from lexreview.formats.records import Lexicon
from lexreview.review.batches import Overtaken, publish_batch, stage_batch
from lexreview.review.choices import Cause, Origin, Outcome
from lexreview.review.ends import describe_end, is_same_concept
from lexreview.review.models import Batch, Decision, Verdict
from lexreview.wordnets.graphs import file_relations
from lexreview.wordnets.models import Release, Synset, Wordnet
from lexreview.wordnets.planning import synset_keys
from ntnmodel.records import Proposal

IN_FILE, RESTORED = "in_file", "restored"
CHANGES = {
    Cause.GONE.value: _("Held: a synset is gone"),
    Cause.OTHER_CONCEPT.value: _("Held: an id now names another concept"),
    Cause.CYCLE.value: _("Held: it would now close a cycle"),
    Cause.PART_OF_SPEECH.value: _("Held: the parent is now of another part of speech"),
    IN_FILE: _("Accepted, and now in the file"),
    RESTORED: _("No longer held"),
}

Standing = tuple[str, str]
"""A decision's outcome, and the cause if it is held."""


def compare(previous: Release, lexicon: Lexicon) -> dict[str, int]:
    old_ids, new_ids = set(synset_keys(previous)), {synset.id for synset in lexicon.synsets}
    old, new = set(file_relations(previous.pk)), set(lexicon.relations)
    return {
        "synsets_added": len(new_ids - old_ids),
        "synsets_removed": len(old_ids - new_ids),
        "relations_added": len(new - old),
        "relations_removed": len(old - new),
    }


def outcomes(wordnet: Wordnet) -> dict[str, Standing]:
    rows = Decision.objects.filter(wordnet=wordnet).values_list("key", "outcome", "cause")
    return {key: (outcome, cause) for key, outcome, cause in rows}


def note_decisions(
    wordnet: Wordnet, before: Mapping[str, Standing], previous: Release | None, release: Release
) -> None:
    """Add to the report of `release`, which may be the reference's, what became of decisions."""
    if not before:
        return
    newly_stated = set()
    if previous and release.wordnet_id == wordnet.pk:
        newly_stated = set(file_relations(release.pk)).difference(file_relations(previous.pk))
    changed = [
        (decision, kind)
        for decision in Decision.objects.filter(wordnet=wordnet).order_by("pk")
        if (kind := _change(before[decision.key], decision, decision.edge in newly_stated))
    ]
    verdicts = Verdict.objects.filter(key__among=[decision.key for decision, _kind in changed])
    seen = dict(verdicts.order_by("pk").values_list("key", "ends"))
    release.report.setdefault("decisions", []).extend(
        {
            "kind": kind,
            "wordnet": wordnet.key,
            "language": wordnet.language,
            "edge": decision.edge,
            "lemmas": [end["lemmas"] for end in seen[decision.key]],
            "was": before[decision.key][0],
        }
        for decision, kind in changed
    )


def _change(before: Standing, decision: Decision, is_newly_stated: bool) -> str:
    if decision.outcome == Outcome.HELD:
        return "" if before == (Outcome.HELD, decision.cause) else decision.cause
    if decision.outcome == Outcome.ACCEPTED and is_newly_stated:
        return IN_FILE
    return RESTORED if before[0] == Outcome.HELD else ""


def carry_candidates_over(release: Release) -> None:
    """Keep the queue going until the next run, with the candidates whose ends mean the same."""
    batches = Batch.objects.exclude(published_at=None)
    if batches.filter(release=release).exclude(run_number=None).exists():
        return
    earlier = release.wordnet.releases.filter(published_at__lt=release.published_at)
    previous = earlier.defer("report").order_by("published_at").last()
    if not (batch := batches.filter(release=previous).order_by("published_at", "pk").last()):
        return
    candidates = list(batch.candidates.exclude(origin=Origin.PERSON).order_by("rank", "pk"))
    ends = {end for candidate in candidates for end in (candidate.source, candidate.target)}
    old, new = (
        {synset.key: synset for synset in Synset.objects.filter(release=r, key__among=ends)}
        for r in (previous, release)
    )
    same = {
        key
        for key in old.keys() & new.keys()
        if old[key].pos == new[key].pos and is_same_concept(describe_end(old[key]), new[key])
    }
    wordnet = Wordnet.objects.get(pk=release.wordnet_id)
    proposals = [
        Proposal(wordnet.key, c.edge, c.origin, c.confidence, c.evidence)  # type: ignore[arg-type]
        for c in candidates
        if c.source in same and c.target in same
    ]
    floor = batch.floor if batch.is_scored else None
    if wordnet.release_id == release.pk:
        with suppress(Overtaken):
            staged = stage_batch(wordnet, proposals, run_number=batch.run_number, floor=floor)
            publish_batch(None, staged)

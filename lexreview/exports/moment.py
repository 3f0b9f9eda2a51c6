"""What there is to export, read at one moment."""

from collections import defaultdict
from dataclasses import dataclass

from lexreview.formats.records import Addition
from lexreview.review.choices import Answer, Outcome
from lexreview.review.ends import is_same_concept
from lexreview.review.locking import locked
from lexreview.review.models import Decision, Verdict
from lexreview.wordnets.graphs import inherited_release, load_base_graph
from lexreview.wordnets.models import Release, Wordnet
from lexreview.wordnets.synsets import fetch_synsets


@dataclass(frozen=True)
class Moment:
    """A release's rows never change, so they can be read after the lock is given back."""

    release: Release
    reference: Release | None
    """The release from which relations are inherited."""
    accepted: list[Addition]

    def inherited(self) -> list[Addition]:
        if self.reference is None:
            return []
        source = f"{self.reference.wordnet.key}:{self.reference.version}"
        edges = load_base_graph(self.release.pk, self.reference.pk, False).inherited
        return [Addition(edge, source=source, note="inherited") for edge in sorted(edges)]


def take_moment(wordnet: Wordnet, with_names: bool) -> Moment:
    with locked(wordnet) as current:
        releases = Release.objects.select_related("wordnet")
        release = releases.get(pk=current.current_release_id)
        reference = releases.filter(pk=inherited_release(current) or 0).first()
        accepted = Decision.objects.filter(wordnet=current, outcome=Outcome.ACCEPTED)
        decisions = list(accepted.defer("evidence").order_by("pk"))
        standing = Verdict.objects.standing().filter(
            key__in=accepted.values("key"), answer=Answer.ACCEPT
        )
        verdicts = list(standing.select_related("user").order_by("pk"))

    synsets = fetch_synsets(current, (end for d in decisions for end in (d.source, d.target)))
    counted = defaultdict(list)
    for verdict in verdicts:
        ends = synsets[verdict.source], synsets[verdict.target]
        if all(map(is_same_concept, verdict.ends, ends)):
            counted[verdict.key].append(verdict)
    return Moment(release, reference, [_addition(d, counted[d.key], with_names) for d in decisions])


def _addition(decision: Decision, verdicts: list[Verdict], with_names: bool) -> Addition:
    names = {verdict.user.get_full_name() or verdict.user.username: None for verdict in verdicts}
    run = next((v.run_number for v in verdicts if v.run_number), decision.run_number)
    return Addition(
        decision.edge,
        contributor=", ".join(names) if with_names else "",
        date=f"{verdicts[-1].created_at:%Y-%m-%dT%H:%M:%SZ}",
        source=f"LexReview run {run}" if run else "LexReview",
        note=f"origin: {decision.origin}",
    )

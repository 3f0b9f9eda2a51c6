"""What there is to export, read at one moment."""

from dataclasses import dataclass

from lexreview.accounts.models import User
from lexreview.formats.records import Addition
from lexreview.review.decisions.accepted import Accepted, accepted_now
from lexreview.wordnets.graphs import inherited_release, load_base_graph
from lexreview.wordnets.models import Release, Wordnet


@dataclass(frozen=True)
class Contents:
    """A release's rows never change, so they can be read after the lock is given back."""

    release: Release
    reference: Release | None
    """The release from which relations are inherited."""
    accepted: list[Addition]
    left_out: list[tuple[Addition, str]]
    """Accepted too, with the cause: `redundant`."""

    def inherited(self) -> list[Addition]:
        if self.reference is None:
            return []
        source = f"{self.reference.lexicon_id}:{self.reference.version}"
        edges = load_base_graph(self.release.pk, self.reference.pk, False).inherited
        return [Addition(edge, source=source, note="inherited") for edge in sorted(edges)]


def contents_now(wordnet: Wordnet, with_names: bool) -> Contents:
    current, accepted = accepted_now(wordnet)
    releases = Release.objects.select_related("wordnet")
    release = releases.get(pk=current.current_release_id)
    reference = releases.filter(pk=inherited_release(current) or 0).first()
    names = {user.pk: user.get_full_name() or user.username for user in User.objects.all()}
    wanted, left_out = [], []
    for each in accepted:
        edits = each.change.file_edits(**_provenance(each, names if with_names else {}))
        if each.is_outgrown:
            left_out += [(edit, "redundant") for edit in edits]
        else:
            wanted += edits
    return Contents(release, reference, wanted, left_out)


def _provenance(accepted: Accepted, names: dict[int, str]) -> dict[str, str]:
    people = dict.fromkeys(names[user] for user in accepted.users if user in names)
    return {
        "contributor": ", ".join(people),
        "date": f"{accepted.at:%Y-%m-%dT%H:%M:%SZ}",
        "source": f"LexReview run {accepted.run}" if accepted.run else "LexReview",
        "note": f"origin: {accepted.origin}",
    }

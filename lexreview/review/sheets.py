"""Candidates and verdicts as rows of a spreadsheet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lexreview.accounts.models import User
from lexreview.formats.sheets import Cell, write_sheet
from lexreview.review.choices import Answer, Reason
from lexreview.review.filters import EVERYTHING, Filters, open_candidates
from lexreview.review.models import Proposed, Verdict
from lexreview.review.visibility import visible_verdicts
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Synset, Wordnet
from lexreview.wordnets.synsets import synsets_of

CHOICES = {
    "verdict": [answer for answer in Answer.values if answer != Answer.RETRACT],
    "reason": Reason.values,
}
LEMMA_SEPARATOR = ", "

_IDENTITY = ("wordnet", "source", "relation", "target", "confidence", "origin")
_READABLE = tuple(
    f"{end}_{what}"
    for what in ("lemmas", "english", "gloss", "ili")
    for end in ("source", "target")
)
_ANSWER = ("reason", "note", "verdict")
_CONFIDENCE = _IDENTITY.index("confidence")


@dataclass(frozen=True)
class Sheet:
    header: Sequence[str]
    rows: list[list[Cell]]

    def as_bytes(self, kind: str) -> bytes:
        """`kind` is `csv` or `xlsx`."""
        return write_sheet(kind, self.header, self.rows, CHOICES)


def release_tag(wordnet: Wordnet) -> str:
    """Tells a sheet made before a re-import. The letter keeps Excel from seeing a number."""
    return f"r{wordnet.release.checksum[:8]}" if wordnet.release else ""


def candidate_sheet(
    user: User | None,
    wordnets: Iterable[Wordnet],
    filters: Filters = EVERYTHING,
    limit: int | None = None,
) -> Sheet:
    """Open candidates, best first, without those on which `user` has given a verdict."""
    rows: list[list[Cell]] = []
    for wordnet in wordnets:
        candidates = open_candidates(wordnet, filters).defer("evidence")
        if user:
            require_role(user, wordnet)
            own = Verdict.objects.standing().filter(user=user)
            candidates = candidates.exclude(key__in=own.values("key"))
        rows += [[*row, "", "", ""] for row in _describe(wordnet, list(candidates[:limit]))]
    rows.sort(key=lambda row: -float(row[_CONFIDENCE] or 0))
    return Sheet((*_IDENTITY, *_READABLE, "release", *_ANSWER), rows[:limit])


def verdict_sheet(user: User | None, wordnets: Iterable[Wordnet]) -> Sheet:
    """The standing verdicts that `user` may see, oldest first."""
    rows: list[list[Cell]] = []
    for wordnet in wordnets:
        visible = Verdict.objects.filter(wordnet=wordnet)
        if user:
            require_role(user, wordnet)
            visible = visible_verdicts(user, wordnet)
        verdicts = list(visible.standing().select_related("user").order_by("pk"))
        for verdict, row in zip(verdicts, _describe(wordnet, verdicts), strict=True):
            given = verdict.user.username, f"{verdict.created_at:%Y-%m-%dT%H:%M:%SZ}"
            rows.append(
                [*_as_seen(row, verdict), *given, verdict.reason, verdict.note, verdict.answer]
            )
    return Sheet((*_IDENTITY, *_READABLE, "release", "given_by", "given_at", *_ANSWER), rows)


def _as_seen(row: list[Cell], verdict: Verdict) -> list[Cell]:
    """With the lemmas and ILIs that the person saw, which a later release may have changed."""
    cells = dict(zip((*_IDENTITY, *_READABLE, "release"), row, strict=True))
    for name, end in zip(("source", "target"), verdict.ends, strict=True):
        seen = {f"{name}_lemmas": LEMMA_SEPARATOR.join(end["lemmas"]), f"{name}_ili": end["ili"]}
        if any(cells[column] != value for column, value in seen.items()):
            cells |= seen | {f"{name}_english": "", f"{name}_gloss": "", "release": "earlier"}
    return list(cells.values())


def _describe(wordnet: Wordnet, proposals: Sequence[Proposed]) -> list[list[Cell]]:
    words = _words(wordnet, {end for each in proposals for end in (each.source, each.target)})
    tag, gone = release_tag(wordnet), ("", "", "", "")
    rows: list[list[Cell]] = []
    for each in proposals:
        ends = zip(words.get(each.source, gone), words.get(each.target, gone), strict=True)
        confidence = None if each.confidence is None else round(each.confidence, 6)
        readable = (cell for pair in ends for cell in pair)
        rows.append([wordnet.key, *each.edge, confidence, each.origin, *readable, tag])
    return rows


def _words(wordnet: Wordnet, keys: set[str]) -> dict[str, tuple[str, str, str, str]]:
    """Each synset's lemmas, the reference's lemmas, a gloss and the ILI."""
    wanted = ("key", "ili", "concept", "lemmas", "definitions")
    synsets = list(synsets_of(wordnet).filter(key__among=keys).only(*wanted))
    twins: dict[str, Synset] = {}
    if wordnet.reference:
        concepts = {synset.concept for synset in synsets} - {""}
        found = synsets_of(wordnet.reference).filter(concept__among=concepts).only(*wanted)
        twins = {twin.concept: twin for twin in found}
    words = {}
    for synset in synsets:
        twin = twins.get(synset.concept) or Synset()
        borrowed = [f"[{wordnet.reference}] {gloss}" for gloss in twin.definitions]
        gloss = next(iter(synset.definitions + borrowed), "")
        lemmas = LEMMA_SEPARATOR.join(synset.lemmas), LEMMA_SEPARATOR.join(twin.lemmas)
        words[synset.key] = (*lemmas, gloss, synset.ili)
    return words

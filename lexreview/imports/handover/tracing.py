"""Where the synsets of a decision, mark or flag are in the next release."""

from collections.abc import Sequence
from typing import NamedTuple

from lexreview.wordnets.identity.succession import Description, Succession, describe, find_again
from lexreview.wordnets.models import Release, Synset
from ntnmodel.records import Evidence

Lost = Sequence[Description | None] | None
"""For each end, how it looked when it could last be followed; None where it still can."""


class Place(NamedTuple):
    ids: Sequence[str]
    lost: Lost


class Tracer:
    def __init__(self, old: int, new: Release, succession: Succession) -> None:
        self._old, self._new, self.succession = old, new, succession
        self._found: dict[str, str | None] = {}

    def trace(self, places: Sequence[Place]) -> list[Place]:
        """An end that cannot be followed keeps its id, and is described as it was."""
        self.look_for([end for place in places for end in place.lost or () if end])
        ended = {key for place in places for key in place.ids if not self.succession.now(key)}
        synsets = Synset.objects.filter(release=self._old, key__among=ended) if ended else ()
        last_seen = {each.key: describe(each) | {"release": self._old} for each in synsets}
        traced = []
        for ids, lost in places:
            ends = zip(ids, lost or [None] * len(ids), strict=True)
            now, still_lost = zip(*(self._end(*end, last_seen) for end in ends), strict=True)
            traced.append(Place(now, list(still_lost) if any(still_lost) else None))
        return traced

    def follow_evidence(self, evidence: Evidence) -> Evidence:
        if not (similar := evidence.get("neighbours")):
            return evidence
        return evidence | {"neighbours": list(filter(None, map(self.succession.now, similar)))}

    def look_for(self, lost: Sequence[Description]) -> None:
        """Each call that brings new ones reads the whole release."""
        new = {repr(each): each for each in lost if repr(each) not in self._found}
        keys = find_again([*new.values()], self._new)
        for (name, each), key in zip(new.items(), keys, strict=True):
            self._found[name] = each["id"] if each.get("release") == self._new.pk else key

    def _end(
        self, key: str, lost: Description | None, last_seen: dict[str, Description]
    ) -> tuple[str, Description | None]:
        now = self._found[repr(lost)] if lost else self.succession.now(key)
        return (now, None) if now else (key, lost or last_seen[key])

"""Which synset of a new release continues which of the old. In doubt, none does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from lexreview.formats.memory import collector_paused
from lexreview.wordnets.graphs import file_relations
from lexreview.wordnets.identity.likeness import Sketch, ilis_differ, is_edit, share_gloss
from lexreview.wordnets.identity.matching import Matching, Side
from lexreview.wordnets.models import Release, Synset

Description = dict[str, Any]


@dataclass(frozen=True)
class Succession:
    moved: dict[str, str] = field(default_factory=dict)
    """The new id of each synset that continues under another."""
    gone: set[str] = field(default_factory=set)
    """Old ids that nothing is known to continue, and that the new release does not use."""
    doubtful: set[str] = field(default_factory=set)
    """The same, but the new release uses the id, perhaps for another concept."""
    added: set[str] = field(default_factory=set)
    """New ids that continue nothing, the doubtful among them."""
    reworded: set[str] = field(default_factory=set)
    """Old ids that continue with other lemmas."""

    def now(self, key: str) -> str | None:
        """The new id of a synset of the old release."""
        return None if key in self.gone or key in self.doubtful else self.moved.get(key, key)


@collector_paused()
def succession(old: Release, new: Release) -> Succession:
    """From the rows of both. `new` need not be published."""
    return between(*(Side(_sketches(r), partial(file_relations, r.pk)) for r in (old, new)))


def between(old: Side, new: Side) -> Succession:
    pairs = Matching(old, new).run()
    ended = old.all.keys() - {a.id for a, _ in pairs}
    return Succession(
        moved={a.id: b.id for a, b in pairs if a.id != b.id},
        gone=ended - new.all.keys(),
        doubtful=ended & new.all.keys(),
        added=new.all.keys() - {b.id for _, b in pairs},
        reworded={a.id for a, b in pairs if a.lemmas != b.lemmas},
    )


def describe(synset: Synset) -> Description:
    """As JSON, for `find_again`."""
    return {
        "id": synset.key,
        "pos": synset.pos,
        "ili": synset.ili,
        "lemmas": synset.lemmas,
        "gloss": _gloss(synset.definitions),
    }


@collector_paused()
def find_again(descriptions: Sequence[Description], release: Release) -> list[str | None]:
    """The id in `release` of each synset described, whose own release is no longer at hand.

    Stricter than `succession`, as nothing shows whether the synset had a twin or ids have moved.
    A description needs only `ili` and `lemmas`.
    """
    if not descriptions:
        return []
    wanted = [
        Sketch.of(d.get("id", ""), d.get("pos", ""), d["ili"], d["lemmas"], d.get("gloss", ""))
        for d in descriptions
    ]
    by_ili, by_words = defaultdict(list), defaultdict(list)
    for sketch in _sketches(release):
        by_ili[sketch.ili].append(sketch)
        by_words[sketch.words].append(sketch)
    found = (_find(s, by_ili[s.ili] if s.ili else [], by_words[s.words]) for s in wanted)
    return [sketch.id if sketch else None for sketch in found]


def _find(seen: Sketch, same_ili: list[Sketch], same_words: list[Sketch]) -> Sketch | None:
    if len(same_ili) == 1:
        [now] = same_ili
        as_seen = Sketch(seen.id, now.pos, seen.ili, seen.lemmas, seen.gloss)
        return now if is_edit(as_seen, now) or (seen.id == now.id and not same_words) else None
    alike = [s for s in same_words if seen.pos in ("", s.pos) and not ilis_differ(seen, s)]
    if glossed := [s for s in alike if share_gloss(seen, s)]:
        return glossed[0] if len(glossed) == 1 else None
    if len(alike) != 1 or not seen.lemmas or (seen.gloss and alike[0].gloss):
        return None
    # Under another id, it may be the twin of a synset that is gone.
    return alike[0] if seen.id in ("", alike[0].id) else None


def _sketches(release: Release) -> Iterator[Sketch]:
    rows = Synset.objects.filter(release=release)
    columns = rows.values_list("key", "pos", "ili", "lemmas", "definitions")
    for key, pos, ili, lemmas, definitions in columns:
        yield Sketch.of(key, pos, ili, lemmas, _gloss(definitions))


def _gloss(definitions: list[str]) -> str:
    return definitions[0] if definitions else ""

"""Pairing the synsets of two releases, from the strongest evidence to the weakest.

Every step treats both releases alike, so going back gives the same pairs.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property

from lexreview.wordnets.identity.likeness import Sketch, ilis_differ, is_edit, share_gloss
from ntnmodel.relations.types import SYMMETRIC, Edge

Pair = tuple[Sketch, Sketch]
Clues = Callable[[Sketch], Iterable[Hashable]]

# Each round reaches one relation further into a group of synsets that are all alike.
_MOST_ROUNDS = 10
# Of the ids that both releases use, the share that may pass to other synsets unsuspected.
_STRAY_IDS = 0.001


class Side:
    """One release. Its relations are read only if they are needed."""

    def __init__(self, sketches: Iterable[Sketch], edges: Callable[[], Iterable[Edge]]) -> None:
        self.all = {sketch.id: sketch for sketch in sketches}
        self.open = dict(self.all)
        self._edges = edges

    @cached_property
    def links(self) -> dict[Sketch, list[tuple[str, Sketch]]]:
        links = defaultdict(list)
        for source, kind, target in self._edges():
            links[self.all[source]].append((kind, self.all[target]))
            back = kind if kind in SYMMETRIC else f"{kind} of"
            links[self.all[target]].append((back, self.all[source]))
        return links

    @cached_property
    def sense_counts(self) -> Counter[tuple[str, str]]:
        return Counter((s.pos, lemma) for s in self.all.values() for lemma in s.lemmas)

    def sole_holders(self, clues: Clues) -> dict[Hashable, Sketch | None]:
        """The open synset that has each clue, or None where several have it."""
        holders: dict[Hashable, Sketch | None] = {}
        for sketch in self.open.values():
            for clue in clues(sketch):
                holders[clue] = None if clue in holders else sketch
        return holders


def _words(sketch: Sketch) -> list[tuple[str, str]]:
    return [(sketch.pos, word) for word in sketch.words]


class Matching:
    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new
        self.forward: dict[Sketch, Sketch] = {}
        self.back: dict[Sketch, Sketch] = {}
        self.by_ili: set[Sketch] = set()

    def run(self) -> list[Pair]:
        self._pair_by_ili()
        self._pair_by_gloss()
        self._pair_by_lemmas()
        keeps_ids = self._share_of_ids_reused() < 0.5
        for _ in range(_MOST_ROUNDS):
            paired = len(self.forward)
            self._pair(self._agreed(self._placed_wording), self._is_edit)
            if not keeps_ids:  # The last of several twins is then told by the others.
                self._pair_by_lemmas()
            if len(self.forward) == paired:
                break
        self._withdraw_unproven(keeps_ids)
        self._pair(self._agreed(_words), self._is_clear_edit)
        if keeps_ids:
            self._withdraw(self._may_have_stayed)
            self._pair_by_id()
        self._withdraw_splits_and_merges()
        return list(self.forward.items())

    # Pairing

    def _pair_by_ili(self) -> None:
        pairs = self._agreed(lambda s: [s.ili] if s.ili else [])
        self._pair(pairs, lambda a, b: (a.lemmas, a.gloss) == (b.lemmas, b.gloss))
        was, now = ({s.wording for s in side.open.values()} for side in (self.old, self.new))
        changed = [(a, b) for a, b in pairs if a not in self.forward]
        self._pair(changed)
        self.by_ili = set(self.forward)
        for a, b in changed:
            # The ILI went one way and the words another.
            is_elsewhere = a.wording != b.wording and (a.wording in now or b.wording in was)
            if is_elsewhere and not is_edit(a, b):
                self._unpair(a)

    def _pair_by_gloss(self) -> None:
        self._pair(self._agreed(lambda s: [(s.pos, s.ili, s.lemmas, s.gloss)] if s.gloss else []))
        self._pair(self._agreed(lambda s: [s.wording] if s.gloss else []))
        was, now = ({(s.pos, s.words) for s in side.open.values()} for side in (self.old, self.new))

        def is_reworded(a: Sketch, b: Sketch) -> bool:
            if (a.pos, a.words) in now and (b.pos, b.words) in was:
                return False  # It may be the gloss that moved.
            return a.id == b.id or is_edit(a, b)

        self._pair(self._agreed(lambda s: [(s.pos, s.gloss)] if s.gloss else []), is_reworded)

    def _pair_by_lemmas(self) -> None:
        self._pair(self._agreed(lambda s: [(s.pos, s.ili, s.lemmas)] if s.ili else []), is_edit)
        self._pair(self._agreed(lambda s: [(s.pos, s.lemmas)] if s.lemmas else []), is_edit)
        self._pair(self._agreed(lambda s: [(s.pos, s.words)] if s.lemmas else []), is_edit)

    def _pair_by_id(self) -> None:
        """An id decides between alike synsets only if there is no sign that ids have moved."""
        is_steady = self._share_of_ids_reused() <= _STRAY_IDS
        votes = self._votes(self._placed_wording) + self._votes(_words)
        most: Counter[Sketch] = Counter()
        for pair, count in votes.items():
            for sketch in pair:
                most[sketch] = max(most[sketch], count)
        was, now = self.old.sole_holders(_words), self.new.sole_holders(_words)
        left = {s.wording for s in self.old.open.values() if s.id not in self.new.all}
        came = {s.wording for s in self.new.open.values() if s.id not in self.old.all}
        shifted = left & came

        def stays(a: Sketch, b: Sketch) -> bool:
            if not self._is_edit(a, b) or votes[a, b] < max(most[a], most[b]):
                return False
            if is_steady and shifted.isdisjoint((a.wording, b.wording)):
                return True
            words = _words(a) + _words(b)
            return bool(words) and all(was.get(w, a) is a and now.get(w, b) is b for w in words)

        both = [key for key in self.old.open if key in self.new.open]
        self._pair([(self.old.all[key], self.new.all[key]) for key in both], stays)

    def _votes(self, clues: Clues) -> Counter[Pair]:
        """A clue that one open synset has on each side is a vote for those two."""
        was, now = self.old.sole_holders(clues), self.new.sole_holders(clues)
        return Counter((a, b) for clue, a in was.items() if a and (b := now.get(clue)))

    def _agreed(self, clues: Clues) -> list[Pair]:
        """The pairs whose votes all go to each other."""
        votes = self._votes(clues)
        partners = Counter(sketch for pair in votes for sketch in pair)
        return [(a, b) for a, b in votes if partners[a] == partners[b] == 1]

    def _pair(
        self, pairs: list[Pair], accepts: Callable[[Sketch, Sketch], bool] = lambda a, b: True
    ) -> None:
        for a, b in [(a, b) for a, b in pairs if not ilis_differ(a, b) and accepts(a, b)]:
            self.forward[a], self.back[b] = b, a
            del self.old.open[a.id], self.new.open[b.id]

    # Evidence

    def _neighbours(self, sketch: Sketch) -> set[tuple[str, Sketch]]:
        """Those that are paired, each as it is in the new release."""
        if self.old.all.get(sketch.id) is sketch:
            links = self.old.links.get(sketch, ())
            return {(kind, self.forward[to]) for kind, to in links if to in self.forward}
        return {(kind, to) for kind, to in self.new.links.get(sketch, ()) if to in self.back}

    def _in_common(self, a: Sketch, b: Sketch) -> int:
        return len(self._neighbours(a) & self._neighbours(b))

    def _placed_wording(self, sketch: Sketch) -> list[Hashable]:
        return [(sketch.pos, sketch.words, link) for link in self._neighbours(sketch)]

    def _is_edit(self, a: Sketch, b: Sketch) -> bool:
        return is_edit(a, b) or (is_edit(a, b, is_backed=True) and self._in_common(a, b) > 0)

    def _is_clear_edit(self, a: Sketch, b: Sketch) -> bool:
        """Without the id's help: one lemma in common is no proof."""
        return self._is_edit(a, b) and (len(a.words & b.words) > 1 or self._in_common(a, b) > 0)

    def _share_of_ids_reused(self) -> float:
        reused = [
            a.id != b.id
            for a, b in self.forward.items()
            if a.id in self.new.all or b.id in self.old.all
        ]
        return sum(reused) / max(len(reused), 1)

    # Second thoughts. A synset whose pair is withdrawn stays in doubt.

    def _unpair(self, a: Sketch) -> None:
        del self.back[self.forward.pop(a)]

    def _withdraw(self, is_unsafe: Callable[[Sketch, Sketch], bool]) -> None:
        for a in [a for a, b in self.forward.items() if is_unsafe(a, b)]:
            self._unpair(a)

    def _changed_words(self) -> Iterator[set[tuple[str, str]]]:
        """For each release, the words of unpaired synsets that the other has nothing like."""
        was = [s for s in self.old.all.values() if s not in self.forward]
        now = [s for s in self.new.all.values() if s not in self.back]
        for these, those in ((was, now), (now, was)):
            alike = {s.wording for s in those}
            yield {word for s in these if s.wording not in alike for word in _words(s)}

    def _withdraw_unproven(self, keeps_ids: bool) -> None:
        """Pairs that rest on their lemmas alone, where those may belong to another sense."""
        unsettled = set.intersection(*self._changed_words())

        def is_unproven(a: Sketch, b: Sketch) -> bool:
            if a in self.by_ili or share_gloss(a, b) or (keeps_ids and a.id == b.id):
                return False
            is_contested = bool(unsettled) and unsettled.issuperset(_words(a))
            if (len(a.words) > 1 and not is_contested) or self._in_common(a, b):
                return False
            if is_contested or (self._neighbours(a) and self._neighbours(b)):
                return True
            senses = [self.old.sense_counts[a.pos, lemma] for lemma in a.lemmas]
            senses += [self.new.sense_counts[b.pos, lemma] for lemma in b.lemmas]
            return keeps_ids and max(senses, default=0) > 1

        self._withdraw(is_unproven)

    def _may_have_stayed(self, a: Sketch, b: Sketch) -> bool:
        """Whether a synset that seems to have moved may rather have been edited in place."""
        if a.id == b.id:
            return False
        for moved, rival, partners in (
            (a, self.new.all.get(a.id), self.back),
            (b, self.old.all.get(b.id), self.forward),
        ):
            if rival is None or not self._is_edit(moved, rival):
                continue
            if rival not in partners or partners[rival].wording != rival.wording:
                return True
            if self._in_common(moved, rival) > self._in_common(a, b):
                return True
        return False

    def _withdraw_splits_and_merges(self) -> None:
        """What keeps its ILI keeps its concept, whichever words come or go."""
        was, now = self._changed_words()

        def is_part(a: Sketch, b: Sketch) -> bool:
            if a.lemmas == b.lemmas or a in self.by_ili:
                return False
            is_split = any((a.pos, word) in now for word in a.words - b.words)
            return is_split or any((b.pos, word) in was for word in b.words - a.words)

        self._withdraw(is_part)

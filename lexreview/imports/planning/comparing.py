"""How a lexicon differs from the release that it would replace."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lexreview.db.bulk import insert_rows
from lexreview.formats.records import Lexicon
from lexreview.wordnets.graphs import file_relations
from lexreview.wordnets.identity.succession import Succession
from lexreview.wordnets.models import Difference, Release, Synset
from lexreview.wordnets.words.folding import fold
from ntnmodel.relations.types import Edge, canonical

Kind = Difference.Kind
Words = dict[str, list[str]]
"""Each synset's lemmas, by its id."""


@dataclass(frozen=True)
class Comparison:
    succession: Succession
    differences: dict[str, list[tuple[str, str]]]
    """Of each kind, what was there before and what is there after, in words."""
    removed_relations: list[Edge]
    lemma_count: int
    """In the old release; a word counts once for each of its synsets."""
    lemmas_removed: int
    lemmas_added: int
    lemmas_lost: int
    """Those removed, less those that only changed case or marks."""

    @property
    def counts(self) -> dict[str, int]:
        lemmas = {"lemmas_added": self.lemmas_added, "lemmas_removed": self.lemmas_removed}
        return {kind: len(found) for kind, found in self.differences.items()} | lemmas


def compare(previous: Release, lexicon: Lexicon, succession: Succession) -> Comparison:
    old = dict(Synset.objects.filter(release=previous).values_list("key", "lemmas"))
    new = {synset.id: synset.lemmas for synset in lexicon.synsets}
    removed, added = _relation_changes(file_relations(previous.pk), lexicon.relations, succession)
    # An id in doubt is compared with what it names now.
    heirs = {key: succession.now(key) or key for key in old if key not in succession.gone}
    pairs = [(old[key], new[heir]) for key, heir in heirs.items() if old[key] != new[heir]]
    pairs += [(old[key], []) for key in succession.gone]
    pairs += [([], new[key]) for key in new.keys() - heirs.values()]

    def beside(keys: Iterable[str]) -> list[tuple[str, str]]:
        return [(_synset(key, old), _synset(heirs[key], new)) for key in sorted(keys)]

    return Comparison(
        succession,
        {
            Kind.SYNSETS_REMOVED: [(_synset(key, old), "") for key in sorted(succession.gone)],
            Kind.SYNSETS_DOUBTFUL: beside(succession.doubtful),
            Kind.SYNSETS_ADDED: [("", _synset(key, new)) for key in sorted(succession.added)],
            Kind.SYNSETS_RENUMBERED: beside(succession.moved),
            Kind.SYNSETS_REWORDED: beside(succession.reworded),
            Kind.RELATIONS_REMOVED: [(_relation(edge, old), "") for edge in removed],
            Kind.RELATIONS_ADDED: [("", _relation(edge, new)) for edge in added],
        },
        removed,
        lemma_count=sum(len(set(lemmas)) for lemmas in old.values()),
        lemmas_removed=sum(len(set(was) - set(now)) for was, now in pairs),
        lemmas_added=sum(len(set(now) - set(was)) for was, now in pairs),
        lemmas_lost=sum(_lost(was, now) for was, now in pairs),
    )


def write_differences(release: Release, comparison: Comparison) -> None:
    rows = (
        (release.pk, str(kind), *pair)
        for kind, pairs in comparison.differences.items()
        for pair in pairs
    )
    insert_rows(Difference, ("release_id", "kind", "before", "after"), rows)
    release.report["file_changes"] = comparison.counts
    release.save(update_fields=["report"])


def _relation_changes(
    old: Sequence[Edge], new: Sequence[Edge], succession: Succession
) -> tuple[list[Edge], list[Edge]]:
    """Those removed and those added. One that only follows its synsets' new ids is neither."""
    stated, kept, removed = set(new), set(), []
    for edge in old:
        source, target = succession.now(edge[0]), succession.now(edge[2])
        if source and target and (followed := canonical(source, edge[1], target)) in stated:
            kept.add(followed)
        else:
            removed.append(edge)
    return removed, [edge for edge in new if edge not in kept]


def _lost(was: list[str], now: list[str]) -> int:
    kept = set(map(fold, now))
    return sum(fold(lemma) not in kept for lemma in set(was))


def _synset(key: str, words: Words) -> str:
    return f"{key} {{{', '.join(words[key])}}}"


def _relation(edge: Edge, words: Words) -> str:
    source, target = (f"{key} {{{''.join(words[key][:1])}}}" for key in edge[::2])
    return f"{source} {edge[1]} {target}"

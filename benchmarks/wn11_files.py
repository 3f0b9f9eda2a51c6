"""WN11 (Socher et al., 2013), and the synset that each of its entities stands for."""

import gzip
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from benchmarks.shared_files import shared_file
from lexreview.formats.reading.nltk_corpora import read_starter
from lexreview.formats.records import Lexicon, SynsetRecord
from ntnmodel.classification import Labelled
from ntnmodel.relations.types import Edge

TYPES = {
    "_type_of": "hypernym",
    "_has_instance": "hyponym",
    "_subordinate_instance_of": "instance_hypernym",
    "_part_of": "holo_part",
    "_has_part": "mero_part",
    "_member_holonym": "holo_member",
    "_member_meronym": "mero_member",
    "_synset_domain_topic": "domain_topic",
    "_domain_region": "has_domain_topic",
    "_domain_topic": "has_domain_region",
    "_similar_to": "similar",
}
"""WN11's names mislead: `_has_instance` is mostly hyponym, and the two domains are swapped."""


@dataclass
class WN11:
    train: list[Edge]
    dev: Labelled
    test: Labelled

    @property
    def entities(self) -> list[str]:
        triples = (*self.train, *self.dev.triples, *self.test.triples)
        return sorted({entity for triple in triples for entity in triple[::2]})


@cache
def read_wn11() -> WN11:
    train, dev, test = (_rows(part) for part in ("train", "dev", "test"))
    return WN11(_triples(train), _labelled(dev), _labelled(test))


def _rows(part: str) -> list[list[str]]:
    with gzip.open(shared_file(f"data/wn11/{part}.txt.gz"), "rt", encoding="utf-8") as file:
        return [line.split() for line in file]


def _triples(rows: list[list[str]]) -> list[Edge]:
    return [(row[0], TYPES[row[1]], row[2]) for row in rows]


def _labelled(rows: list[list[str]]) -> Labelled:
    return Labelled(_triples(rows), [row[3] == "1" for row in rows])


def name_of(entity: str) -> str:
    """`__house_of_god_1` is "house of god"."""
    return _key(entity.rpartition("_")[0])


def _key(lemma: str) -> str:
    return " ".join(re.findall("[a-z0-9]+", lemma.lower()))


@cache
def starter_wordnets() -> dict[str, Lexicon]:
    """By the first two letters of their language."""
    return {each.language[:2]: each for each in read_starter([shared_file("data/nltk_data")])}


@cache
def synsets_of_entities() -> dict[str, SynsetRecord]:
    """An entity's number is its sense's only two times in three, so it just breaks ties.

    First comes the sense with the most neighbours that the entity has in the training triples.
    """
    english, data = starter_wordnets()["en"], read_wn11()
    synsets = {synset.id: synset for synset in english.synsets}
    beside: dict[str, set[str]] = defaultdict(set)
    for source, _, target in english.relations:
        beside[source].update(map(_key, synsets[target].lemmas))
        beside[target].update(map(_key, synsets[source].lemmas))
    trained: dict[str, set[str]] = defaultdict(set)
    for head, _, tail in data.train:
        trained[head].add(name_of(tail))
        trained[tail].add(name_of(head))
    senses, found = _senses(english), {}
    for entity in data.entities:
        number = int(entity.rpartition("_")[2])
        ranked = [
            (len(beside[key] & trained[entity]), place == number, -place, key)
            for place, key in enumerate(senses.get(name_of(entity), ()), 1)
        ]
        if ranked:
            found[entity] = synsets[max(ranked)[-1]]
    return found


def _senses(english: Lexicon) -> dict[str, list[str]]:
    """Each word's synsets in WordNet's order, which only its index files have."""
    ids = {synset.id[-10:].replace("-s", "-a"): synset.id for synset in english.synsets}
    senses: dict[str, list[str]] = defaultdict(list)
    with zipfile.ZipFile(shared_file("data/nltk_data/corpora/wordnet.zip")) as archive:
        for part in ("noun", "verb", "adj", "adv"):
            for line in archive.read(f"wordnet/index.{part}").decode().splitlines():
                if not line.startswith(" "):
                    word, pos, count, *rest = line.split()
                    senses[_key(word)] += [ids[f"{each}-{pos}"] for each in rest[-int(count) :]]
    return senses

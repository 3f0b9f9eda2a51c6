"""Editions of a made-up wordnet, each as WN-LMF."""

from lexreview.formats.records import Lexicon, SynsetRecord
from lexreview.formats.writing.lmf_writer import write_lmf
from lexreview.wordnets.access import find_wordnet

SIZE = 24
ROSE = ("g23", "hypernym", "g1")


def garden(version="1", *, language="da", word="blomst", prefix="g", size=SIZE, **others):
    """All but the last few are kinds of the first."""
    ili = others.get("ili", "i")
    synsets = [
        SynsetRecord(f"{prefix}{n}", "n", f"{ili}{n + 1}", [f"{word}{n}"]) for n in range(size)
    ]
    lexicon = Lexicon(others.get("key", "garden"), "Garden", language, version, "lmf")
    lexicon.synsets = synsets
    children = synsets[1 : others.get("linked", 20)]
    lexicon.relations = [(child.id, "hypernym", synsets[0].id) for child in children]
    return write_lmf(lexicon)


def live(key="garden"):
    return find_wordnet(key).release

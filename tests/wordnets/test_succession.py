import random
from dataclasses import replace

import pytest

from lexreview.formats.records import SynsetRecord
from lexreview.wordnets.identity.likeness import Sketch
from lexreview.wordnets.identity.matching import Side
from lexreview.wordnets.identity.succession import between, describe, find_again, succession
from tests import factories

# Enough that one swap does not make a release a renumbering.
OTHERS = "; ".join(f"{word.lower()} {word}" for word in ("Haus", "Vers", "Tor", "Dach", "Wand"))


def side(text):
    """`id Lemma,Lemma [ili] [=gloss] [^parent] [/pos]; ...`"""
    sketches, edges = [], []
    for entry in f"{text}; {OTHERS}".split("; "):
        key, lemmas, *rest = entry.split()
        said = {part[0]: part[1:] for part in rest}
        ili = f"i{said['i']}" if "i" in said else ""
        gloss = said.get("=", "").replace("_", " ")
        sketches.append(Sketch.of(key, said.get("/", "n"), ili, lemmas.split(","), gloss))
        edges += [(key, "hypernym", part[1:]) for part in rest if part[0] == "^"]
    return Side(sketches, lambda: edges)


def pairs(old, new):
    found = between(old, new)
    return {key: found.now(key) for key in old.all if found.now(key)}


CASTLE, FORT = "Schloss,Festung,Burg", "Festung,Fort"
CASES = {
    "renumbered with ILIs": ("a Bank i1; b Bank i2", "y Bank i2; x Bank i1", "a>x b>y"),
    "renumbered without": (f"a {CASTLE}; b Hund", f"x {CASTLE}; y Hund", "a>x b>y"),
    "renumbered and edited": (f"a {CASTLE}", f"x {CASTLE},Palast", "a>x"),
    "swapped": (f"a {CASTLE}; b {FORT}", f"b {CASTLE}; a {FORT}", "a>b b>a"),
    "swapped and edited": (f"a {CASTLE}; b {FORT}", f"b Schloss,Burg; a {FORT}", "a>b b>a"),
    "twins by gloss": ("a بيت =دار; b بيت =شعر", "b بيت =دار; a بيت =شعر", "a>b b>a"),
    "twins by vowels": ("a عَلَم; b عِلْم", "b عَلَم; a عِلْم", "a>b b>a"),
    "twins by parents": ("a بيت ^haus; b بيت ^vers", "b بيت ^haus; a بيت ^vers", "a>b b>a"),
    "twins, or a moved relation": ("a بيت ^haus; b بيت", "b بيت ^haus; a بيت", ""),
    "twins, unchanged": ("a بيت; b بيت", "a بيت; b بيت; c Neu", "a>a b>b"),
    "twins, with a new relation": ("a بيت; b بيت ^tor", "a بيت ^tor; b بيت ^tor", "a>a b>b"),
    "twins, one edited": ("a بيت; b بيت", "a بيت,دار; b بيت", "a>a b>b"),
    "twins beside a swap": ("a بيت; b بيت; c Kuh; d Ei", "a بيت; b بيت; d Kuh; c Ei", "c>d d>c"),
    "twins, shifted": ("a بيت; b بيت", "b بيت; c بيت", ""),
    "lemma added": ("a Hund", "a Hund,Köter", "a>a"),
    "lemma replaced": ("a Auto,Wagen,Karre", "a Auto,Wagen,Kiste", "a>a"),
    "respelt": ("a Delphin; b Schloß", "a Delfin; b Schloss", "a>a b>b"),
    "gloss written": ("a Hund", "a Hund =bellt", "a>a"),
    "gloss edited": ("a Hund =ein_Tier,_das_bellt", "a Hund =Tier,_das_laut_bellt", "a>a"),
    "edited beside a swap": ("a Hund; c Kuh; d Ei", "a Hund,Köter; d Kuh; c Ei", "a>a c>d d>c"),
    "other lemma, same gloss": ("a Hund =bellt", "a Köter =bellt", "a>a"),
    "other lemma, same ILI": ("a Hund i1", "a Köter i1", "a>a"),
    "other part of speech, same ILI": ("a Essen i1", "a Essen i1 /v", "a>a"),
    "satellite": ("a-s rot /s", "a-a rot /a", "a-s>a-a"),
    "ILI added": ("a Hund", "a Hund i1", "a>a"),
    "ILI repeated": ("a Hund i1", "a Hund i1; b Katze i1", "a>a"),
    "ILI corrected": ("a Hund i1 =bellt", "a Hund i2 =bellt", ""),
    "ILIs swapped": ("a Hund i1; b Katze i2", "a Hund i2; b Katze i1", ""),
    "ILIs swapped and renumbered": ("a Hund i1; b Katze i2", "x Hund i2; y Katze i1", ""),
    "words swapped under ILIs": ("a Hund i1; b Katze i2", "a Katze i1; b Hund i2", ""),
    "one shared lemma": (f"a {CASTLE}", f"a {FORT}", ""),
    "one lemma left": (f"a {CASTLE}", "a Festung", ""),
    "another word": ("a Haube", "a Traum", ""),
    "another sense": ("a Bank =zum_Sitzen", "a Bank =verleiht_Geld", ""),
    "another sense elsewhere": ("a Bank ^tor", "x Bank ^haus", ""),
    "edits that look like a move": ("a Bank; b Bank,Sitz", "a Bank,Kasse; b Bank", ""),
    "split": (f"a {CASTLE}", "a Schloss,Burg; b Festung", ""),
    "split that keeps its ILI": (f"a {CASTLE} i1", "a Schloss,Burg i1; b Festung", "a>a"),
}


@pytest.mark.parametrize(("old", "new", "expected"), CASES.values(), ids=CASES)
def test_what_continues_what_in_both_directions(old, new, expected):
    right = dict(pair.split(">") for pair in expected.split())
    right |= {entry.split()[0]: entry.split()[0] for entry in OTHERS.split("; ")}
    assert pairs(side(old), side(new)) == right
    assert pairs(side(new), side(old)) == {now: was for was, now in right.items()}


def made_up(chance, has_ilis, has_glosses):
    """A tree in which most words have several senses, and many synsets have a twin."""
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(150)]
    sketches = [
        Sketch.of(
            f"s{n}",
            "n",
            f"i{n}" if chance.random() < has_ilis else "",
            chance.sample(words, chance.choice([1, 1, 2, 3, 4])),
            " ".join(chance.sample(words, 5)) if chance.random() < has_glosses else "",
        )
        for n in range(300)
    ]
    edges = [(f"s{n}", "hypernym", f"s{chance.randrange(n)}") for n in range(1, 300)]
    return sketches, chance.sample(edges, 250)


@pytest.mark.parametrize("seed", range(36))
def test_a_random_release_is_never_followed_wrongly(seed):
    chance = random.Random(seed)
    sketches, edges = made_up(chance, has_ilis=seed % 3 / 2, has_glosses=seed % 2 / 2)
    kept = chance.sample(sketches, 290)
    shuffled = [s.id for s in kept[: [0, 40, 290][seed // 12]]]
    truth = {s.id: s.id for s in kept}
    truth |= dict(zip(shuffled, chance.sample(shuffled, len(shuffled)), strict=True))

    def edited(s):
        lemmas = (*s.lemmas, f"~{s.id}") if chance.random() < 0.1 else s.lemmas
        return replace(s, id=truth[s.id], lemmas=lemmas)

    after = [edited(s) for s in kept]
    moved = [(truth[s], kind, truth[t]) for s, kind, t in edges if s in truth and t in truth]
    found = pairs(Side(sketches, lambda: edges), Side(after, lambda: moved))
    assert found.items() <= truth.items()
    assert len(found) > 0.8 * len(truth)
    back = pairs(Side(after, lambda: moved), Side(sketches, lambda: edges))
    assert back == {now: was for was, now in found.items()}


def stored(key, *synsets, relations=()):
    return factories.load(key, "de", synsets, relations).release


def record(key, lemmas, ili="", gloss=None):
    return SynsetRecord(key, "n", ili, lemmas.split(","), definitions=[gloss] if gloss else [])


@pytest.mark.django_db
def test_two_stored_releases_are_compared():
    old = [record("a", CASTLE), record("b", "Hund"), record("c", "Ei"), record("d", "Kuh", "i1")]
    new = [record("x", CASTLE), record("b", "Tor"), record("d", "Rind", "i1")]
    found = succession(stored("old", *old), stored("new", *new))
    assert (found.moved, found.gone, found.doubtful) == ({"a": "x"}, {"c"}, {"b"})
    assert (found.added, found.reworded) == ({"b"}, {"d"})
    assert [found.now(key) for key in "abcd"] == ["x", None, None, "d"]


@pytest.mark.django_db
def test_a_description_is_found_again_only_where_nothing_else_fits():
    release = stored(
        "de",
        record("a", CASTLE),
        record("b", "Bank", gloss="zum Sitzen"),
        record("c", "Bank", gloss="für Geld"),
        record("d", "Kuh", "i1"),
    )
    synsets = release.synsets.order_by("key")
    assert find_again([describe(s) for s in synsets], release) == list("abcd")
    bare = [{"ili": s.ili, "lemmas": s.lemmas} for s in synsets]
    assert find_again(bare, release) == ["a", None, None, "d"]
    renumbered = [describe(s) | {"id": "x"} for s in synsets]
    assert find_again(renumbered, release) == [None, "b", "c", "d"]
    others = [("i2", ["Kuh"]), ("i1", ["Bank"]), ("", ["Festung"])]
    assert find_again([{"ili": i, "lemmas": words} for i, words in others], release) == [None] * 3

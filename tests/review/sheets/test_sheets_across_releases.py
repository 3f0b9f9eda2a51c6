import pytest

from lexreview.formats.records import SynsetRecord
from lexreview.review.models import Verdict
from lexreview.review.sheets.writing import candidate_sheet, verdict_sheet
from lexreview.wordnets.models import Release
from tests.factories import judge, load, publish, standing_verdicts
from tests.files import command
from tests.review.sheets.filling import fates, filled_in, import_sheet

CONCEPTS = {
    "stream": (["Bach", "Lauf"], "ein kleiner Fluss"),
    "race": (["Lauf", "Rennen"], "ein Wettkampf"),
    "water": (["Gewässer"], "Wasser in der Natur"),
    "barrel": (["Lauf", "Rohr"], "Teil einer Waffe"),
    "pond": (["Teich"], "ein kleiner See"),
}
FIRST = {"s1": "stream", "s2": "race", "s3": "water", "s4": "pond"}
SWAPPED = FIRST | {"s1": "race", "s2": "stream"}
RENUMBERED = {key.replace("s", "t"): name for key, name in FIRST.items()}
REUSED = FIRST | {"s1": "barrel"}
EDGE = ("s1", "hypernym", "s3")


def release(names):
    synsets = [
        SynsetRecord(key, "n", "", CONCEPTS[name][0], definitions=[CONCEPTS[name][1]])
        for key, name in names.items()
    ]
    return load("de", "de", synsets)


@pytest.fixture
def german(db):
    wordnet = release(FIRST)
    publish(wordnet, [(EDGE, "model", 0.9, {})])
    return wordnet


@pytest.mark.parametrize("is_pruned", [False, True])
@pytest.mark.parametrize(
    ("names", "edge"),
    [(SWAPPED, ("s2", "hypernym", "s3")), (RENUMBERED, ("t1", "hypernym", "t3")), (REUSED, None)],
)
def test_a_row_lands_on_its_concepts_or_not_at_all(german, lexicographer, names, edge, is_pruned):
    sheet = filled_in(candidate_sheet(None, [german]))
    release(names)
    Release.objects.filter(pk=german.release_id).update(is_pruned=is_pruned)
    [(_, fate, message)] = import_sheet(lexicographer, sheet)
    assert standing_verdicts() == ([(edge, "accept", "")] if edge else [])
    assert fate == ("recorded" if edge else "bad")
    assert (f"s1 is now {edge[0]}" if edge else "name another concept") in message


def test_a_row_added_to_an_older_sheet_needs_ids_that_kept_their_meaning(german, lexicographer):
    added = {"relation": "hypernym", "target": "s3", "verdict": "accept"}
    more = [added | {"source": source} for source in ("s4", "s2")]
    sheet = filled_in(candidate_sheet(None, [german]), more=more)
    release(SWAPPED)
    assert fates(import_sheet(lexicographer, sheet)) == ["recorded", "recorded", "bad"]


def test_an_older_sheet_without_its_release_column_is_told_by_its_lemmas(german, lexicographer):
    sheet = filled_in(candidate_sheet(None, [german])).replace(b",release,", b",other,")
    release(SWAPPED)
    assert "beside s1 are those of s2" in import_sheet(lexicographer, sheet)[0][2]


@pytest.mark.parametrize(
    ("names", "source", "fate"), [(SWAPPED, "s2", "repeated"), (REUSED, "s1", "moot")]
)
def test_exported_verdicts_have_todays_ids_and_change_nothing(
    german, lexicographer, tmp_path, names, source, fate
):
    judge(lexicographer, german, EDGE)
    [row] = verdict_sheet(None, [release(names)]).rows
    assert (row[1], row[6]) == (source, "Bach, Lauf")
    command("export_verdicts", "-o", tmp_path / "v.csv")
    assert fates(import_sheet(lexicographer, (tmp_path / "v.csv").read_bytes())) == [fate]
    assert Verdict.objects.count() == 1

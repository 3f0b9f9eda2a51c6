import csv
import io

import openpyxl
import pytest
from django.core.management import CommandError

from lexreview.formats.records import FormatError
from lexreview.review.models import Verdict
from lexreview.review.sheets import importing, lines, writing
from lexreview.review.sheets.writing import candidate_sheet, verdict_sheet
from lexreview.review.verdicts import recording
from lexreview.review.verdicts.actions import last_action
from lexreview.review.verdicts.undoing import undo_action
from lexreview.wordnets.models import Wordnet
from tests import factories
from tests.factories import DOG, DOOR, QUEUE, WOLF, entry, judge, outcome, person, standing_verdicts
from tests.files import CAT, command
from tests.review.sheets.filling import HEADER, fates, import_sheet


@pytest.fixture
def take_in(lexicographer):
    return lambda content, user=lexicographer, **options: import_sheet(user, content, **options)


def test_candidates_come_best_first_with_readable_columns(arabic, tmp_path):
    command("export_candidates", "-o", tmp_path / "c.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "c.csv").read_text("utf-8-sig"))))
    assert list(rows[0])[:5] == ["wordnet", "source", "relation", "target", "confidence"]
    assert [float(row["confidence"]) for row in rows] == [row[2] for row in QUEUE]
    first = rows[0]
    assert (first["source_lemmas"], first["source_english"], first["verdict"]) == ("كَلْب", "dog", "")
    assert first["source_gloss"] == "[test-en] a canine kept by people"


def test_a_workbook_filled_in_comes_back_once(arabic, lexicographer, tmp_path):
    path = tmp_path / "c.xlsx"
    command("export_candidates", "--wordnet", "test-ar", "-o", path)
    book = openpyxl.load_workbook(path)
    for row, verdict in ((2, "Accept"), (3, "REJECT "), (5, "unsure")):
        book.active.cell(row, book.active.max_column, verdict)
    book.save(path)

    options = ("import_verdicts", path, "--user", "lexicographer")
    assert "3 verdicts would be recorded" in command(*options, "--dry-run")
    assert not Verdict.objects.exists()
    assert "3 verdicts recorded" in command(*options)
    assert "0 verdicts recorded, 3 already recorded" in command(*options)
    assert [outcome(edge) for edge in (DOG, WOLF, DOOR)] == ["accepted", "rejected", "disputed"]
    assert Verdict.objects.count() == 3


def test_letter_case_matters_only_in_ids(arabic, take_in):
    sheet = "Week 1\nVERDICT;Target;Relation;Source\n\n"
    sheet += "Accept;ar-house;Holo Part;ar-door\naccept;ar-dog;HYPONYM;ar-animal\n"
    lines = take_in(sheet + "accept;ar-animal;hypernym;AR-WOLF\n")
    assert fates(lines) == ["recorded", "recorded", "bad"]
    assert (outcome(DOOR), outcome(DOG)) == ("accepted", "accepted")


def test_a_new_row_adds_a_relation_of_ones_own_with_reason_and_note(arabic, take_in):
    take_in(HEADER + "test-ar,ar-wolf,similar,ar-dog,accept,,قريب\n")
    take_in(HEADER + "test-ar,ar-school,hypernym,ar-entity,reject,Too general,\n")
    told = Verdict.objects.order_by("pk").values_list("origin", "reason", "note")
    assert list(told) == [("person", "", "قريب"), ("model", "too_general", "")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("test-ar,ar-wolf,hypernym,ar-animal,maybe", "accept, reject or unsure, not maybe"),
        ("test-ar,ar-wolf,eats,ar-animal,accept", "eats is not a WN-LMF relation type"),
        ("test-ar,ar-fox,hypernym,ar-animal,accept", "test-ar has no synset ar-fox"),
        ("test-ar,ar-wolf,hypernym,,accept", "The cell target is empty"),
        ("test-fr,ar-wolf,hypernym,ar-animal,accept", "There is no wordnet test-fr"),
        ("test-en,en-door,hypernym,en-entity,accept", "is a reference"),
        ("test-ar,ar-animal,hypernym,ar-dog,accept", "would close a cycle"),
        ("test-ar,ar-walk,hypernym,ar-dog,accept", "of speech"),
        ("test-ar,ar-dog,hypernym,ar-animal,reject", "An earlier row gives another verdict"),
        ("test-ar,ar-wolf,hypernym,ar-animal,,,,accept", "beyond the last column"),
        ("test-ar,ar-wolf,hypernym,ar-animal,accept,,sch\ufffdn", "Save the sheet as"),
        ("test-ar,ar-wolf,hypernym,ar-animal,accept,,???? ?? ???", "note has question marks"),
        ("test-ar,ar-wolf,hypernym,ar-animal,accept,,see ??? too", "note has question marks"),
        ("test-ar,ar-wolf,hypernym,ar-animal,accept,,z?e s?owo", "note has question marks"),
        ("test-ar,ar-wolf,??? ??,ar-animal,accept", "relation has question marks"),
        ("test-ar,ar-dog,hypernym,ar-animal,accept,,pets", "Row 2 gives this verdict already"),
        ("test-ar,ar-wolf\0,hypernym,ar-animal,accept", "cannot be read"),
    ],
)
def test_a_bad_row_is_named_and_the_good_one_recorded(arabic, take_in, row, message):
    good, bad = take_in(f"{HEADER}test-ar,ar-dog,hypernym,ar-animal,accept\n{row}\n")
    assert (good[1], bad[:2]) == ("recorded", ("3", "bad"))
    assert message in bad[2]
    assert Verdict.objects.count() == 1


@pytest.mark.parametrize(
    ("note", "encoding"),
    [("really???", "ascii"), ("?", "ascii"), ("a.org/b?c", "ascii"), ("???", "utf-8-sig")],
)
def test_question_marks_that_were_typed_are_kept(arabic, take_in, note, encoding):
    take_in(f"{HEADER}test-ar,{','.join(DOG)},unsure,,{note}\n".encode(encoding))
    assert Verdict.objects.get().note == note


def test_a_row_may_use_the_words_of_the_pages(arabic, take_in):
    rows = ",ar-dog,Kind of,ar-animal,accepted\n,ar-house,has part,ar-door,reject,bad ILI link"
    take_in(HEADER + rows)
    assert standing_verdicts() == [(DOG, "accept", ""), (DOOR, "reject", "bad_ili")]


def test_a_note_added_to_a_recorded_row_changes_that_verdict_alone(arabic, lexicographer, take_in):
    judge(lexicographer, arabic, DOG, "reject", "too_general")
    row = f"{HEADER}test-ar,{','.join(DOG)},"
    assert fates(take_in(row + "reject,,a canine")) == ["changed"]
    assert fates(take_in(row + "reject,,a canine")) == ["repeated"]
    assert "another reason or note" in take_in(row + "reject,,a pet")[0][2]
    assert "another verdict" in take_in(row + "accept")[0][2]
    standing = Verdict.objects.standing().values_list("reason", "note")
    assert list(standing.all()) == [("too_general", "a canine")]
    undo_action(lexicographer, arabic, last_action(lexicographer, arabic).key)
    assert list(standing.all()) == [("too_general", "")]


def test_a_long_sheet_is_one_action_and_does_what_its_preview_said(
    arabic, lexicographer, take_in, monkeypatch
):
    monkeypatch.setattr(recording, "MOST_AT_ONCE", 2)
    for module in (importing, lines):
        monkeypatch.setattr(module, "AT_ONCE", 3)
    edges = [DOG, WOLF, factories.SCHOOL, DOG, ("ar-animal", "hypernym", "ar-dog")]
    sheet = HEADER + "".join(f"test-ar,{','.join(edge)},accept\n" for edge in edges)
    assert fates(take_in(sheet, dry_run=True)) == [*["recorded"] * 3, "repeated", "bad"]
    assert fates(take_in(sheet)) == [*["recorded"] * 3, "repeated", "bad"]
    undo_action(lexicographer, arabic, last_action(lexicographer, arabic).key)
    assert (Verdict.objects.given().count(), standing_verdicts()) == (3, [])


def test_a_file_that_breaks_near_its_end_records_nothing(arabic, take_in, monkeypatch):
    monkeypatch.setattr(importing, "AT_ONCE", 1)
    with pytest.raises(FormatError, match="row 102: a quotation mark"):
        take_in(HEADER + f"test-ar,{','.join(DOG)},accept\n" * 100 + '"open')
    assert not Verdict.objects.exists()


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_exported_verdicts_come_back_as_they_are(
    arabic, adjudicator, take_in, tmp_path, monkeypatch, kind
):
    monkeypatch.setattr(writing, "AT_ONCE", 2)
    notes = {DOG: " two\r\nlines ", WOLF: "??? ???", DOOR: "a bell \a"}
    for edge, note in notes.items():
        recording.record_verdict(adjudicator, arabic, entry(edge, "unsure", note=note))
    judge(adjudicator, arabic, DOG, is_final=True)
    command("export_verdicts", "-o", path := tmp_path / f"v.{kind}")
    assert fates(take_in(path.read_bytes(), adjudicator)) == ["repeated"] * 4


def test_the_command_fails_on_a_bad_row_but_not_on_a_moot_one(arabic, lexicographer, tmp_path):
    path = tmp_path / "v.csv"
    options = ("import_verdicts", path, "--user", "lexicographer")
    rows = [f"test-ar,ar-school,hypernym,ar-{end},accept\n" for end in ("building", "entity", "x")]
    path.write_text(HEADER + "".join(rows[:2]))
    assert "Row 3 (moot): This already follows" in command(*options)
    path.write_text(HEADER + "".join(rows))
    with pytest.raises(CommandError, match=r"v\.csv: row 4: test-ar has no synset ar-x"):
        command(*options)
    with pytest.raises(CommandError, match="no user named nobody"):
        command("import_verdicts", path, "--user", "nobody")


def test_rows_of_a_wordnet_in_which_one_has_no_role_are_refused(arabic, wordnet, take_in):
    sheet = f"{HEADER}test-ar,{','.join(DOG)},accept\nzoo,{','.join(CAT)},accept\n"
    assert fates(take_in(sheet, person("outsider", "lexicographer", wordnet))) == [
        "bad",
        "recorded",
    ]


def test_a_second_opinion_stays_blind(arabic, lexicographer, colleague):
    Wordnet.objects.update(quorum=2)
    judge(lexicographer, arabic, DOG)
    assert list(verdict_sheet(colleague, [arabic]).rows) == []
    assert len(list(verdict_sheet(lexicographer, [arabic]).rows)) == 1
    sizes = [candidate_sheet(user, [arabic]).size for user in (lexicographer, colleague)]
    assert sizes == [len(QUEUE) - 1, len(QUEUE)]


def test_exported_verdicts_do_not_become_anothers(
    arabic, lexicographer, colleague, take_in, tmp_path
):
    judge(lexicographer, arabic, DOG)
    judge(colleague, arabic, factories.VERSE, "reject", "too_general")
    command("export_verdicts", "-o", tmp_path / "v.csv")
    own, others = take_in((tmp_path / "v.csv").read_bytes())
    assert (own[1], others[1:]) == ("repeated", ("bad", "This verdict was given by colleague."))

"""A kind that the product lacks goes through review with one class and one card template."""

import csv
import io
import json
from copy import deepcopy

import pytest
from lxml import html

from lexreview.errors import Refusal
from lexreview.exports.exporting import create_export
from lexreview.review.candidates.batches import Suggestion, publish_batch, stage_batch
from lexreview.review.candidates.filters import open_candidates
from lexreview.review.changes import kinds
from lexreview.review.changes.change import Change, Obstacle
from lexreview.review.decisions.lookups import current_decisions
from lexreview.review.decisions.views import view_of
from lexreview.review.sheets.writing import candidate_sheet, verdict_sheet
from lexreview.review.verdicts.entries import Entry
from lexreview.review.verdicts.recording import record_verdict
from lexreview.review.verdicts.undoing import undo_verdict
from lexreview.review.wordnet_settings import set_quorum
from lexreview.training.snapshot import take_snapshot
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.synsets import fetch_synsets
from tests.factories import arabic_synsets, load
from tests.review.sheets.filling import fates, filled_in, import_sheet

CARD = """{% for rival in card.rivals %}
<input type="radio" name="chosen" value="{{ rival.change|as_field }}" checked>
<h1>{{ card.source.name|lemma }}: {{ rival.change.cells.value }}?</h1>{% endfor %}"""


class AddExample(Change):
    kind = "add_example"
    columns = ("source", "value")

    def check(self, near):
        if self.cells["value"] in near.synsets[self.source].examples:
            return Obstacle("known", "It has this example.", is_moot=True, is_no_question=True)
        return None

    def edit(self, synset):
        synset.examples.append(self.cells["value"])

    def is_in_file(self, view):
        return (
            self.cells["value"] in fetch_synsets(view.wordnet, [self.source])[self.source].examples
        )

    def file_edits(self, **provenance):
        return []


BARKS = AddExample.from_cells({"source": "ar-dog", "value": "ينبح الكلب"})


@pytest.fixture
def arabic(arabic, monkeypatch, settings, tmp_path):
    monkeypatch.setitem(kinds.KINDS, AddExample.kind, AddExample)
    (tmp_path / "desk" / "cards").mkdir(parents=True)
    (tmp_path / "desk" / "cards" / "add_example.html").write_text(CARD)
    templates = deepcopy(settings.TEMPLATES)
    templates[0]["DIRS"].append(tmp_path)
    settings.TEMPLATES = templates
    publish_batch(None, stage_batch(arabic, [Suggestion(BARKS, "model", 0.9, {})], floor=0))
    return arabic


def examples(key="ar-dog"):
    return view_of(find_wordnet("test-ar")).synsets([key])[key].examples


def test_its_card_is_dealt_answered_and_undone(arabic, lexicographer, client):
    client.force_login(lexicographer)

    def press(page, do):
        [form] = html.fromstring(page.text).xpath("//form[@id='card']")
        return client.post(form.action, dict(form.form_values()) | {"do": do})

    card = client.get("/w/test-ar/review/")
    assert "ينبح الكلب?" in card.text
    done = press(card, "accept")
    assert (examples(), open_candidates(arabic).count()) == (["ينبح الكلب"], 0)
    for path in (
        "/history/",
        "/w/test-ar/synset/ar-dog",
        f"/w/test-ar/candidate/{BARKS.key(arabic)}/",
    ):
        assert "ينبح الكلب" in client.get(path).text
    shown = client.get("/api/v1/synsets/", {"wordnet": "test-ar", "id": "ar-dog"}).json()
    assert "ينبح الكلب" in json.dumps(shown, ensure_ascii=False)
    assert "ينبح الكلب?" in press(done, "undo").text
    assert examples() == []


def test_it_needs_the_quorum_and_passes_its_own_check(arabic, lexicographer, colleague, admin):
    set_quorum(admin, arabic, 2)
    record_verdict(lexicographer, arabic, Entry(BARKS, "accept"))
    assert examples() == []
    second = record_verdict(colleague, arabic, Entry(BARKS, "accept"))
    assert examples() == ["ينبح الكلب"]
    assert (take_snapshot().summary["accepted"], create_export(None, arabic).added_count) == (0, 0)
    undo_verdict(colleague, second)
    assert examples() == []

    synsets = arabic_synsets()
    synsets["wolf"].examples = ["يعوي"]
    renewed = load("test-ar", "arb", synsets.values(), version="2")
    with pytest.raises(Refusal, match="has this example"):
        howls = BARKS.with_cells(source="ar-wolf", value="يعوي")
        record_verdict(lexicographer, renewed, Entry(howls, "accept"))


def test_it_follows_its_synset_and_is_held_without_it(arabic, lexicographer):
    record_verdict(lexicographer, arabic, Entry(BARKS, "accept"))
    synsets = arabic_synsets()
    synsets["dog"].id = "ar-hound"
    load("test-ar", "arb", synsets.values(), version="2")
    assert examples("ar-hound") == ["ينبح الكلب"]
    del synsets["dog"]
    load("test-ar", "arb", synsets.values(), version="3")
    assert current_decisions().values_list("outcome", "cause").get() == ("held", "gone")


def test_it_goes_out_and_comes_back_in_a_sheet(arabic, lexicographer):
    filled = filled_in(candidate_sheet(lexicographer, [arabic]))
    [row] = csv.DictReader(io.StringIO(filled.decode("utf-8-sig")))
    assert (row["change"], row["value"], row["target"]) == ("add_example", "ينبح الكلب", "")
    assert fates(import_sheet(lexicographer, filled)) == ["recorded"]
    assert (examples(), verdict_sheet(None, [arabic]).size) == (["ينبح الكلب"], 1)
